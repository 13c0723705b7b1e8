"""Prints each dependency that users install, pinned to its declared lowest version."""

import re
from pathlib import Path

import tomllib

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in [*project["dependencies"], *extras["serve"], *extras["dask"]]:
    floor = re.match(r"(.+?)>=([\d.]+)", requirement)
    if not floor:
        raise SystemExit(f"{requirement} declares no lowest version.")
    print(f"{floor[1]}=={floor[2]}")
