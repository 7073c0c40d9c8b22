"""The metadata at the top of a README on the Hugging Face Hub, which refuses an upload whose ids it cannot read."""

import re
import unicodedata
from typing import Any

import yaml

from unconfuse.model.results import Definition, ExperimentResult
from unconfuse.wording.phrases import printable

_NOT_GIVEN = "unspecified"
_DATASET_ID = re.compile(r"([\w-]+/)?[\w.-]+", re.ASCII)
# From huggingface.co/docs/hub/repositories-licenses. Any other is still valid, as `other` with a name.
_LICENCES = """
    afl-3.0 agpl-3.0 apache-2.0 apple-amlr apple-ascl artistic-2.0 bigcode-openrail-m bigscience-bloom-rail-1.0
    bigscience-openrail-m bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5
    cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0
    cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0
    cdla-permissive-2.0 cdla-sharing-1.0 creativeml-openrail-m deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0
    eupl-1.1 eupl-1.2 gemma gfdl gpl gpl-2.0 gpl-3.0 isc lgpl lgpl-2.1 lgpl-3.0 lgpl-lr llama2 llama3 llama3.1 llama3.2
    llama3.3 llama4 lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openrail openrail++ osl-3.0 other pddl
    postgresql unknown unlicense wtfpl zlib
"""


def _as_id(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9.]+", "-", letters).strip(".-") or _NOT_GIVEN


def _licence(name: str) -> dict[str, str]:
    spelled = re.sub(r"[\s_]+", "-", name.strip().lower())
    return {"license": spelled} if spelled in _LICENCES.split() else {"license": "other", "license_name": _as_id(name)}


def _one_line(text: str) -> str:
    """A line of --- inside a name would end the metadata."""
    return " ".join(printable(text).split())


def metadata(experiment: ExperimentResult, definitions: dict[str, Definition]) -> str:
    card, shown = experiment.card, experiment.shown
    dataset = card.get("dataset", _NOT_GIVEN)
    result = {
        "task": {"type": _as_id(card.get("task", _NOT_GIVEN))},
        "dataset": {"type": dataset if _DATASET_ID.fullmatch(dataset) else _as_id(dataset), "name": _one_line(dataset)},
        "metrics": [
            {"type": metric, "name": definitions[metric].name, "value": value}
            for metric in (*shown["main"], *shown["scores"], *shown["others"])
            if (value := experiment.metrics[metric].value) is not None
        ],
    }
    licence = _licence(card["license"]) if "license" in card else {}
    everything: dict[str, Any] = {**licence, "model-index": [{"name": _one_line(experiment.name), "results": [result]}]}
    return yaml.safe_dump(everything, sort_keys=False, allow_unicode=True, width=10**6).strip()
