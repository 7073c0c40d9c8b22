"""Every setting, with the description that the JSON Schema and the config reference show."""

import codecs
import re
from collections.abc import Collection
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from unconfuse.errors import choices
from unconfuse.format_names import FORMAT_NAMES
from unconfuse.model.limits import MAX_CLASSES, MAX_EXPERIMENTS, MAX_LABEL_LENGTH, MAX_ROWS

SWITCHED_OFF = "none"
CROSSED_BY = " × "
_NEED_ROWS = (
    "fairness",
    "min_accuracy",
    "slices",
    "explain",
    "period",
    "mistakes",
    "show",
    "threshold",
    "min_precision",
    "min_recall",
    "answers",
    "extract",
    "where",
    "ignore",
)
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|"}


def problem(message: str, *path: str | int) -> PydanticCustomError:
    """A validation error in our own words, pointing at `path` below the value being checked."""
    return PydanticCustomError("problem", "{message}", {"message": message, "path": path})


def _as_text(value: Any) -> Any:
    # Settings from Python arrive typed; YAML's arrive as text.
    return value if value is None or isinstance(value, str | list | tuple | dict) else str(value)


def _as_list(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple) else [value]


def _comma_separated(value: Any) -> Any:
    return [item.strip().lower() for item in value.split(",")] if isinstance(value, str) else value


def _percentage(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        try:
            return float(Decimal(value.strip()[:-1]) / 100)
        except InvalidOperation:
            return value
    return value


def _known_encoding(name: str) -> str:
    try:
        b"\0\0\0\0".decode(name)
    except (LookupError, ValueError):
        raise problem(f"`{name}` is not a known encoding. Try utf-8, cp1252, latin-1 or utf-16.") from None
    return codecs.lookup(name).name


def _one_character(separator: str) -> str:
    separator = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise problem("`separator` must be one character, such as ';' or tab.")
    return separator


def _flag_or_pattern(value: Any) -> Any:
    text = value.pattern if isinstance(value, re.Pattern) else value
    if not isinstance(text, str):
        return value
    if text.lower() in ("true", "yes", "on", "false", "no", "off", SWITCHED_OFF):
        return text.lower() in ("true", "yes", "on")
    try:
        re.compile(text)
    except (re.error, RecursionError, OverflowError) as error:
        raise problem(f"`extract` must be true or a regular expression, in single quotes: {error}.") from None
    return text


def _flag_or_names(value: Any) -> Any:
    if isinstance(value, str) and value.lower() in ("true", "yes", "on", "false", "no", "off", SWITCHED_OFF):
        return value.lower() in ("true", "yes", "on")
    return value if isinstance(value, bool) else _as_list(value)


def _hex_colour(colour: str) -> str:
    match = re.fullmatch(r"#?((?:[0-9a-f]{3}){1,2})", colour.strip().lower())
    if not match:
        raise problem("`accent` must be a colour such as '#7a1fa2', in quotes, since a bare # starts a comment.")
    return "#" + "".join(digit * (6 // len(match[1])) for digit in match[1])


def _mail_addresses(text: str) -> str:
    from email.policy import default

    is_plain = text.isprintable() and "=?" not in text and "@" in text
    header: Any = default.header_factory("to", text) if is_plain else None
    if (
        header is None
        or header.defects
        or not all(each.domain and each.addr_spec.isascii() for each in header.addresses)
    ):
        raise problem(
            "write an address as name@example.com or Name <name@example.com>, on one line, and several as a list."
        )
    return text


Text = Annotated[str, BeforeValidator(_as_text)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_LABEL_LENGTH), BeforeValidator(_as_text)]
Address = Annotated[Name, AfterValidator(_mail_addresses)]
Names = Annotated[list[Name], BeforeValidator(_as_list)]
Paths = Annotated[list[Text], Field(min_length=1), BeforeValidator(_as_list)]
Level = Annotated[float, BeforeValidator(_percentage)]
Share = Annotated[Level, Field(gt=0, le=1)]
Cost = Annotated[float, Field(ge=0, le=1e15)]
Formats = Annotated[list[Literal[FORMAT_NAMES]], BeforeValidator(_comma_separated)]  # type: ignore[valid-type]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, given: Any) -> Any:
        valid = [field.alias or name for name, field in cls.model_fields.items()]
        if isinstance(given, dict) and (unknown := [key for key in given if key not in valid]):
            raise PydanticCustomError("unknown_keys", "unknown keys", {"unknown": unknown, "valid": valid})
        return given


def setting(description: str, default: Any = None, **rules: Any) -> Any:
    return Field(default, description=description, **rules)


class Columns(Settings):
    actual: Name | list[Name] | None = setting("The true class. Multi-label: a list column, a prefix or a list.")
    predicted: Name | list[Name] | None = setting("The model's answer, in the same forms as `actual`.")
    id: Name | None = setting("Identifies a row, for joining `truth` and pairing experiments.")
    score: Name | None = setting("Two classes: higher means more likely positive, on any scale.")
    confidence: Name | None = setting("The probability of whichever class was predicted.")
    probabilities: Name | list[Name] | None = setting("A prefix, a list of column names, or one column of lists.")
    count: Name | None = setting("Each row stands for this many rows.")
    weight: Name | None = setting("A sample weight.")
    group: Name | None = setting("Rows that share it, such as one patient's, are not independent.")
    run: Name | None = setting("The same recipe, trained again and scored on the same cases.")
    fold: Name | None = setting("A part of a cross-validation, shown as spread.")
    time: Name | None = setting("When each row occurred, for a timeline and the start of any lasting fall.")
    model: Name | list[Name] | None = setting("One experiment for each value, or for each combination of a list.")


class Card(Settings):
    model_details: Text | None = setting("Who made the model, what kind it is, and its version.")
    intended_use: Text | None = setting("What it is for, who will use it, and what it is not for.")
    factors: Text | None = setting("The groups and conditions across which it may differ.")
    metrics: Text | None = setting("Why these metrics and thresholds were chosen.")
    evaluation_data: Text | None = setting("Where the test set came from.")
    training_data: Text | None = setting("What it was trained on.")
    quantitative_analyses: Text | None = setting("Remarks on the results.")
    ethical_considerations: Text | None = setting("Risks and harms, and what was done about them.")
    limits: Text | None = setting("Known limits, shown among the caveats.")
    caveats: Text | None = setting("Other caveats and recommendations.")
    license: Name | None = setting("For the metadata: a licence id, such as apache-2.0.")
    task: Name | None = setting("For the metadata: a Hugging Face task id, such as text-classification.")
    dataset: Name | None = setting("For the metadata: the test set's id or name.")


class Email(Settings):
    from_: Address | None = setting("The sender.", alias="from")
    to: Annotated[list[Address], BeforeValidator(_as_list)] = setting("The recipients.", [])
    cc: Annotated[list[Address], BeforeValidator(_as_list)] = setting("Further recipients.", [])
    subject: Name | None = setting("May hold {title}, {status}, {verdict} and {date}. By default it has the verdict.")


class Branding(Settings):
    logo: Text | None = setting("A PNG, JPEG or SVG file of up to 200 kB.")
    accent: Annotated[Text, AfterValidator(_hex_colour)] | None = setting("A colour, such as '#7a1fa2', in quotes.")
    footer: Annotated[Name, Field(max_length=120)] | None = setting("Text at the foot of every page.")
    paper: Annotated[Literal["A4", "Letter"], BeforeValidator(lambda size: str(size).capitalize())] = setting(
        "The size of PDF pages.", "A4"
    )


class Experiment(Settings):
    # Defaults that an experiment with a `matrix` does not inherit.
    FILE_KEYS: ClassVar = ("predictions", "truth", "columns", *_NEED_ROWS)

    name: Name = setting("Names the experiment in every document.", ...)
    predictions: Paths | None = setting("A file, a glob, a folder of parts, or a list of them.")
    truth: Paths | None = setting("The true classes, if in other files. Joined on the id, else by row.")
    matrix: list[list[Annotated[int, Field(ge=0, le=MAX_ROWS)]]] | Text | None = setting(
        "Counts instead of `predictions`: a list of rows, which are the actual classes, or a file."
    )
    matrix_rows: Literal["actual", "predicted"] | None = setting("What a `matrix` has in its rows, if it does not say.")
    columns: Columns = Field(
        default_factory=Columns, description="Column names, where they are not the usual ones. `none` turns one off."
    )
    where: dict[Name, Annotated[list[Text], Field(min_length=1), BeforeValidator(_as_list)]] = setting(
        "Read only the rows with this value, or one of a list, in each column: `{split: test}`.", {}
    )
    classes: list[Name] | dict[Name, Name] | Text | None = setting(
        "A list (fixes the order), a map from code to name, or a file with a `name` or `code<TAB>name` a line."
    )
    ignore: Annotated[list[Text], BeforeValidator(_as_list)] = setting(
        "Leave out the rows with one of these truths, such as -100 for padding.", []
    )
    answers: dict[Name, Name] = setting("For answers that are coded unlike the truth: each one's true label.", {})
    extract: Annotated[bool | Name, BeforeValidator(_flag_or_pattern)] = setting(
        "Take the class from an answer's text: `true`, or a regular expression for the part that names it.", False
    )
    positive: Name | None = setting("The class that precision, recall and F1 are about.")
    invalid: Literal["stop", "drop", "wrong"] = setting(
        "What to do with a missing label or score, or a label outside `classes`.", "stop"
    )
    task: Literal["single-label", "binary", "multiclass", "multilabel"] = setting(
        "`multilabel` for several labels a row. The other three all mean one.", "single-label"
    )
    ordered: bool = setting("The classes are grades, from the lowest to the highest in `classes`.", False)
    abstain: Annotated[list[Text], BeforeValidator(_as_list)] = setting(
        "Answers that leave the case to someone else, and are not mistakes.", []
    )
    hierarchy: dict[Name, Any] | Text | None = setting(
        "A map from each parent to its children, which may be parents too, or a file."
    )
    threshold: Level | dict[Name, Level] | None = setting(
        "A score at or above this is positive. Overrides a predicted column. Multi-label: one, or one per label."
    )
    min_precision: Share | None = setting("Show the threshold that finds the most while reaching this precision.")
    min_recall: Share | None = setting("Show the most precise threshold that reaches this recall.")
    min_accuracy: Share | None = setting("Show the confidence from which to answer, to hold this accuracy on new data.")
    costs: dict[Name, Cost | dict[Name, Cost]] | None = setting(
        "Of a `false_negative` and a `false_positive`; or by actual class, then predicted class, with a `default`. "
        "`abstain` prices abstaining, and a label may have its own two."
    )
    prevalence: Annotated[Level, Field(gt=0, lt=1)] | None = setting(
        "The share of positives expected in production. With `costs`, the verdict and the advised threshold use it."
    )
    slices: Annotated[list[Name | Annotated[list[Name], Field(min_length=1)]], BeforeValidator(_as_list)] = setting(
        "Columns by whose values the results are broken down. A list within it, such as [race, sex], is crossed.", []
    )
    fairness: dict[Name, Name] = setting("For each column, the group that the others' rates are divided by.", {})
    explain: Annotated[bool | list[Name], BeforeValidator(_flag_or_names)] = setting(
        "Search the other columns, or those listed, for weak spots. Their common values are then printed.", False
    )
    period: Literal["day", "week", "month"] | None = setting("Of the timeline. By default it suits the time covered.")
    mistakes: int = setting("List up to this many misclassified rows in the HTML and a CSV.", 0, ge=0, le=100_000)
    show: Annotated[Names, Field(max_length=20)] = setting(
        "Columns to print beside `mistakes`, in the HTML and the CSV. A path to a local image becomes a thumbnail.", []
    )
    headline: Name | None = setting("The metric to judge by. By default it is chosen from the data.")
    target: Level | None = setting("The level that the headline metric should reach, such as 0.8 or 80%.")
    quiz: bool = setting("Close the report with questions on this matrix, and their answers.", False)
    noun: Annotated[Names, Field(min_length=1, max_length=2)] | None = setting(
        "What a row is, in the plural (tickets), or as [person, people]."
    )
    descriptions: dict[Name, Name] = setting(
        "For each class. A short plural phrase, such as `machine failures`, also stands in for it in sentences.", {}
    )
    card: Card = Field(default_factory=Card, description="The author's part of the model card, in Markdown.")
    encoding: Annotated[Text, AfterValidator(_known_encoding)] = setting("Of text files.", "utf-8")
    separator: Annotated[Text, AfterValidator(_one_character)] | None = setting(
        "Between the fields of text files. By default, the one that splits the header into known names."
    )
    header: bool | None = setting("Whether a text file's first line names its columns, where that is unclear.")
    sheet: Name | None = setting("The sheet of a workbook, where several hold predictions.")

    @property
    def slicings(self) -> dict[str, list[str]]:
        """The columns of each slice, by its name."""
        parts = ([each] if isinstance(each, str) else each for each in (*self.slices, *self.fairness))
        return {CROSSED_BY.join(columns): columns for columns in parts}

    @property
    def slice_columns(self) -> list[str]:
        return list(dict.fromkeys(column for columns in self.slicings.values() for column in columns))

    @property
    def time_column(self) -> str | None:
        return None if (self.columns.time or SWITCHED_OFF).lower() == SWITCHED_OFF else self.columns.time

    @property
    def needs_context(self) -> bool:
        return bool(self.explain or self.time_column)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if isinstance(self.classes, list | dict) and not 2 <= len(self.classes) <= MAX_CLASSES:
            raise problem(
                f"`classes` must name from 2 to {MAX_CLASSES:,} classes, not {len(self.classes):,}.", "classes"
            )
        if self.task == "multilabel":
            for key in (
                "matrix",
                "positive",
                "prevalence",
                "min_precision",
                "min_recall",
                "extract",
                "ignore",
                "ordered",
                "abstain",
                "hierarchy",
                "fairness",
                "min_accuracy",
            ):
                if getattr(self, key) not in (None, False, [], {}):
                    raise problem(f"`{key}` does not apply to `task: multilabel`. Remove it, or set it to null.", key)
        elif isinstance(self.threshold, dict):
            raise problem("a `threshold` for each label needs `task: multilabel`. Give one number.", "threshold")
        if self.show and not self.mistakes and self.matrix is None:
            raise problem("`show` names columns to print beside the listed rows. Add `mistakes: 500`.", "show")
        if self.period and not self.columns.time and self.matrix is None:
            raise problem("`period` needs a column of times. Name it with `columns: {time: COLUMN}`.", "period")
        if self.matrix is not None:
            for key in _NEED_ROWS:
                if getattr(self, key):
                    raise problem(f"`{key}` needs rows, which a `matrix` does not have. Use `predictions`.", key)
            if self.predictions or self.truth:
                raise problem("give `matrix` or prediction files, not both.", "matrix")
        if isinstance(self.matrix, list):
            size = len(self.matrix)
            for index, row in enumerate(self.matrix):
                if len(row) != size:
                    raise problem(
                        f"`matrix` must be square, but it has {size} rows and row {index + 1} has {len(row)} counts. "
                        "Write counts without thousands separators.",
                        "matrix",
                        index,
                    )
            if size < 2 or not any(map(any, self.matrix)):
                raise problem("`matrix` needs at least two classes and one count above 0.", "matrix")
        return self


class Gate(Settings):
    metric: Name | None = setting("The metric to hold to `min`, `max` or `max_drop`.")
    class_: Name | None = setting("Take the metric for this class against the rest; '*' for each class.", alias="class")
    slice: Name | dict[Name, Name] | None = setting("`{column: value}`, or a column for each of its slices.")
    min: Level | None = setting("Fail below this.")
    max: Level | None = setting("Fail above this.")
    max_drop: Annotated[Level, Field(ge=0)] | None = setting(
        "Fail if it got worse by more than this, and beyond noise, against the baseline or an earlier run."
    )
    strict: bool = setting("Pass only if the end of the interval meets the limit too.", False)
    finding: Name | None = setting("Fail on a finding with this code, or with this severity or a higher one.")
    experiment: Names | None = setting("Only these experiments. By default, all that have the metric, class and slice.")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        limits = [limit for limit in (self.min, self.max, self.max_drop) if limit is not None]
        if self.finding is not None and (limits or self.metric or self.class_ or self.slice):
            raise problem("a gate is about a `finding` or a `metric`, not both. Write two gates.")
        if self.finding is None and not (self.metric and limits):
            raise problem("a gate needs `finding`, or `metric` with `min`, `max` or `max_drop`.")
        return self


class Config(Settings):
    title: Name | None = setting("The heading of every document.")
    output: Text = setting("The folder that documents are written to.", "reports")
    formats: Formats = setting("The documents to write, besides results.json.", ["html", "pdf"])
    baseline: Name | None = setting(
        "The experiment to compare the others with. By default, the first on the same rows. `none` compares none."
    )
    margin: Annotated[Level, Field(ge=0)] | None = setting(
        "The smallest change of the headline that matters. By default, a twentieth of the baseline's error or cost."
    )
    history: Text | None = setting("A folder that keeps every run, so that each is compared with earlier ones.")
    reference: Name | None = setting("The label, id or date of the run to measure slow decline against.")
    audience: Literal["engineer", "stakeholder"] = setting(
        "`stakeholder` makes the PDF a brief of one or two pages.", "engineer"
    )
    email: Email = Field(default_factory=Email, description="The headers of email.eml.")
    branding: Branding = Field(default_factory=Branding, description="The look of the documents.")
    templates: Text | None = setting("A folder of templates that override the built-in ones.")
    gates: list[Gate] = setting("Conditions whose failure gives exit status 1.", [])
    experiments: list[Experiment] = setting("What to evaluate.", ..., min_length=1, max_length=MAX_EXPERIMENTS)

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        seen: set[str] = set()
        for index, experiment in enumerate(self.experiments):
            if experiment.name in seen:
                raise problem(
                    f"two experiments are named `{experiment.name}`. Rename one.", "experiments", index, "name"
                )
            seen.add(experiment.name)
        # The files may hold several models, whose names are known only once they are read.
        if all(each.matrix is not None for each in self.experiments) and (unknown := self.unknown_experiment(seen)):
            raise problem(unknown[0], *unknown[1])
        if self.reference and not self.history:
            raise problem("`reference` names an archived run, so it needs `history`.", "reference")
        return self

    def unknown_experiment(self, names: Collection[str]) -> tuple[str, tuple[str | int, ...]] | None:
        """What to say, and of which setting, if one names an experiment that there is not."""
        mentions: list[tuple[str, tuple[str | int, ...]]] = []
        if self.baseline not in (None, SWITCHED_OFF):
            mentions.append((str(self.baseline), ("baseline",)))
        mentions += [(name, ("gates", at)) for at, gate in enumerate(self.gates) for name in gate.experiment or ()]
        for name, path in mentions:
            if name not in names:
                return f"no experiment is named `{name}`.{choices(name, sorted(names))}", path
        return None
