"""Ask python-jsonschema about the differential's pairs, and account for every difference.

A difference is explained only if restating the schema, in words that mean the same and that
python-jsonschema reads correctly, makes it agree. Any other difference fails the run.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for
from referencing import Registry

Schema = dict[str, Any]
Restatement = Callable[[Schema], Schema]

HOLD_DATA = {"const", "enum", "default", "examples", "required", "dependentRequired"}
HOLD_NAMED_SCHEMAS = {
    "$defs",
    "definitions",
    "properties",
    "patternProperties",
    "dependencies",
    "dependentSchemas",
}


def exact_number(literal: str) -> int | Fraction:
    """Read a number without the rounding of a float."""
    number = Fraction(literal)
    return number.numerator if number.denominator == 1 else number


def python_pattern(pattern: str) -> str:
    """Spell one of the generator's ECMAScript patterns for Python's re."""
    for ecma, python in (
        (r"\w", "[A-Za-z0-9_]"),
        (r"\d", "[0-9]"),
        (r"\p{Letter}", r"[^\W\d_]"),
        ("$", r"\Z"),
    ):
        pattern = pattern.replace(ecma, python)
    return pattern


def python_patterns(schema: Schema) -> Schema:
    r"""Python's $ matches before a last newline, its \d and \w are Unicode, and it has no \p."""
    if "pattern" in schema:
        schema["pattern"] = python_pattern(schema["pattern"])
    if "patternProperties" in schema:
        schema["patternProperties"] = {
            python_pattern(pattern): subschema
            for pattern, subschema in schema["patternProperties"].items()
        }
    return schema


def draft7_idioms(schema: Schema) -> Schema:
    """With no $schema, callpact also takes a list in items, and dependencies."""
    if isinstance(schema.get("items"), list):
        schema["prefixItems"] = schema.pop("items")
        if "additionalItems" in schema:
            schema["items"] = schema.pop("additionalItems")
    for name, needs in schema.pop("dependencies", {}).items():
        keyword = "dependentRequired" if isinstance(needs, list) else "dependentSchemas"
        schema["allOf"] = [*schema.get("allOf", []), {keyword: {name: needs}}]
    return schema


def python_boolean_items(schema: Schema) -> Schema:
    """Given additionalItems, python-jsonschema takes len() of a boolean items, and crashes."""
    if isinstance(schema.get("items"), bool):
        schema["items"] = {} if schema["items"] else {"not": {}}
    return schema


EXPLANATIONS: dict[str, Restatement] = {
    "python-patterns": python_patterns,
    "draft7-idioms": draft7_idioms,
    "python-boolean-items": python_boolean_items,
}


def restate(part: Any, restatement: Restatement) -> Any:
    """Apply a restatement to a copy of every subschema."""
    if isinstance(part, list):
        return [restate(item, restatement) for item in part]
    if not isinstance(part, dict):
        return part
    copy: Schema = {}
    for key, member in part.items():
        if key in HOLD_DATA:
            copy[key] = member
        elif key in HOLD_NAMED_SCHEMAS:
            copy[key] = {
                name: restate(sub, restatement) for name, sub in member.items()
            }
        else:
            copy[key] = restate(member, restatement)
    return restatement(copy)


def opinion(schema: Schema, value: Any) -> bool | None:
    """Return python-jsonschema's verdict, or None if it fails to give one."""
    validator = validator_for(schema, default=Draft202012Validator)
    try:
        # An empty registry keeps it from fetching anything.
        return bool(validator(schema, registry=Registry()).is_valid(value))
    except (re.error, AttributeError, TypeError):
        return None


def explain(schema: Schema, value: Any, valid: bool) -> str | None:
    """Name the fewest restatements that bring agreement."""
    for count in range(1, len(EXPLANATIONS) + 1):
        for names in combinations(EXPLANATIONS, count):
            restated = schema
            for name in names:
                restated = restate(restated, EXPLANATIONS[name])
            if opinion(restated, value) == valid:
                return " + ".join(names)
    return None


def main(path: Path) -> int:
    """Print the tally, and return the exit code."""
    tally: Counter[str] = Counter()
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            pair = json.loads(line, parse_float=exact_number)
            if opinion(pair["schema"], pair["value"]) == pair["valid"]:
                tally["agreed"] += 1
            elif name := explain(pair["schema"], pair["value"], pair["valid"]):
                tally[name] += 1
            else:
                tally["unexplained"] += 1
                print("unexplained:", line, end="")
    print(f"python-jsonschema on {tally.total()} pairs:")
    for name, count in tally.most_common():
        print(f"{count:8} {name}")
    return 1 if tally["unexplained"] or not tally else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
