"""What the Python clients share: their task, and the files through which the test watches them."""

import json
import logging
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

MODEL = os.environ.get("AGENT_MODEL", "agents-own-model")
CLOUD = "".join(sys.argv[2:])
SYSTEM = Path("system.txt").read_text()
TOOL = "get_weather"
DESCRIPTION = "Get the weather in a city."
SCHEMA: dict[str, Any] = {
    "type": "object",
    "required": ["city"],
    "properties": {"city": {"type": "string"}},
}


def get_weather(city: object) -> dict[str, object]:
    return {"city": city, "celsius": int(Path("celsius.txt").read_text())}


class StatusLog(logging.Handler):
    """Notes each response that the SDK's HTTP library logs, so that a retry shows."""

    def emit(self, record: logging.LogRecord) -> None:
        if found := re.match(r'HTTP Request: .* "HTTP/\S+ (\d+)', record.getMessage()):
            with Path("statuses.txt").open("a") as statuses:
                print(found[1], file=statuses)


def confine_to_loopback() -> None:
    """Stops an SDK that ignores its variable before it looks up or reaches its default host."""

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.getaddrinfo", "socket.connect"):
            address = arguments[1] if event == "socket.connect" else arguments[:2]
            if address[0] != "127.0.0.1":
                raise RuntimeError(f"the client asked for {address}, which is not on loopback")

    sys.addaudithook(check)


def run(base_url_variable: str, converse: Callable[[str, bool], str]) -> None:
    if base_url_variable not in os.environ:
        raise RuntimeError(f"{base_url_variable} is not set")
    confine_to_loopback()
    logging.basicConfig(level=logging.INFO, handlers=[StatusLog()])
    Path("environment.json").write_text(json.dumps(dict(os.environ)))
    Path("answer.txt").write_text(converse(sys.stdin.read(), sys.argv[1] == "streamed"))
