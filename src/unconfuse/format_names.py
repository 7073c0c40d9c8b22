"""The output formats are the modules of render/formats. Listing them loads none, so that the config can."""

from pathlib import Path
from pkgutil import iter_modules

FORMAT_NAMES = tuple(module.name for module in iter_modules([str(Path(__file__).parent / "render" / "formats")]))
