"""Shows results to people: in the terminal, as a web page, and in a notebook."""

from .html import check_report_path, write_crossval_report, write_explanation, write_report

__all__ = ["check_report_path", "write_crossval_report", "write_explanation", "write_report"]
