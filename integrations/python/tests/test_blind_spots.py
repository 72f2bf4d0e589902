"""Calls that a framework's usual hook does not see, or sees without their history."""

import asyncio
import itertools
import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import agents
import pydantic_ai
import pytest
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, SummarizationMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from openai.types.responses import ResponseCustomToolCall
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from shop import ROOT, call, result

from callpact import Guard, GuardError
from callpact._binary import binary
from callpact._process import Process
from callpact.langchain import GuardMiddleware
from callpact.openai_agents import guard_agent
from callpact.pydantic_ai import GuardCapability

agents.set_tracing_disabled(True)
CAPPED = ROOT / "integrations/testdata/capped"
ran: list[object] = []
serial = itertools.count()


@pytest.fixture
def guard() -> Iterator[Guard]:
    ran.clear()
    with Guard(CAPPED) as opened:
        yield opened


def refund(cents: int) -> str:
    """Refunds."""
    ran.append(cents)
    return "refunded"


def get_order() -> str:
    """Reads the order."""
    return "delivered"


def close_order() -> str:
    """Closes the order."""
    ran.append("closed")
    return "closed"


def wipe() -> str:
    """Deletes the account."""
    ran.append("wiped")
    return "wiped"


def asks(name: str, **arguments: object) -> list[Any]:
    return [function_call(name, arguments, call_id=f"c{next(serial)}")]


def done() -> list[Any]:
    return [assistant_message("Done")]


def agent_of(name: str, *replies: Any, **more: Any) -> agents.Agent[None]:  # noqa: ANN401
    more.setdefault("tools", [agents.function_tool(f) for f in (refund, get_order, close_order)])
    return agents.Agent(name, model=ScriptedModel(replies), **more)


def run(agent: agents.Agent[None], **options: Any) -> agents.RunResult:  # noqa: ANN401
    return asyncio.run(agents.Runner.run(agent, "Go", **options))


def test_agents_inside_handoff_and_as_tool(guard: Guard) -> None:
    inner = agent_of("inner", asks("refund", cents=500), done())
    clerk = agent_of("clerk", asks("refund", cents=500), asks("refund", cents=5), done())
    desk = agent_of(
        "desk",
        asks("inner", input="Go"),
        asks("transfer_to_clerk"),
        tools=[inner.as_tool("inner", "Helps.")],
        handoffs=[agents.handoff(clerk)],
    )
    run(guard_agent(desk, guard))
    assert ran == [5]


def test_a_custom_tool(guard: Guard) -> None:
    def sql(text: str) -> list[Any]:
        kind: Any = "custom_tool_call"
        return [ResponseCustomToolCall(type=kind, call_id=text, name="run_sql", input=text)]

    tool = agents.CustomTool("run_sql", "Runs SQL.", lambda _, text: ran.append(text))
    run(guard_agent(agent_of("a", sql("DROP a"), sql("SELECT 1"), done(), tools=[tool]), guard))
    assert ran == ["SELECT 1"]


def test_a_handoff_that_a_rule_forbids(guard: Guard) -> None:
    vault = agent_of("vault", done())
    desk = agent_of("desk", asks("transfer_to_vault"), done(), handoffs=[vault])
    ended = run(guard_agent(desk, guard))
    assert ended.last_agent is desk and "looked-up" in str(ended.to_input_list())


def test_a_tool_that_passes_no_hook_is_refused_at_the_start(guard: Guard) -> None:
    agent = agent_of("a", tools=[agents.LocalShellTool(lambda _: "")])
    with pytest.raises(GuardError, match=r"local_shell.*callpact serve"):
        guard_agent(agent, guard)


class Remembering(ScriptedModel):
    """Gives each response an id, as a server that keeps them does."""

    async def get_response(self, *arguments: Any, **options: Any) -> agents.ModelResponse:  # noqa: ANN401
        response = await super().get_response(*arguments, **options)
        response.response_id = f"resp_{next(serial)}"
        return response


def test_a_cap_holds_across_previous_response_id(guard: Guard) -> None:
    replies = [reply for c in (80, 80, 1) for reply in (asks("refund", cents=c), done())]
    agent = guard_agent(agent_of("a").clone(model=Remembering(replies)), guard)
    run(agent, previous_response_id=run(agent).last_response_id)
    run(agent, previous_response_id="from another process")
    assert ran == [80]


def test_history_survives_a_handoff_under_conversation_id(guard: Guard) -> None:
    clerk = agent_of("clerk", asks("close_order"), done())
    desk = agent_of("desk", asks("get_order"), asks("transfer_to_clerk"), handoffs=[clerk])
    run(guard_agent(desk, guard), conversation_id="conv_1")
    assert ran == ["closed"]


def test_an_approval_of_openai_agents_confirms(guard: Guard) -> None:
    tools = [agents.function_tool(wipe, needs_approval=True)]
    agent = guard_agent(agent_of("a", asks("wipe"), done(), tools=tools), guard)
    paused = run(agent)
    state = paused.to_state()
    state.approve(paused.interruptions[0])
    asyncio.run(agents.Runner.run(agent, state))
    assert ran == ["wiped"]


class Fake(GenericFakeChatModel):
    def bind_tools(self, *_: object, **__: object) -> "Fake":
        return self


def chain(guard: Guard, calls: list[tuple[str, dict[str, int]]], *before: Any) -> Any:  # noqa: ANN401
    replies = [
        AIMessage("", tool_calls=[{"name": name, "args": args, "id": f"c{next(serial)}"}])
        for name, args in calls
    ]
    return create_agent(
        Fake(messages=iter([*replies, AIMessage("Done")])),
        [refund, get_order, close_order, wipe],
        middleware=[*before, GuardMiddleware(guard)],
        checkpointer=InMemorySaver(),
    ).with_config(configurable={"thread_id": "t"}, recursion_limit=999)


def test_langchain_keeps_what_a_summary_takes_out(guard: Guard) -> None:
    summary = Fake(messages=itertools.repeat("Things happened."))
    middleware = SummarizationMiddleware(summary, trigger=("messages", 3), keep=("messages", 1))
    eighty = ("refund", {"cents": 80})
    calls = [("get_order", {}), eighty, eighty, eighty, ("close_order", {})]
    state = chain(guard, calls, middleware).invoke({"messages": "Go"})
    assert ran == [80, "closed"] and len(state["messages"]) < len(calls)


def test_langchain_counts_the_amount_that_a_reviewer_raised(guard: Guard) -> None:
    calls = [("refund", {"cents": 10}), ("refund", {"cents": 20}), ("wipe", {})]
    agent = chain(guard, calls, HumanInTheLoopMiddleware({"refund": True, "wipe": True}))
    agent.invoke({"messages": "Go"})
    edit = {"type": "edit", "edited_action": {"name": "refund", "args": {"cents": 90}}}
    for decision in (edit, {"type": "approve"}, {"type": "approve"}):
        agent.invoke(Command(resume={"decisions": [decision]}))
    assert ran == [90, "wiped"]


def test_an_adapter_sends_only_what_is_new(guard: Guard, monkeypatch: pytest.MonkeyPatch) -> None:
    sizes, exchange = [], Process.exchange

    def measured(process: Process, members: str) -> object:
        sizes.append(len(members))
        return exchange(process, members)

    monkeypatch.setattr(Process, "exchange", measured)
    for start in (
        lambda: chain(guard, [("get_order", {})] * 20).invoke({"messages": "Go"}),
        lambda: pydantic(guard, [("get_order", {})] * 20, tools=[get_order]),
        lambda: run(
            guard_agent(agent_of("a", *(asks("get_order") for _ in range(20)), done()), guard),
            max_turns=30,
        ),
    ):
        sizes.clear()
        start()
        assert len(sizes) == 20 and sizes[-1] < sizes[2] * 1.1


def pydantic(guard: Guard, calls: list[tuple[str, dict[str, int]]], **options: Any) -> Any:  # noqa: ANN401
    parts: Iterator[Any] = iter([*(ToolCallPart(*each) for each in calls), TextPart("Done")])
    model = FunctionModel(lambda *_: ModelResponse([next(parts)]))
    agent = pydantic_ai.Agent(model, capabilities=[GuardCapability(guard)], **options)
    return asyncio.run(agent.run("Go")).output


def test_an_output_function_of_pydantic_ai(guard: Guard) -> None:
    calls = [("refund", {"cents": 500}), ("refund", {"cents": 5})]
    pydantic(guard, calls, output_type=pydantic_ai.ToolOutput(refund, name="refund"))
    assert ran == [5]


def test_an_external_toolset_of_pydantic_ai(guard: Guard) -> None:
    outside = pydantic_ai.ExternalToolset[None]([pydantic_ai.ToolDefinition(name="refund")])
    calls = [("refund", {"cents": 500}), ("refund", {"cents": 5})]
    kinds = [str, pydantic_ai.DeferredToolRequests]
    output = pydantic(guard, calls, toolsets=[outside], output_type=kinds)
    assert [deferred.args for deferred in output.calls] == [{"cents": 5}]


def test_acheck_leaves_the_loop_free() -> None:
    async def count_ticks() -> int:
        ticks: list[object] = []
        started = asyncio.Event()
        loop = asyncio.get_running_loop()

        def exists(_: str) -> bool:
            loop.call_soon_threadsafe(started.set)
            for _tries in range(500):
                time.sleep(0 if ticks else 0.01)
            return bool(ticks)

        with Guard(CAPPED.with_name("shop"), catalogs={"orders": exists}) as guard:
            check = asyncio.ensure_future(guard.acheck([call("get_order")]))
            await started.wait()
            ticks.append(1)
            return len([verdict for verdict in await check if verdict.valid])

    assert asyncio.run(count_ticks()) == 1


def test_a_guard_reloads_its_suite_and_writes_a_log(tmp_path: Path) -> None:
    suite = Path(shutil.copytree(CAPPED, tmp_path / "capped")) / "suite.yaml"
    log, text = tmp_path / "log.jsonl", suite.read_text()
    with Guard(suite, log=log) as guard, guard.conversation() as talk:
        assert not talk.add(call("close_order"))[0]
        suite.write_text(text.replace("after: get_order", "not_after: get_order"))
        assert talk.add([result("Error: no"), call("close_order")])[0]
        suite.write_text("tools: [")
        assert talk.add([result(), call("close_order")])[0]
    command = [binary(), "check", "--format=json", f"--suite={CAPPED}", str(log)]
    conversation = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    assert [one["bucket"] for one in conversation["calls"]] == ["semantic_violation"] * 3
