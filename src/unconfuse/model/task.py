"""What the class numbers mean."""

from dataclasses import dataclass

from unconfuse.model.observations import Costs


@dataclass(frozen=True)
class Task:
    classes: list[str]
    positive: int | None = None
    costs: Costs | None = None
    no_answer: int | None = None  # the class, always the last, that stands for a missing answer
    prevalence: float | None = None  # of the positive class in production, the rate at which costs are counted
    multilabel: bool = False
    ordered: bool = False  # The classes are grades, the lowest first.
    abstention: int | None = None  # the class, just after the real ones, for leaving a case to someone else
    parents: tuple[int, ...] | None = None  # a number for each real class, equal for siblings
    exchange_rate: float | None = None  # how many finds a false alarm costs

    @property
    def real_classes(self) -> int:
        return len(self.classes) - (self.no_answer is not None) - (self.abstention is not None)

    @property
    def is_binary(self) -> bool:
        return self.real_classes == 2 and not self.multilabel

    @property
    def negative(self) -> int | None:
        return 1 - self.positive if self.positive is not None and self.is_binary else None

    def name(self, index: int | None) -> str | None:
        return None if index is None else self.classes[index]
