"""Tells callpact which test is running. It is loaded only by callpact's PYTEST_PLUGINS."""

import atexit
import json
import os
import socket
from collections.abc import Generator
from urllib.parse import urlsplit

import pytest

_url = urlsplit(os.environ["CALLPACT_TESTS"])
with socket.create_connection((_url.hostname, _url.port or 0), timeout=None) as _socket:
    _lines = _socket.makefile("rwb")  # which keeps the connection open
atexit.register(_lines.close)
_reports: list[pytest.TestReport] = []
_files: list[str] = []
_skipped_files: list[str] = []


def _send(**fields: object) -> list[str]:
    _lines.write(json.dumps(fields).encode() + b"\n")
    _lines.flush()
    if not (reply := _lines.readline()):
        pytest.exit("callpact has ended this run")
    return json.loads(reply) or []


def _tell(do: str, **fields: object) -> None:
    _send(do=do, **fields)


# At import, which is before any conftest.py can make a client.
for _entry in _send(token=_url.path[1:], protocol=1):
    _name, _, _setting = _entry.partition("=")
    os.environ[_name] = _setting


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        _tell("broken", output=report.longreprtext)
    elif report.passed and "::" not in report.nodeid:
        _files.append(report.nodeid)
    elif report.skipped:
        _skipped_files.append(report.nodeid)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_collection_modifyitems(
    config: pytest.Config, items: list[pytest.Item]
) -> Generator[None, None, None]:
    # These leave tests out before they are collected.
    partly = config.getoption("lf", False) or any("::" in argument for argument in config.args)
    filtered = partly or config.getoption("keyword") or config.getoption("markexpr")
    _tell(
        "collected",
        root=str(config.rootpath),
        files=[] if partly else _files,
        unfiltered=[] if filtered else _skipped_files,
        ids=[item.nodeid for item in items],
    )
    return (yield)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    _reports.clear()
    _tell("begin", id=item.nodeid)
    result = yield
    outcome, output = "passed", ""
    if failure := next((report for report in _reports if report.failed), None):
        outcome = "blocked" if failure.when == "setup" else "failed"
        output = "\n".join(
            filter(None, [failure.longreprtext, failure.capstdout, failure.capstderr])
        )
    elif any(
        report.skipped and (report.when == "setup" or not hasattr(report, "wasxfail"))
        for report in _reports
    ):
        outcome = "skipped"
    _tell("end", outcome=outcome, output=output)
    return result


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    _reports.append(report)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_fixture_setup(
    fixturedef: "pytest.FixtureDef[object]", request: pytest.FixtureRequest
) -> Generator[None, object, object]:
    """Makes a shared fixture its own case, since which test sets it up depends on the order."""
    if fixturedef.scope == "function":
        return (yield)
    name = "::".join(filter(None, [request.node.nodeid, fixturedef.argname]))
    parameter = f"[{getattr(request, 'param_index', 0)}]" if hasattr(request, "param") else ""
    _tell("begin", id=f"fixture {name}{parameter}", shared=True)
    outcome, output = "skipped", ""
    try:
        result = yield
        outcome = "passed"
        return result
    except Exception as error:
        outcome, output = "failed", repr(error)
        raise
    finally:
        _tell("end", outcome=outcome, output=output)
