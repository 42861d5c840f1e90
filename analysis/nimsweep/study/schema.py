"""The JSON Schema of the study file, for editors: `python -m nimsweep.study.schema > docs/study.schema.json`."""

import json
from typing import Any

from pydantic.json_schema import models_json_schema

from nimsweep.games.registry import BUILT_IN
from nimsweep.games.ruleset import traits
from nimsweep.inputs import Json
from nimsweep.measures.lookup import all_measures, default_measure, measures_of
from nimsweep.sources import vectors
from nimsweep.sources.codes import Codes
from nimsweep.sources.forms import FORMS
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
    if isinstance(part.get("source"), str):
        return _ref(part["source"])
    return {key: _linked(value) for key, value in part.items()}


def schema() -> Json:
    models: list[Any] = [Outline, Common, *FORMS, *vectors.FORMS, Codes, *all_measures()]
    parts = _linked(models_json_schema([(model, "validation") for model in models])[1]["$defs"])
    outline = parts.pop("Outline")
    common = parts.pop("Common")["properties"]
    for measure in all_measures():
        built_in = [name for name, game in BUILT_IN.items() if measure in measures_of(game).values()]
        game = {"anyOf": [{"enum": built_in}, {"type": "string", "not": {"enum": list(BUILT_IN)}}]}  # or a plug-in's
        sweep = parts[measure.__name__]
        sweep["properties"] |= common | {"game": game, "measure": {"const": measure.name}}
        if measure.name != default_measure(BUILT_IN[built_in[0]]):
            sweep["required"].append("measure")
        if needing_sets := [name for name in built_in if traits(BUILT_IN[name]).needs_moves]:
            sweep |= {"if": {"properties": {"game": {"enum": needing_sets}}}, "then": {"required": ["sets"]}}
    listed = {"type": ["array", "string", "number"]}
    parts["Sets"] = {"anyOf": [listed, *(_ref(form.__name__) for form in FORMS)]}
    parts["VectorSets"] = {"anyOf": [listed, *(_ref(form.__name__) for form in vectors.FORMS)]}
    parts["OctalCodes"] = {"anyOf": [listed, _ref("Codes")]}
    kinds = [_ref(measure.__name__) for measure in all_measures()]
    outline["properties"]["sweeps"] = {"type": "object", "minProperties": 1, "additionalProperties": {"anyOf": kinds}}
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | outline | {"title": "nimsweep study", "$defs": parts}  # type: ignore[no-any-return]


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
