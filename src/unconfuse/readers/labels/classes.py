"""The classes of an experiment, and the spellings that lead to each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_CLASSES, MAX_LABEL_LENGTH
from unconfuse.readers.formats.text import as_utf8, decoded
from unconfuse.readers.sources import Source, find_sources
from unconfuse.spelling import Spellings, cleaned
from unconfuse.wording.phrases import quoted


@dataclass(frozen=True)
class Classes:
    names: list[str]
    codes: dict[str, int] = field(default_factory=dict)  # how files write them, where that differs
    declared: bool = False

    @cached_property
    def by_name(self) -> Spellings:
        return Spellings({name: index for index, name in enumerate(self.names)})

    @cached_property
    def by_code(self) -> Spellings:
        return Spellings(self.codes)

    def find(self, label: str) -> int | None:
        """The class that a config value or a column name refers to."""
        label = cleaned(label)
        named = self.by_name.find(label)
        if named is None and label.startswith("__label__"):  # which the files' labels have lost
            return self.find(label.removeprefix("__label__"))
        return self.by_code.find(label) if named is None else named


def declared_classes(settings: Experiment, folder: Path) -> tuple[Classes | None, list[Source]]:
    """What `classes` says, and the file that it was read from, if any."""
    given = settings.classes
    if given is None:
        return None, []
    if isinstance(given, str):
        if "," in given and not (folder / given).exists():
            raise UnconfuseError(
                "`classes` is read as a file name.", private=f"For a list, write [{given}].", setting="classes"
            )
        sources = find_sources([given], folder, "classes")
        return _from_file(sources[0], settings.encoding), sources[:1]
    if isinstance(given, list):
        return Classes(_distinct(map(cleaned, given)), declared=True), []
    # Codes that share a name are merged on purpose.
    index = {name: position for position, name in enumerate(dict.fromkeys(map(cleaned, given.values())))}
    codes = zip(_distinct(map(cleaned, given)), given.values(), strict=True)
    return Classes(list(index), {code: index[cleaned(name)] for code, name in codes}, declared=True), []


def _distinct(labels: Iterable[str]) -> list[str]:
    counts = Counter(labels)
    if repeated := [label for label, times in counts.items() if times > 1]:
        raise UnconfuseError(f"`classes` lists {quoted(repeated[0])} twice. Remove one.", setting="classes")
    return list(counts)


def _from_file(source: Source, encoding: str) -> Classes:
    lines = decoded(as_utf8(source, encoding).read(), source.name).rstrip().split("\n")
    if len(lines) > MAX_CLASSES:
        raise UnconfuseError(f"{source.name} lists {len(lines):,} classes; the limit is {MAX_CLASSES:,}.")
    has_codes = "\t" in lines[0].strip()
    entries: dict[str, str] = {}
    for number, line in enumerate(lines):
        fields = [cleaned(text) for text in line.split("\t")]
        if has_codes and not any(fields):
            continue
        code, name = [*fields, ""][:2] if has_codes else (str(number), fields[0])
        where = f"{source.name}, line {number + 1}"
        if not code or not name:
            raise UnconfuseError(f"{where}: each line needs {'`code<TAB>name`' if has_codes else 'a class name'}.")
        if code in entries:
            raise UnconfuseError(f"{where}: the code {quoted(code)} is repeated. Keep one.")
        if len(name) > MAX_LABEL_LENGTH:
            raise UnconfuseError(f"{where}: the name is over the limit of {MAX_LABEL_LENGTH:,} characters.")
        entries[code] = name
    # Published lists repeat names for classes that differ: ImageNet has two cranes.
    uses = Counter(entries.values())
    names = [name if uses[name] == 1 else f"{name} ({code})" for code, name in entries.items()]
    return Classes(names, {code: index for index, code in enumerate(entries)}, declared=True)
