"""Answers that are sentences rather than labels: telling them apart, and finding the class that one names."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cached_property

from unconfuse.spelling import Spellings, is_missing, look, number

_LETTER = (
    r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"  # Thai, Lao, Japanese and Chinese put no space between words.
)
_GAP = r"[\s_-]+"
_MARKS_IN_LABELS = set("_-'/ ")
_LONGEST_WORD = 24
_DENIAL = re.compile(r"(?:\bnot|n['’]t|\bnon)[\W_]{1,3}(?:an? )?$", re.IGNORECASE)


class Vocabulary:
    """The known labels, each with a number that is the same for spellings of one class."""

    def __init__(self, labels: dict[str, int]) -> None:
        self.labels = labels
        self.spellings = Spellings(labels)

    @classmethod
    def of(cls, labels: Iterable[str]) -> "Vocabulary":
        numbers: dict[str, int] = {}
        return cls({label: numbers.setdefault(look(label), len(numbers)) for label in labels if not is_missing(label)})

    @cached_property
    def _by_words(self) -> dict[str, int]:
        return {_words(label): index for label, index in self.labels.items()}

    @cached_property
    def _mention(self) -> re.Pattern[str]:
        longest_first = sorted(self.labels, key=len, reverse=True)  # so that "not spam" is not also "spam"
        return re.compile("|".join(map(_as_whole_word, longest_first)) or "(?!)", re.IGNORECASE)

    def named_in(self, text: str) -> set[int]:
        if (whole := self.spellings.find(text)) is not None:
            return {whole}
        found = (self.labels.get(each, self._by_words.get(_words(each))) for each in self._mention.findall(text))
        return {index for index in found if index is not None}

    def extracted(self, text: str, pattern: re.Pattern[str] | None) -> int | None:
        """The one class that the text names or, with a pattern, that its matches do."""
        pieces = [text] if pattern is None else [_captured(match) for match in pattern.finditer(text)]
        named = {index for piece in pieces for index in self.named_in(piece.strip())}
        return named.pop() if len(named) == 1 and not self._only_denies(pieces) else None

    def _only_denies(self, pieces: list[str]) -> bool:
        """As in "This is not spam", which is no vote for spam."""
        before = [
            piece[max(0, match.start() - 12) : match.start()]
            for piece in pieces
            for match in self._mention.finditer(piece)
        ]
        return bool(before) and all(map(_DENIAL.search, before))

    def free_texts(self, answers: Collection[str]) -> list[str]:
        """Those answers that are no known label, and are not built like one."""
        strangers = [
            text
            for text in dict.fromkeys(answers)
            if self.spellings.find(text) is None and not is_missing(text) and number(text) is None
        ]
        if not strangers or not self.labels:
            return []
        own_marks = _marks("".join(self.labels))
        most_words = max(len(label.split()) for label in self.labels)
        longest = max(_LONGEST_WORD, 2 * max(map(len, self.labels)))
        return [
            text
            for text in strangers
            if len(text) > longest
            or len(text.split()) > most_words
            or _marks(text) - own_marks - _MARKS_IN_LABELS
            or ((_marks(text) - own_marks or text.strip("_-'/") != text) and self.named_in(text))
        ]


def _marks(text: str) -> set[str]:
    return {character for character in set(text) if unicodedata.category(character)[0] not in "LMN"}


def _words(text: str) -> str:
    return re.sub(_GAP, " ", text).casefold()


def _captured(match: re.Match[str]) -> str:
    return next((group for group in match.groups() if group is not None), "") if match.re.groups else match[0]


def _as_whole_word(label: str) -> str:
    word = re.sub(r"(?<=\w)(?:\\?[ _-])+(?=\w)", lambda _: _GAP, re.escape(label))
    if number(label) is not None:  # 1 is not in 1.5, -1 or 10
        return rf"(?<![\w-])(?<!\d[.,]){word}(?!{_LETTER}|[.,]\d)"
    if len(label) == 1:  # The option A is not the article a, nor I the pronoun.
        word = f"(?-i:{word})" + r"(?!['’]\w| (?!is\b)(?-i:[a-z]))" * (label == "I")
    before, after = (bool(re.match(_LETTER, edge)) for edge in (label[0], label[-1]))
    return f"(?<!{_LETTER})" * before + word + f"(?!{_LETTER})" * after
