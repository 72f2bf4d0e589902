"""A test worker's connection to callpact, on which each line of JSON gets one in reply."""

import json
import os
import socket
import subprocess
from typing import Any
from urllib.parse import urlsplit

from ._binary import binary

ADDRESS = "CALLPACT_TESTS"


class Ended(Exception):
    """callpact cannot go on with this run."""


def attach(record: bool, folder: str) -> "subprocess.Popen[str]":
    """Starts callpact for this process and its workers, which find it in the environment."""
    flags = [
        f"--{key}={os.environ.get(f'CALLPACT_{key.upper()}', '')}" for key in ("suite", "model")
    ]
    process = subprocess.Popen(
        [binary(), "attach", *flags, *(["--record"] if record else [])],
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,  # so that Ctrl-C in a debugger does not end it
    )
    assert process.stdout
    first = process.stdout.readline()
    if not first.startswith("tcp://"):
        raise Ended(first + process.communicate()[0])
    os.environ[ADDRESS] = first.strip()
    return process


class Lane:
    """Opening one leads this process's clients to callpact."""

    def __init__(self, address: str) -> None:
        url = urlsplit(address)
        with socket.create_connection((url.hostname, url.port or 0), timeout=None) as connection:
            self._lines = connection.makefile("rwb")  # which keeps the connection open
        for entry in self._exchange({"token": url.path[1:], "protocol": 1}):
            name, _, setting = entry.partition("=")
            os.environ[name] = setting

    def send(self, **fields: object) -> dict[str, Any]:
        reply = self._exchange(fields)
        return reply if isinstance(reply, dict) else {}

    def _exchange(self, fields: dict[str, object]) -> dict[str, Any] | list[str]:
        self._lines.write(json.dumps(fields).encode() + b"\n")
        self._lines.flush()
        line = self._lines.readline()
        if not line:
            raise Ended("callpact: it has ended this run")
        reply: dict[str, Any] | list[str] = json.loads(line) or {}
        if isinstance(reply, dict) and "error" in reply:
            raise Ended(f"callpact: {reply['error']}")
        return reply

    def close(self) -> None:
        self._lines.close()
