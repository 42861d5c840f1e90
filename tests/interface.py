"""The public interface as data: every name that a user types, and its default. Run it to print a release's."""

import inspect
import json

import nimsweep
from nimsweep.api.forecast import Forecast
from nimsweep.api.verify import Verification
from nimsweep.cli.main import parser
from nimsweep.expressions.syntax import FUNCTIONS
from nimsweep.inputs import shipped
from nimsweep.study import schema
from nimsweep.study.parsing import parse_sweep

REQUIRED = "required"
# A caller may unpack these, so unlike all else they cannot grow.
RECORDS = ("python Solution", "python Forecast", "python Verification")
SMALLEST_SWEEPS = [
    {"game": "subtraction", "measure": "period", "sets": [[1]], "terms": 1},
    {"game": "subtraction", "measure": "density", "sets": [[1]], "heaps": 1},
    {"game": "octal", "measure": "period", "codes": ["0.7"], "terms": 1},
    {"game": "octal", "measure": "density", "codes": ["0.7"], "heaps": 1},
    *(
        game | keys
        for game in ({"game": "wythoff"}, {"game": "vector-subtraction", "sets": [[[1, 1]]]})
        for keys in (
            {"measure": "period", "rows": 1, "terms": 1},
            {"measure": "density", "board": 1},
            {"measure": "value", "board": 1},
        )
    ),
    *(
        {"game": game} | keys
        for game in ("welter", "silver-dollar")
        for keys in (
            {"measure": "period", "fixed": [[1]], "terms": 1},
            {"measure": "density", "coins": 1, "squares": 1},
            {"measure": "value", "positions": [[1]]},
        )
    ),
]
FORMS_OF_SETS = ("list", "family", "random", "file", "bfile", "all_but", "named", "sequence", "partitions", "max_move")


def signature(function):
    found = {}
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        by_name = parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD)
        name = parameter.name if by_name else f"{parameter.name} at {place}"
        found[name] = REQUIRED if parameter.default is parameter.empty else repr(parameter.default)
        if parameter.kind == parameter.VAR_KEYWORD:
            found[name] = "{}"
    return found


def unpacked(record):
    """Return the place of each field when a record is unpacked, which is tried on one that holds its own names."""
    return {field: place for place, field in enumerate(record._make(record._fields))}


def python():
    found = {"python": dict.fromkeys(nimsweep.__all__)}
    for name in nimsweep.__all__:
        thing = getattr(nimsweep, name)
        if callable(thing) and not name.endswith("Error"):
            found[f"python {name}"] = signature(thing)
        if inspect.isclass(thing):
            for method, function in inspect.getmembers(thing, inspect.isfunction):
                if not method.startswith("_"):
                    found[f"python {name}.{method}"] = signature(function)
    for record in (type(nimsweep.solve("nim", 1)), Forecast, Verification):
        found[f"python {record.__name__}"] = unpacked(record)
    return found


def commands():
    return {
        f"command {name}": {flag: action.default for action in command._actions for flag in action.option_strings}
        for name, command in parser()._subparsers._group_actions[0].choices.items()
    }


def defaults(mapping):
    required = mapping.get("required", ())
    return {key: REQUIRED if key in required else value.get("default") for key, value in mapping["properties"].items()}


def study_keys():
    """Read the keys from the JSON Schema, and name each mapping as a study file does."""
    top = schema.schema()

    def resolved(reference):
        return top["$defs"][reference["$ref"].rpartition("/")[2]]

    found = {"keys of a study": defaults(top)}
    for sweep in map(resolved, top["properties"]["sweeps"]["additionalProperties"]["anyOf"]):
        keys = sweep["properties"]
        for game in keys["game"]["anyOf"][0]["enum"]:
            found[f"keys of {game} {keys['measure']['const']}"] = defaults(sweep)
    found["keys of keep"] = defaults(resolved(keys["keep"]["anyOf"][0]))
    for name in ("Check", "Comparison", "Fit", "Codes"):
        found[f"keys of a {name.lower()}"] = defaults(top["$defs"][name])
    for key in ("figures", "tables", "groups"):
        found[f"keys of {key}"] = defaults(resolved(keys[key]["additionalProperties"]))
    for form in (resolved(choice) for choice in top["$defs"]["Sets"]["anyOf"] if "$ref" in choice):
        found[f"keys of sets with {next(key for key in FORMS_OF_SETS if key in form['properties'])}"] = defaults(form)
    return found


def columns():
    return {f"columns of {keys['game']} {keys['measure']}": parse_sweep("", keys).schema for keys in SMALLEST_SWEEPS}


def interface():
    names = {
        "studies": dict.fromkeys(shipped.studies()),
        "plug-ins": dict.fromkeys(shipped.plugins()),
        "functions in expressions": dict.fromkeys(FUNCTIONS),
    }
    return names | python() | commands() | study_keys() | columns()


if __name__ == "__main__":
    print("{\n" + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in interface().items()) + "\n}")
