"""Each adapter in its framework, against the mock model that OPENAI_BASE_URL names."""

import asyncio
import itertools
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import agents
import pydantic_ai
import pytest
from agents.mcp import MCPServerStdio
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from shop import SHOP, kill

from callpact import Guard, GuardError
from callpact.langchain import GuardMiddleware
from callpact.openai_agents import guard_agent
from callpact.pydantic_ai import GuardCapability

assert os.environ.get("OPENAI_BASE_URL", "").startswith("http://127.0.0.1:"), (
    "use make test-clients"
)
agents.set_tracing_disabled(True)

# The frameworks share their clients, whose connections belong to one loop.
LOOP = asyncio.new_event_loop()
POLICY = "The customer's card is card-7."
ran: list[str] = []
Run = Callable[[Guard, bool, str], list[str]]
"""Runs an agent on a prompt, and returns the results that the model was given."""


def get_order(order_id: str) -> str:
    """Reads an order."""
    ran.append("get_order")
    return "delivered"


def refund(order_id: str, card: str) -> str:
    """Refunds an order."""
    ran.append("refund")
    return "refunded"


def openai_agent(*, ask: bool = False) -> agents.Agent[None]:
    tools: list[agents.Tool] = [
        agents.function_tool(get_order),
        agents.function_tool(refund, needs_approval=ask),
    ]
    return agents.Agent("shop", instructions=POLICY, model="mock", tools=tools)


def outputs(run: agents.RunResult | agents.RunResultStreaming) -> list[str]:
    return [item.output for item in run.new_items if isinstance(item, agents.ToolCallOutputItem)]


def settings() -> agents.RunConfig:
    return agents.RunConfig(model_provider=agents.OpenAIProvider(api_key="unused"))


def in_openai_agents(guard: Guard, observe: bool, prompt: str) -> list[str]:
    agent = guard_agent(openai_agent(), guard, observe=observe)
    return outputs(LOOP.run_until_complete(agents.Runner.run(agent, prompt, run_config=settings())))


def in_openai_agents_streamed(guard: Guard, observe: bool, prompt: str) -> list[str]:
    async def stream() -> list[str]:
        agent = guard_agent(openai_agent(), guard, observe=observe)
        run = agents.Runner.run_streamed(agent, prompt, run_config=settings())
        async for _ in run.stream_events():
            pass
        return outputs(run)

    return LOOP.run_until_complete(stream())


def langchain_agent(guard: Guard, observe: bool) -> Any:  # noqa: ANN401
    middleware = [GuardMiddleware(guard, observe=observe)]
    model = ChatOpenAI(model="mock")
    return create_agent(model, [get_order, refund], system_prompt=POLICY, middleware=middleware)


def in_langchain(guard: Guard, observe: bool, prompt: str) -> list[str]:
    state = langchain_agent(guard, observe).invoke({"messages": prompt})
    return [message.content for message in state["messages"] if message.type == "tool"]


def in_langchain_async(guard: Guard, observe: bool, prompt: str) -> list[str]:
    state = LOOP.run_until_complete(langchain_agent(guard, observe).ainvoke({"messages": prompt}))
    return [message.content for message in state["messages"] if message.type == "tool"]


def in_pydantic_ai(guard: Guard, observe: bool, prompt: str) -> list[str]:
    agent = pydantic_ai.Agent(
        "openai-chat:mock",
        instructions=POLICY,
        tools=[get_order, refund],
        capabilities=[GuardCapability(guard, observe=observe)],
    )
    messages = LOOP.run_until_complete(agent.run(prompt)).all_messages()
    parts = [part for message in messages for part in message.parts]
    return [str(part.content) for part in parts if part.part_kind == "tool-return"]


every_framework = pytest.mark.parametrize(
    "run",
    [in_openai_agents, in_openai_agents_streamed, in_langchain, in_langchain_async, in_pydantic_ai],
)


@pytest.fixture
def guard() -> Iterator[Guard]:
    async def exists(order: str) -> bool:
        return order == "A-100"

    ran.clear()
    with Guard(SHOP, catalogs={"orders": exists}) as opened:
        yield opened


@every_framework
def test_a_refusal_goes_to_the_model_and_the_run_goes_on(run: Run, guard: Guard) -> None:
    early, lookup, first, second = run(guard, False, "Refund A-100")
    assert (ran, lookup, first) == (["get_order", "refund"], "delivered", "refunded")
    assert "looked-up: call get_order" in early and "own-card" not in early
    assert "- once:" in second


@every_framework
def test_a_refused_call_is_a_failed_call(run: Run, guard: Guard) -> None:
    lookup, payment = run(guard, False, "Refund B-999")
    assert ran == []
    assert "known-order" in lookup and "looked-up" in payment and "own-card" in payment


@every_framework
def test_an_observer_only_logs(run: Run, guard: Guard, caplog: pytest.LogCaptureFixture) -> None:
    assert run(guard, True, "Refund B-999") == ["delivered", "refunded"]
    assert [line.split(": ")[:2] for line in caplog.messages] == [
        ["would refuse get_order", "known-order"],
        ["would refuse refund", "own-card"],
    ]


@every_framework
def test_a_failed_guard_stops_the_call_unless_it_only_observes(run: Run, guard: Guard) -> None:
    kill(guard)
    with pytest.raises((GuardError, agents.UserError), match="ended without an answer"):
        run(guard, False, "Refund B-999")
    assert ran == []
    guard.check([])
    kill(guard)
    assert run(guard, True, "Refund B-999") == ["delivered", "refunded"]


def test_an_approved_call_of_openai_agents_is_still_judged(guard: Guard) -> None:
    async def approve_all() -> list[str]:
        agent = guard_agent(openai_agent(ask=True), guard)
        run = await agents.Runner.run(agent, "Refund A-100", run_config=settings())
        while run.interruptions:
            state = run.to_state()
            for interruption in run.interruptions:
                state.approve(interruption)
            run = await agents.Runner.run(agent, state, run_config=settings())
        return outputs(run)

    assert "- once:" in LOOP.run_until_complete(approve_all())[-1]
    assert ran == ["get_order", "refund"]


def test_a_tool_added_later_to_openai_agents_does_not_run_unguarded(guard: Guard) -> None:
    agent = guard_agent(openai_agent().clone(tools=[]), guard)
    agent.tools = openai_agent().tools
    with pytest.raises(GuardError, match="added after guard_agent"):
        LOOP.run_until_complete(agents.Runner.run(agent, "Refund B-999", run_config=settings()))
    assert ran == []


def test_openai_agents_keeps_the_history_that_a_server_holds(guard: Guard) -> None:
    def call(name: str) -> list[Any]:
        arguments = {"order_id": "A-100"} | ({"card": "card-7"} if name == "refund" else {})
        return [function_call(name, arguments, call_id=f"{name}-{next(serial)}")]

    serial = itertools.count()
    model = ScriptedModel(
        [call("get_order"), call("refund"), call("refund"), [assistant_message("Done")]]
    )
    agent = guard_agent(openai_agent().clone(model=model), guard)
    run = LOOP.run_until_complete(
        agents.Runner.run(agent, "Refund", auto_previous_response_id=True)
    )
    assert "- once:" in outputs(run)[-1]
    assert ran == ["get_order", "refund"]


def test_openai_agents_guards_handoffs_and_their_servers(guard: Guard) -> None:
    async def hand_off() -> list[str]:
        program = str(Path(__file__).with_name("mcp_server.py"))
        async with MCPServerStdio(
            {"command": sys.executable, "args": [program]}, client_session_timeout_seconds=120
        ) as server:
            lookups = [
                [function_call("get_order", {"order_id": order}, call_id=order)]
                for order in ("B-999", "A-100")
            ]
            model = ScriptedModel([*lookups, [assistant_message("Done")]])
            clerk = agents.Agent[None]("clerk", model=model, mcp_servers=[server])
            model = ScriptedModel([[function_call("transfer_to_clerk", {}, call_id="t")]])
            desk = guard_agent(agents.Agent[None]("desk", model=model, handoffs=[clerk]), guard)
            return outputs(await agents.Runner.run(desk, "Where is my order?"))

    refused, answered = LOOP.run_until_complete(hand_off())
    assert "known-order" in refused and "delivered" in str(answered)
