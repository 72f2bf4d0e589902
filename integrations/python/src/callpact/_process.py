"""The co-process, which gives one line of JSON for each that it gets."""

import contextlib
import json
import os
import subprocess
import threading
import time
import weakref
from collections import deque
from typing import Any

from ._binary import binary
from ._lookups import log

PROTOCOL = 1


class GuardError(Exception):
    """The calls could not be checked, and so must not be run."""


class _Watchdog:
    """Ends a child that is late, since a read from a pipe cannot time out on every platform."""

    def __init__(self, child: "subprocess.Popen[bytes]", timeout: float) -> None:
        self.child, self.timeout, self.owner = child, timeout, os.getpid()
        self.since: float | None = None
        self.fired = False
        self.stopped = threading.Event()
        threading.Thread(target=self.watch, name="callpact-guard", daemon=True).start()

    def watch(self) -> None:
        while not self.stopped.wait(self.timeout / 4):
            since = self.since
            if since is not None and time.monotonic() - since > self.timeout:
                self.fired = True
                self.child.kill()

    def stop(self) -> None:
        if self.owner != os.getpid():  # a fork leaves its parent's child alone
            return
        self.stopped.set()
        self.child.kill()
        self.child.wait()
        for pipe in (self.child.stdin, self.child.stdout):
            with contextlib.suppress(OSError):
                assert pipe
                pipe.close()


class Process:
    """One life of the co-process. Once it has failed, it stays so."""

    def __init__(self, arguments: list[str], folder: str, timeout: float) -> None:
        try:
            # In a session of its own, it outlives a Ctrl-C that the program handles.
            self.child = subprocess.Popen(
                [binary(), "guard", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=folder,
                start_new_session=True,
            )
        except OSError as error:
            raise GuardError(f"callpact cannot be started: {error}") from error
        self._watchdog = _Watchdog(self.child, timeout)
        self._lock = threading.Lock()
        self.stop = weakref.finalize(self, self._watchdog.stop)
        # Finalizers add to this, at any time and on any thread. The next request carries it.
        self.finished: deque[int | str] = deque()
        self.needs: dict[str, list[str]] = {}
        greeting = self.exchange(None)
        if greeting.get("protocol") != PROTOCOL:
            self.stop()
            raise GuardError(
                f"{binary()} (version {greeting.get('version')}) speaks protocol "
                f"{greeting.get('protocol')}, and this package {PROTOCOL}; "
                "install the two from one release"
            )
        if "error" in greeting:
            self.stop()
            raise GuardError(greeting["error"])

    def usable(self) -> bool:
        return self.stop.alive and self._watchdog.owner == os.getpid()

    def exchange(self, members: str | None) -> dict[str, Any]:
        """Sends an object's members, if any, and returns the next line."""
        assert self.child.stdin and self.child.stdout
        with self._lock:
            self._watchdog.since = time.monotonic()
            try:
                if members is not None:
                    finished = [self.finished.popleft() for _ in range(len(self.finished))]
                    self.child.stdin.write(
                        f'{{"close":{json.dumps(finished)},{members}}}\n'.encode()
                    )
                    self.child.stdin.flush()
                reply = dict(json.loads(self.child.stdout.readline()))
            except BaseException as error:
                self.stop()  # or a late reply would be taken for that of the next request
                if not isinstance(error, Exception):
                    raise
                trouble = f"ended without an answer (status {self.child.returncode})"
                if self._watchdog.fired:
                    trouble = f"gave no answer in {self._watchdog.timeout:g} s"
                raise GuardError(
                    f"`callpact guard` {trouble}; the next check starts it again"
                ) from error
            finally:
                self._watchdog.since = None
        self.needs = reply.get("needs", self.needs)
        for notice in reply.get("notices", []):
            log.error("%s", notice)
        return reply
