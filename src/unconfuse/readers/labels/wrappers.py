"""Labels in the wrappers that programs print them in, such as [1], tensor(1) or b'cat'."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from unconfuse.config.models import Experiment
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.rows.records import Labels
from unconfuse.spelling import cleaned, look, whole_number
from unconfuse.wording.phrases import listed

_NUMBER = r"[-+]?[\d.]+(?:e[-+]?\d+)?|True|False"
_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ITEM = rf"{_NUMBER}|b?(?:{_TEXT})"
_CALL = r"(?:(?:torch\.)?tensor|(?:np\.|numpy\.)?array|Array|tf\.Tensor|(?:np|numpy)\.[a-z]+\d*_?)"

# These are never part of a class's name.
_CERTAIN = {
    "[…]": re.compile(rf"\[+\s*({_ITEM}|{_CALL}\([^\[\]()]*\))\s*\]+|\(({_ITEM}),\)"),
    "tensor(…)": re.compile(rf"{_CALL}\((\[*\s*(?:{_ITEM})\s*\]*|\[[^\[\]]*\])(?:,\s*\w+=.*)?\)", re.DOTALL),
    "b'…'": re.compile(rf"(b(?:{_TEXT}))"),
    "__label__…": re.compile(r"__label__(\S+)"),
}
# These may be, so they come off only where that makes the columns agree.
_DOUBTFUL = {
    "LABEL_…": re.compile(r"LABEL_(\d+)"),
    "brackets or quotes": re.compile(r"\[([^\[\]]+)\]|\(([^()]+)\)|'([^']+)'|\"([^\"]+)\""),
}
_ONE_HOT = re.compile(r"[\[(]\s*((?:[01](?:\.0*)?|True|False)(?:[\s,]+(?:[01](?:\.0*)?|True|False))+)\s*[\])]")


def unwrapped(columns: Sequence[Labels], declared: Classes | None, settings: Experiment) -> list[Labels]:
    """A label that the config lists is taken as it is."""
    named = {
        *settings.answers,
        *settings.ignore,
        *(declared.names if declared else ()),
        *(declared.codes if declared else ()),
    }
    is_listed = named.__contains__
    peeled = [[(label, set()) if is_listed(label) else _peeled(label) for label in each.distinct] for each in columns]
    known = [{_key(label) for label, _ in column} for column in peeled]
    result = []
    for at, column in enumerate(columns):
        others = set().union(*known[:at], *known[at + 1 :])
        labels = []
        kinds: set[str] = set()
        for label, own in peeled[at]:
            for kind, pattern in _DOUBTFUL.items():
                if (match := pattern.fullmatch(label)) and not is_listed(label) and _key(label) not in others:
                    inner = cleaned(match[match.lastindex or 0])
                    is_alone = kind == "LABEL_…" and others and not any(key.startswith("label_") for key in others)
                    if is_alone or _key(inner) in others or is_listed(inner):
                        label, own = inner, {*own, kind}
            labels.append(label)
            kinds |= own
        notes = (f"The labels in `{column.name}` were taken out of {listed(sorted(kinds))}.",) if kinds else ()
        result.append(replace(column, distinct=labels, notes=(*column.notes, *notes)))
    return result


def _key(label: str) -> str:
    return whole_number(label) or look(label)


def _peeled(label: str, depth: int = 4) -> tuple[str, set[str]]:
    """The label, and the kinds of wrapper that it was in."""
    if not (depth and (label.endswith(("]", ")", "'", '"')) or label.startswith("__"))):
        return label, set()
    if label[0] + label[-1] in ("(]", "[)"):  # a range, as pandas.cut names it
        return label, set()
    if match := _ONE_HOT.fullmatch(label):
        hot = [value.startswith(("1", "T")) for value in re.split(r"[\s,]+", match[1])]
        return (str(hot.index(True)), {"one-hot rows"}) if sum(hot) == 1 else (label, set())
    for kind, pattern in _CERTAIN.items():
        if match := pattern.fullmatch(label):
            inner, kinds = _peeled(_literal(match[match.lastindex or 0]), depth - 1)
            return inner, {kind, *kinds}
    return label, set()


def _literal(text: str) -> str:
    return cleaned(unescaped(text)) if re.fullmatch(rf"b?(?:{_TEXT})", text) else text


def unescaped(literal: str) -> str:
    """The text in a string as Python or JSON writes it."""
    if "\\" in literal:
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(literal)
            return str(
                value.decode() if isinstance(value, bytes) else value.encode("utf-16", "surrogatepass").decode("utf-16")
            )
    return literal.removeprefix("b")[1:-1]
