import asyncio
import json
import math
import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from shop import ROOT, SHOP, call, clauses, kill, result

from callpact import Guard, GuardError, Verdict
from callpact._binary import binary


@pytest.fixture
def guard() -> Iterator[Guard]:
    with Guard(SHOP) as opened:
        yield opened


def held(guard: Guard) -> object:
    return guard._process.exchange('"conversation":null')["open"]


def test_check_judges_the_last_assistant_message(guard: Guard) -> None:
    [verdict] = guard.check([call("refund")])
    assert (verdict.valid, verdict.bucket, verdict.tool) == (False, "semantic_violation", "refund")
    assert 'call get_order successfully with order_id "A-100" first' in verdict.refusal
    assert clauses(guard.check([call("get_order"), result(), call("refund")])) == [[]]
    assert guard.check([call("refund"), result(), {"role": "assistant", "content": "Done"}]) == []


def test_a_refused_call_is_a_failed_call(guard: Guard) -> None:
    lookup, refund = call("get_order", "B-999"), call("refund", "B-999")
    [verdict] = guard.check([lookup])
    for reply in verdict.refusal, verdict.findings[0].message, str(verdict.findings), "Blocked.":
        assert clauses(guard.check([lookup, result(reply), refund])) == [["looked-up"]]
    assert clauses(guard.check([lookup, result(), refund])) == [[]]


def test_what_is_no_message_raises_and_is_not_added(guard: Guard) -> None:
    chat = guard.conversation()
    with pytest.raises(GuardError, match=r"message 3.*no known form"):
        chat.add([call("get_order"), result(), {"choices": []}])
    with pytest.raises(TypeError, match="object is no message"):
        chat.add([object()])
    assert clauses(chat.add(call("refund"))) == [["looked-up"]]


def test_a_result_need_not_be_json(guard: Guard) -> None:
    odd = {**result(), "content": {"weight": math.nan, "label": b"\xff", "name": "\ud800"}}
    assert clauses(guard.check([call("get_order"), odd, call("refund")])) == [[]]


def test_a_bad_suite_or_catalog_or_binary_raises_at_once(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    with pytest.raises(GuardError, match="nowhere"):
        Guard(tmp_path / "nowhere")
    with pytest.raises(GuardError, match=r'no catalog "order".*orders'):
        Guard(SHOP, catalogs={"order": bool})
    other = tmp_path / "other"
    other.write_text("""#!/bin/sh\necho '{"protocol": 99, "version": "v9"}'\n""")
    other.chmod(0o755)
    monkeypatch.setenv("CALLPACT_BINARY", str(other))
    with pytest.raises(GuardError, match=r"version v9.*protocol 99"):
        Guard(SHOP)


def test_catalogs_may_be_plain_or_async_in_either_kind_of_code() -> None:
    async def later(order: str) -> bool:
        await asyncio.sleep(0)
        return order == "B-999"

    async def in_a_loop(guard: Guard, messages: object) -> list[Verdict]:
        verdicts = await guard.acheck(messages)
        assert guard.check(messages) == verdicts
        return verdicts

    for catalog in later, {"B-999"}.__contains__:
        with Guard(SHOP, catalogs={"orders": catalog}) as guard:
            assert clauses(guard.check([call("get_order")])) == [["known-order"]]
            assert clauses(asyncio.run(in_a_loop(guard, [call("get_order", "B-999")]))) == [[]]


def test_a_failing_catalog_refuses_and_keeps_its_words_from_the_model() -> None:
    def down(_: str) -> bool:
        raise ConnectionError("password hunter2")

    with Guard(SHOP, catalogs={"orders": down}) as guard:
        [verdict] = guard.check([call("get_order")])
    assert "ConnectionError" in verdict.refusal and "hunter2" not in verdict.refusal


def test_a_conversation_survives_a_restart_without_asking_again() -> None:
    asked: list[str] = []

    def exists(order: str) -> bool:
        asked.append(order)
        return True

    with Guard(SHOP, catalogs={"orders": exists}) as guard:
        chat = guard.conversation()
        chat.add([call("get_order"), result()])
        kill(guard)
        with pytest.raises(GuardError, match="ended without an answer"):
            chat.add([call("refund"), result()])
        assert clauses(chat.add([call("refund"), result(), call("refund")])) == [[], ["once"]]
        guard.check([call("get_order"), result(), call("refund")])
    assert asked == ["A-100"]


def test_a_valid_call_that_blocks_something_was_not_refused() -> None:
    with Guard(SHOP, catalogs={"orders": {"A-100"}.__contains__}) as guard:
        for order, found in ("A-100", []), ("B-999", ["looked-up"]):
            messages = [call("get_order", order), result("Blocked"), call("refund", order)]
            assert clauses(guard.check(messages)) == [found]


def test_an_agents_suite_has_the_schemas_of_its_recordings() -> None:
    with Guard(ROOT / "docs/agents/cases/parcels") as guard:
        buckets = [guard.check(call(tool))[0].bucket for tool in ("track_parcel", "refund")]
    assert buckets == ["schema_violation", "unknown_tool"]


def test_a_stuck_process_is_ended(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    stuck = tmp_path / "stuck"
    greeting = '{"protocol": 1, "needs": {"unchecked": []}}'
    stuck.write_text(f"#!/bin/sh\necho '{greeting}'\nexec sleep 600\n")
    stuck.chmod(0o755)
    monkeypatch.setenv("CALLPACT_BINARY", str(stuck))
    with pytest.raises(GuardError, match=r"no answer in 0\.5 s"):
        Guard(SHOP, timeout=0.5).check([call("refund")])


def test_threads_do_not_mix_their_conversations() -> None:
    def talk(number: int) -> list[list[str]]:
        chat, order = shared.conversation(), f"N-{number}"
        [lookup] = chat.add(call("get_order", order))
        return clauses(chat.add([result(lookup.refusal or "{}"), call("refund", order)]))

    shared = Guard(SHOP, catalogs={"orders": lambda order: int(order[2:]) % 2})
    with shared, ThreadPoolExecutor(8) as pool:
        assert list(pool.map(talk, range(200))) == [[["looked-up"]], [[]]] * 100
        assert held(shared) == 0


def test_tasks_keep_their_order_and_a_cancelled_one_adds_nothing() -> None:
    async def exists(order: str) -> bool:
        await asyncio.sleep(60 if order == "slow" else 0.01)
        return True

    async def talk() -> list[list[Verdict]]:
        chat = shared.conversation()
        slow = asyncio.create_task(chat.aadd([call("get_order", "slow"), result()]))
        await asyncio.sleep(0)
        assert clauses(await shared.acheck([call("get_order")])) == [[]]
        slow.cancel()
        steps = call("get_order"), result(), call("refund"), result(), call("refund", "slow")
        return await asyncio.gather(*map(chat.aadd, steps))

    with Guard(SHOP, catalogs={"orders": exists}) as shared:
        assert list(map(clauses, asyncio.run(talk()))) == [[[]], [], [[]], [], [["looked-up"]]]


def test_nothing_is_left_in_the_process(guard: Guard) -> None:
    closed, dropped = guard.conversation(), guard.conversation()
    closed.add([call("get_order"), result()])
    dropped.add(call("refund"))
    guard.check([call("refund")])
    assert held(guard) == 2
    closed.close()
    del dropped
    assert held(guard) == 0
    assert clauses(closed.add(call("refund"))) == [[]]


def test_a_dropped_guard_ends_its_process() -> None:
    child = Guard(SHOP)._process.child
    assert child.poll() is not None


def test_a_fork_starts_a_process_of_its_own(guard: Guard) -> None:
    chat, parents = guard.conversation(), guard._process
    chat.add([call("get_order"), result()])
    if (child := os.fork()) == 0:
        try:
            passed = chat.add(call("refund"))[0].valid and guard._process is not parents
            os._exit(0 if passed else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert clauses(chat.add(call("refund"))) == [[]]
    assert guard._process is parents


@pytest.mark.parametrize(
    ("suite", "log"),
    [
        ("../shared/data/tau/airline/reference.yaml", "airline/gpt-4o.jsonl"),
        ("../shared/data/tau/airline/reference.yaml", "airline/qwen2.5-7b.jsonl"),
        ("../shared/data/tau/retail/reference.yaml", "retail/gpt-4o.jsonl"),
        ("docs/examples/retail", "retail/gpt-4o.jsonl"),
    ],
)
def test_verdicts_are_those_of_the_command(suite: str, log: str) -> None:
    path = ROOT / "../shared/data/tau" / log
    if not path.exists():
        pytest.skip(f"{path} is absent")
    command = [binary(), "check", "--format=json", f"--suite={ROOT / suite}", str(path)]
    printed = subprocess.run(command, capture_output=True, check=False).stdout.splitlines()
    with Guard(ROOT / suite) as guard:
        for line, judged in zip(path.read_bytes().splitlines(), printed, strict=True):
            messages, tools = (talk := json.loads(line))["messages"], talk.get("tools", ())
            chat = guard.conversation(tools=tools)
            added = [chat.add(message) for message in messages]
            assert [
                (verdict.bucket, [finding.message for finding in verdict.findings])
                for verdicts in added
                for verdict in verdicts
            ] == [
                (each["bucket"], [finding["message"] for finding in each["findings"]])
                for each in json.loads(judged)["calls"]
            ]
            last = max((i for i, verdicts in enumerate(added) if verdicts), default=0)
            assert guard.check(messages[: last + 1], tools=tools) == added[last]
