"""The guard for the OpenAI Agents SDK: `guard_agent(agent, guard)`."""

import copy
import weakref
from typing import Any, NamedTuple, TypeVar

from agents import (
    Agent,
    AgentHooks,
    FunctionTool,
    ModelResponse,
    RunContextWrapper,
    Tool,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    TResponseInputItem,
)
from agents.tool_context import ToolContext

from ._adapter import Adapter, Pending, offer
from ._guard import Guard
from ._process import GuardError

AgentT = TypeVar("AgentT", bound=Agent[Any])


def guard_agent(agent: AgentT, guard: Guard, *, observe: bool = False) -> AgentT:
    """Has an agent refuse the calls that break the contract or, with observe, only log them.

    It changes the agent, and those that its handoffs list as agents, and returns it.
    """
    if isinstance(agent.hooks, _Hooks) and agent.hooks.adapter == Adapter(guard, observe):
        return agent
    hooks = agent.hooks = _Hooks(Adapter(guard, observe), agent.hooks or AgentHooks())
    # Other agents may share the tools and the servers.
    agent.tools = [copy.copy(t) if isinstance(t, FunctionTool) else t for t in agent.tools]
    for tool in agent.tools:
        if isinstance(tool, FunctionTool):
            tool.tool_input_guardrails = [*(tool.tool_input_guardrails or []), hooks.for_tools]
    for server in agent.mcp_servers:
        if _FOR_SERVERS not in (guardrails := server.tool_input_guardrails or []):
            server.tool_input_guardrails = [*guardrails, _FOR_SERVERS]
    for other in agent.handoffs:
        if isinstance(other, Agent):
            guard_agent(other, guard, observe=observe)
    return agent


async def _check_for_agent(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
    """Applies whichever guards the calling agent has."""
    hooks, output = data.agent.hooks, ToolGuardrailFunctionOutput.allow()
    while isinstance(hooks, _Hooks) and output.behavior["type"] == "allow":
        output = await hooks.check(data)
        hooks = hooks.inner
    return output


_FOR_SERVERS: ToolInputGuardrail[Any] = ToolInputGuardrail(_check_for_agent, "callpact")


class _Seen(NamedTuple):
    marks: object
    history: list[object]


def _ids(items: list[TResponseInputItem], kind: str) -> set[object]:
    return {item.get("call_id") for item in items if item.get("type") == kind}


class _Hooks(AgentHooks[Any]):
    """Keeps the history that a guardrail is not given, and passes all on to the agent's hooks."""

    def __init__(self, adapter: Adapter, inner: AgentHooks[Any]) -> None:
        self.adapter, self.inner = adapter, inner
        self.on_start, self.on_end = inner.on_start, inner.on_end  # type: ignore[method-assign]
        self.on_handoff = inner.on_handoff  # type: ignore[method-assign]
        self.on_tool_end = inner.on_tool_end  # type: ignore[method-assign]
        self.for_tools: ToolInputGuardrail[Any] = ToolInputGuardrail(self.check, "callpact")
        self.runs: weakref.WeakKeyDictionary[RunContextWrapper[Any], list[object]]
        self.runs = weakref.WeakKeyDictionary()
        # By the identity of a call in a reply, and for as long as that lives.
        self.calls: dict[int, _Seen] = {}

    async def on_llm_start(
        self,
        context: RunContextWrapper[Any],
        agent: Agent[Any],
        system_prompt: str | None,
        input_items: list[TResponseInputItem],
    ) -> None:
        earlier: list[object] = [{"role": "system", "content": system_prompt or ""}]
        # Where the server keeps the conversation, a request holds only what is new.
        if _ids(input_items, "function_call_output") - _ids(input_items, "function_call"):
            earlier = self.runs.get(context, earlier)
        self.runs[context] = [*earlier, *input_items]
        await self.inner.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(
        self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse
    ) -> None:
        history = self.runs[context] = [*self.runs[context], *response.to_input_items()]
        for item in response.output:
            if item.type == "function_call":
                self.calls[id(item)] = _Seen((item.call_id, item.name, context.turn_input), history)
                weakref.finalize(item, self.calls.pop, id(item), None)
        await self.inner.on_llm_end(context, agent, response)

    def history_of(self, context: ToolContext[Any]) -> list[object]:
        if seen := self.calls.get(id(context.tool_call)):
            return seen.history
        # A run that paused for approval goes on with a copy of the call.
        marks = context.tool_call_id, context.tool_name, context.turn_input
        alike = [seen.history for seen in self.calls.copy().values() if seen.marks == marks]
        return alike[0] if len(alike) == 1 else []

    async def on_tool_start(
        self, context: RunContextWrapper[Any], agent: Agent[Any], tool: Tool
    ) -> None:
        if isinstance(tool, FunctionTool) and not any(
            guardrail is self.for_tools or guardrail is _FOR_SERVERS
            for guardrail in tool.tool_input_guardrails or []
        ):
            with self.adapter.checking(Pending("", tool.name, None)):
                raise GuardError(f"{tool.name} was added after guard_agent; add it before")
        await self.inner.on_tool_start(context, agent, tool)

    async def check(self, data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        context = data.context
        call = Pending(context.tool_call_id, context.tool_name, context.tool_arguments)
        tools = [
            offer(tool.name, tool.params_json_schema, tool.strict_json_schema)
            for tool in data.agent.tools
            if isinstance(tool, FunctionTool)
        ]
        with self.adapter.checking(call):
            history = self.history_of(context)
            if not history and (rules := self.adapter.guard._running().needs["history"]):
                raise GuardError(
                    f"{', '.join(rules)} cannot be applied to {call.name}, since this process has "
                    "not seen what led to it; resume a run in the process where it paused"
                )
            if refusal := await self.adapter.arefusal(history, tools, call):
                return ToolGuardrailFunctionOutput.reject_content(refusal)
        return ToolGuardrailFunctionOutput.allow()
