import asyncio
import json
import os
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

# Read at import, as a client that is made there does.
URL = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
TOOLS = [{"type": "function", "function": {"name": "refund"}}]


def ask(prompt: str) -> object:
    body = {"model": "mock", "messages": [{"role": "user", "content": prompt}], "tools": TOOLS}
    with urlopen(Request(URL, json.dumps(body).encode(), {"Content-Type": "application/json"})) as response:
        return json.load(response)["choices"]


@pytest.fixture(scope="session")
def greeting() -> object:
    return ask("Hello")


@pytest.mark.parametrize("order", ["A-100", "B/999"])
def test_order(greeting: object, order: str) -> None:
    assert greeting and ask(f"Where is {order}?")


def test_async() -> None:
    assert asyncio.run(asyncio.to_thread(ask, "Anyone there?"))


def test_no_model() -> None:
    assert "SOUND" == "SOUND".upper()


@pytest.mark.skip
def test_skipped() -> None:
    ask("Never")


@pytest.mark.callpact(expect={"tools": ["refund"]}, faults=[{"model": 429}])
def test_marked(callpact) -> None:
    with pytest.raises(HTTPError):
        ask("Pay back")
    assert callpact.calls == []
    ask("Pay back")
    [call] = callpact.calls
    assert (call.tool, call.arguments, call.bucket) == ("refund", {"order": "A-100"}, "valid")
