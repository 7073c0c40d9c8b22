"""Print each dependency pinned to its floor, as constraints for pip."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
for requirement in project["dependencies"]:
    print(re.sub(r">=([\w.]+)(,<[\w.]+)?", r"==\1", requirement, count=1))
