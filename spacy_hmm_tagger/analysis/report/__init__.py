"""Shows scores to people, in the terminal and as a web page."""

from .html import check_report_path, write_crossval_report, write_report

__all__ = ["check_report_path", "write_crossval_report", "write_report"]
