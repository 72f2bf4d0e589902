"""The pytest plugin. It does nothing unless callpact started pytest, or a flag asks for it."""

import os
from dataclasses import dataclass
from typing import Any

import pytest

from . import _lane
from ._session import Attached, Session
from ._verdict import Finding


@dataclass(frozen=True)
class Call:
    """One call that the model has made in this test."""

    tool: str
    arguments: Any
    bucket: str
    findings: list[Finding]


class Recording:
    """What the fixture `callpact` gives a test."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def calls(self) -> list[Call]:
        """The calls so far, in order, each with its verdict."""
        reply = self._session.tell("calls")
        if "failure" in reply:
            pytest.fail(reply["failure"], pytrace=False)
        return [
            Call(c["tool"], c["arguments"], c["bucket"], [Finding(**f) for f in c["findings"]])
            for c in reply["calls"]
        ]


_SESSION = pytest.StashKey[Session]()
# Workers inherit it, and so know that callpact's verdicts go into their reports.
_ATTACHED = "CALLPACT_ATTACHED"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("callpact")
    group.addoption(
        "--callpact",
        action="store_true",
        help="replay the models' answers, and fail a test that is stale or differs from its golden",
    )
    group.addoption(
        "--callpact-record",
        action="store_true",
        help="ask the models for the answers that are missing or stale, and keep them",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Connects before any conftest.py can make a client."""
    flags, mode = early_config.known_args_namespace, os.environ.get("CALLPACT", "")
    if mode not in ("", "replay", "record"):
        raise pytest.UsageError(f"CALLPACT is {mode!r}; make it replay or record")
    record = flags.callpact_record or mode == "record"
    try:
        if _lane.ADDRESS not in os.environ and (record or flags.callpact or mode):
            _start(early_config, record)
        if _lane.ADDRESS not in os.environ:
            return
        lane = _lane.Lane(os.environ[_lane.ADDRESS])
    except _lane.Ended as error:
        raise pytest.UsageError(str(error)) from None
    early_config.add_cleanup(lane.close)
    attached = os.environ.get(_ATTACHED)
    session = Attached(lane, attached == "record") if attached else Session(lane)
    early_config.stash[_SESSION] = session
    early_config.pluginmanager.register(session)


def _start(config: pytest.Config, record: bool) -> None:
    before = dict(os.environ)
    process = _lane.attach(record, str(config.rootpath))
    os.environ[_ATTACHED] = "record" if record else "replay"

    def stop() -> None:
        process.communicate()
        os.environ.clear()  # an editor may run pytest again in this process
        os.environ.update(before)

    config.add_cleanup(stop)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "callpact(expect, faults, intent): what a case in suite.yaml would say"
    )


@pytest.fixture
def callpact(pytestconfig: pytest.Config) -> Recording:
    """The test's calls so far, with their verdicts."""
    if _SESSION not in pytestconfig.stash:
        pytest.fail(
            "this test reads callpact's verdicts; run pytest with --callpact", pytrace=False
        )
    return Recording(pytestconfig.stash[_SESSION])
