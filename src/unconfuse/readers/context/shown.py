"""The `show` columns of chosen rows, and small copies of the images that they name."""

import io
import warnings
from base64 import b64encode
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import polars as pl

from unconfuse.model.observations import Ints
from unconfuse.readers.rows.records import Records
from unconfuse.readers.table import ROW
from unconfuse.threads import in_threads

_LONGEST_TEXT = 2_000
_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff")
_PIXELS = 80


def texts_of(sources: list[tuple[Records, str]], order: Ints | None, chosen: Ints) -> list[list[str]]:
    """For each chosen record, what each of the columns holds."""
    chosen, columns = chosen if order is None else order[chosen], dict[int, list[object]]()
    for records in {id(records): records for records, _ in sources}.values():
        wanted, origins = (
            {str(at): name for at, (own, name) in enumerate(sources) if own is records},
            records.origins(chosen),
        )
        found = records.table.select(wanted).filter(pl.col(ROW).is_in(origins)).collect(engine="streaming")
        place = {origin: at for at, origin in enumerate(found[ROW])}
        columns |= {int(at): found[at].gather([place[origin] for origin in origins]).to_list() for at in wanted}
    return [list(map(_as_text, row)) for row in zip(*(columns[at] for at in range(len(sources))), strict=True)]


def _as_text(value: object) -> str:
    text = "" if value is None else f"({len(value):,} bytes)" if isinstance(value, bytes) else str(value).strip()
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def thumbnails(folders: Sequence[Path], texts: Iterable[str], most: int) -> dict[str, str]:
    """By text, for the first that name an image in one of the folders. A path to another machine is never followed."""
    paths = (text for text in dict.fromkeys(texts) if text.lower().endswith(_IMAGE_ENDINGS))
    local = list(islice((text for text in paths if not text.replace("\\", "/").startswith("//")), most))
    if not local:
        return {}
    with warnings.catch_warnings(action="ignore"):
        made = list(
            in_threads(lambda text: next(filter(None, (_small(folder / text) for folder in folders)), None), local)
        )
    return {text: data for text, data in zip(local, made, strict=True) if data}


def _small(path: Path) -> str | None:
    from PIL import Image, ImageOps

    try:
        if not path.is_file():
            return None
        with Image.open(path, formats=_IMAGE_FORMATS) as image:
            is_deep = image.mode.startswith(("I", "F"))  # such as 16-bit scans, which would otherwise come out white
            small = image.convert("F") if is_deep else image
            small.thumbnail((_PIXELS, _PIXELS))
            if is_deep:
                scale = 255 / max(max(small.getextrema()), 1e-9)  # type: ignore[operator]
                small = small.point(lambda level: level * scale).convert("L")
            small = (ImageOps.exif_transpose(small) or small).convert("RGBA")
        flat, content = Image.new("RGB", small.size, "white"), io.BytesIO()
        flat.paste(
            small, mask=small
        )  # A new image carries none of the original's metadata, such as where it was taken.
        is_tiny = max(flat.size) <= _PIXELS // 2
        flat.save(content, "PNG" if is_tiny else "JPEG", quality=70, optimize=True)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return f"data:image/{'png' if is_tiny else 'jpeg'};base64,{b64encode(content.getvalue()).decode()}"
