"""Stops a framework before it reaches anything but loopback, and lets it start and end sooner."""

import atexit
import gc
import sys
from typing import Any


def check(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.getaddrinfo", "socket.connect"):
        host = arguments[1][0] if event == "socket.connect" else arguments[0]
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise RuntimeError(f"the agent asked for {host!r}, which is not loopback")


sys.addaudithook(check)
gc.disable()
atexit.register(gc.freeze)
