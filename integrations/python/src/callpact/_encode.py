"""Writes messages as JSON, whichever library's objects they are."""

import dataclasses
import json
from collections.abc import Iterable, Mapping
from enum import Enum
from types import SimpleNamespace


def _plain(thing: object) -> object:
    if isinstance(thing, type):
        return str(thing)
    if dump := getattr(thing, "model_dump", None):
        return dump(exclude_none=True)
    if dataclasses.is_dataclass(thing):
        return {field.name: getattr(thing, field.name) for field in dataclasses.fields(thing)}
    if isinstance(thing, SimpleNamespace):
        return vars(thing)
    if isinstance(thing, Mapping):
        return dict(thing)
    if isinstance(thing, set | frozenset):
        return list(thing)
    if isinstance(thing, Enum):
        return thing.value
    return "" if isinstance(thing, bytes | bytearray) else str(thing)


_strict = json.JSONEncoder(default=_plain, allow_nan=False, separators=(",", ":"))


def encode(thing: object) -> str:
    try:
        return _strict.encode(thing)
    except ValueError:  # NaN and the infinities, which JSON lacks, go as text
        return _strict.encode(json.loads(json.dumps(thing, default=_plain), parse_constant=str))


def message_list(messages: object) -> list[object]:
    """Returns one message or several as a list."""
    is_one = isinstance(messages, str | Mapping) or hasattr(messages, "model_dump")
    several = messages if isinstance(messages, Iterable) and not is_one else [messages]
    listed = []
    for message in several:
        plain = message if isinstance(message, dict | str) else _plain(message)
        # As text it would pass for a user's words, and its calls would go unchecked.
        if plain is not message and not isinstance(plain, dict):
            raise TypeError(f"a {type(message).__name__} is no message; give it as a dict")
        listed.append(plain)
    return listed


def messages_member(messages: object) -> str:
    """Encodes them one by one, so that other threads get their turns."""
    return f'"messages":[{",".join(map(encode, message_list(messages)))}]'
