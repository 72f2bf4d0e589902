"""Tells callpact which of pytest's tests is running."""

from collections.abc import Generator
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from ._lane import Ended, Lane


class Session:
    """The hooks for a run that callpact started, and reports on."""

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._reports: list[pytest.TestReport] = []
        self._files: list[str] = []
        self._skipped_files: list[str] = []
        self._running = False

    def tell(self, do: str, **fields: object) -> dict[str, Any]:
        try:
            return self._lane.send(do=do, **fields)
        except Ended as error:
            pytest.exit(str(error), returncode=pytest.ExitCode.INTERRUPTED)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.tell("broken", output=report.longreprtext)
        elif report.passed and "::" not in report.nodeid:
            self._files.append(report.nodeid)
        elif report.skipped:
            self._skipped_files.append(report.nodeid)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        # These leave tests out before they are collected.
        partly = config.getoption("lf", False) or any("::" in argument for argument in config.args)
        filtered = partly or config.getoption("keyword") or config.getoption("markexpr")
        self.tell(
            "collected",
            root=str(config.rootpath),
            files=[] if partly else self._files,
            unfiltered=[] if filtered else self._skipped_files,
            ids=[item.nodeid for item in items],
        )
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_runtest_protocol")
    def pytest_begin_and_end(self, item: pytest.Item) -> Generator[None, object, object]:
        self._reports.clear()
        self.tell("begin", id=item.nodeid, **_marker_of(item))
        self._running = True
        result = yield
        # Where another plugin ran the test, its reports are out, and only the run can still fail.
        if self._running and (failure := self._end(self._reports)):
            pytest.exit(f"{item.nodeid}: {failure}", returncode=pytest.ExitCode.TESTS_FAILED)
        return result

    def _end(self, reports: list[pytest.TestReport]) -> str:
        """Returns why callpact fails the test, if it does."""
        self._running = False
        outcome, output = "passed", ""
        if failed := next((report for report in reports if report.failed), None):
            outcome = "blocked" if failed.when == "setup" else "failed"
            output = "\n".join(
                filter(None, [failed.longreprtext, failed.capstdout, failed.capstderr])
            )
        elif any(
            report.skipped and (report.when == "setup" or not hasattr(report, "wasxfail"))
            for report in reports
        ):
            outcome = "skipped"
        return str(self.tell("end", outcome=outcome, output=output).get("failure", ""))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_fixture_setup(
        self, fixturedef: "pytest.FixtureDef[object]", request: pytest.FixtureRequest
    ) -> Generator[None, object, object]:
        """Makes a shared fixture its own case, since which test sets it up depends on the order."""
        if fixturedef.scope == "function":
            return (yield)
        name = "::".join(filter(None, [request.node.nodeid, fixturedef.argname]))
        parameter = f"[{getattr(request, 'param_index', 0)}]" if hasattr(request, "param") else ""
        self.tell("begin", id=f"fixture {name}{parameter}", shared=True)
        outcome, output = "skipped", ""
        try:
            result = yield
            outcome = "passed"
            return result
        except Exception as error:
            outcome, output = "failed", repr(error)
            raise
        finally:
            if failure := self.tell("end", outcome=outcome, output=output).get("failure"):
                pytest.fail(failure, pytrace=False)


class Attached(Session):
    """The hooks for a run that started callpact, and shows its verdicts in its own report."""

    def __init__(self, lane: Lane, records: bool) -> None:
        super().__init__(lane)
        self._records = records

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool:
        """Holds a test's reports back until its teardown, which may make requests, is over."""
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        reports = runtestprotocol(item, log=False, nextitem=nextitem)
        if failure := self._end(reports):
            _fail(reports[-2], failure)
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._records:
            terminalreporter.line(
                "callpact compared nothing while it recorded. "
                "See the verdicts with `callpact replay`, and pin them with `callpact accept`."
            )


def _fail(report: pytest.TestReport, failure: str) -> None:
    """Puts callpact's words first, since the test's own failure often follows from them."""
    if report.failed:
        report.sections.insert(0, ("The test's own failure", report.longreprtext))
    report.outcome = "failed"
    report.longrepr = failure
    vars(report).pop("wasxfail", None)


def _marker_of(item: pytest.Item) -> dict[str, object]:
    """Joins the markers of a test, its class and its module. The nearest wins for each key."""
    joined: dict[str, object] = {}
    for marker in item.iter_markers("callpact"):
        joined = {**marker.kwargs, **joined}
        if marker.args:
            joined["arguments without a name"] = len(marker.args)  # which callpact refuses
    return {"marker": joined} if joined else {}
