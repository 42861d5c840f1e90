"""The JSON Schema of the study file, for editors: `python -m nimsweep.study.schema > docs/study.schema.json`."""

import json
from typing import Any

from pydantic.json_schema import models_json_schema

from nimsweep.experiments import EXPERIMENTS
from nimsweep.sources import FORMS
from nimsweep.study.keys import Common
from nimsweep.study.model import Outline


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _linked(part: Any) -> Any:
    """Point each key that holds a source to the forms of sources."""
    if isinstance(part, list):
        return list(map(_linked, part))
    if not isinstance(part, dict):
        return part
    return _ref("Sets") if part.get("source") is True else {key: _linked(value) for key, value in part.items()}


def schema() -> dict[str, Any]:
    models: dict[Any, None] = dict.fromkeys([Outline, Common, *FORMS, *EXPERIMENTS.values()])
    parts = _linked(models_json_schema([(model, "validation") for model in models])[1]["$defs"])
    outline, common = parts.pop("Outline"), parts.pop("Common")["properties"]
    for experiment in dict.fromkeys(EXPERIMENTS.values()):
        games, measures = zip(*(key for key, value in EXPERIMENTS.items() if value is experiment))
        sweep = parts[experiment.__name__]
        sweep["properties"] |= common | {"game": {"enum": list(games)}, "measure": {"const": measures[0]}}
        sweep["required"] += ["measure"] * (measures[0] != common["measure"]["default"])
    listed = {"type": ["array", "string", "number"]}
    parts["Sets"] = {"anyOf": [listed, *(_ref(form.__name__) for form in FORMS)]}
    kinds = [_ref(experiment.__name__) for experiment in dict.fromkeys(EXPERIMENTS.values())]
    outline["properties"]["sweeps"] = {"type": "object", "minProperties": 1, "additionalProperties": {"anyOf": kinds}}
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | outline | {"title": "nimsweep study", "$defs": parts}  # type: ignore[no-any-return]


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
