"""HTML to PDF, with nothing fetched from disk or the network."""

import io
import logging
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from types import ModuleType
from typing import Any

from unconfuse.environment import defaulting
from unconfuse.errors import UnconfuseError
from unconfuse.model.results import Results
from unconfuse.render.document import Document
from unconfuse.render.turns import TURN
from unconfuse.wording.phrases import names

_INSTALL_PANGO = {
    "darwin": "brew install weasyprint",
    "win32": "install MSYS2, then in its shell: pacman -S mingw-w64-x86_64-pango",
    "linux": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (on Fedora: sudo dnf "
    "install pango)",
}
_SHARED_STYLES = re.compile(r"<style>/\* Shared .*?\*/(.*?)</style>", re.DOTALL)
_CJK = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "FULLWIDTH", "HALFWIDTH", "IDEOGRAPHIC")


def load_weasyprint() -> ModuleType:
    try:
        with TURN, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):  # It prints advice of its own.
            import weasyprint
    except OSError as error:
        command = _INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO["linux"])
        raise UnconfuseError(
            f"No PDF was written, because the Pango library is missing. To get it: {command}"
        ) from error
    module: ModuleType = weasyprint
    return module


class _MissingGlyphs(logging.Handler):
    """WeasyPrint draws a box for a character that no font has, and only logs it."""

    def __init__(self) -> None:
        super().__init__()
        self.characters: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if match := re.search(r"\.notdef.*U\+([0-9A-F]+)", record.getMessage()):
            self.characters.add(chr(int(match[1], 16)))

    def warnings(self, document: str, results: Results) -> tuple[str, ...]:
        if not self.characters:
            return ()
        texts = [results.title, *(text for each in results.experiments for text in (each.name, *each.classes))]
        affected = [text for text in dict.fromkeys(texts) if self.characters.intersection(text)]
        packages = " ".join(sorted(set(map(_font_package, self.characters))))
        return (
            f"{document} shows boxes in {names(affected or sorted(self.characters))}, because no installed font has "
            f"those characters. Install Noto fonts (Debian and Ubuntu: sudo apt-get install {packages}) and render "
            "again.",
        )


def _font_package(character: str) -> str:
    if unicodedata.name(character, "").startswith(_CJK):
        return "fonts-noto-cjk"
    return "fonts-noto-color-emoji" if unicodedata.category(character) == "So" else "fonts-noto-core"


def _without_final_spaces(html: str) -> str:
    """WeasyPrint breaks a line after its first word if a run of text would fill it but for a space at the end."""
    html = re.sub(r"(?<=\S)\s+(?=</(?:p|li)>)", "", html)
    return re.sub(r"(?<=[^\s>]) (?=<(?:code|b)[ >])", "<span> </span>", html)


class Printer:
    """Prints pages in turn. Reading the styles and fonts is a third of a short page's time, so it is done once."""

    def __init__(self, weasyprint: ModuleType, fonts: Any) -> None:
        self._weasyprint, self._fonts = weasyprint, fonts
        self._fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
        self._styles = cache(lambda css: weasyprint.CSS(string=css, font_config=fonts, url_fetcher=self._fetcher))

    def pdf(self, name: str, html: str, results: Results, embedded: bytes | None = None) -> Document:
        """It is tagged. With `embedded` results, it is an archival PDF/A-3u."""
        options: dict[str, Any] = {"pdf_tags": True}
        if embedded is not None:
            data = self._weasyprint.Attachment(
                string=embedded,
                name="results.json",
                relationship="Data",
                description="The results that this card shows",
                created=results.created,
                modified=results.created,
            )
            options |= {"pdf_variant": "pdf/a-3u", "attachments": [data]}
        logger, missing = logging.getLogger("weasyprint"), _MissingGlyphs()
        logger.addHandler(missing)
        try:
            if shared := _SHARED_STYLES.search(html):
                html, options["stylesheets"] = html.replace(shared[0], "", 1), [self._styles(shared[1])]
            page = self._weasyprint.HTML(string=_without_final_spaces(html), url_fetcher=self._fetcher)
            laid_out = page.render(font_config=self._fonts, **options)
            content = laid_out.write_pdf(**options)
        finally:
            logger.removeHandler(missing)
        return Document(name, content, missing.warnings(name, results), len(laid_out.pages))


@contextmanager
def printer() -> Iterator[Printer]:
    weasyprint = load_weasyprint()
    from weasyprint.text.fonts import FontConfiguration

    with TURN, defaulting("SOURCE_DATE_EPOCH", "0"):  # or fontTools stamps each embedded font with the time
        fonts = FontConfiguration()
        try:
            yield Printer(weasyprint, fonts)
        finally:
            fonts.__del__()  # It removes a temporary folder, and may not be collected before the process ends.
