"""The guard for the OpenAI Agents SDK: `guard_agent(agent, guard)`."""

import copy
import inspect
import weakref
from typing import Any, TypeVar

from agents import (
    Agent,
    AgentHooks,
    ApplyPatchTool,
    ComputerTool,
    CustomTool,
    FunctionTool,
    Handoff,
    LocalShellTool,
    ModelResponse,
    RunContextWrapper,
    ShellTool,
    Tool,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    TResponseInputItem,
    handoff,
)
from agents.tool_context import ToolContext

from ._adapter import Adapter, offer
from ._agents_runs import Reply, Runs
from ._guard import Guard
from ._process import GuardError
from ._thread import Pending, Shown, Thread

AgentT = TypeVar("AgentT", bound=Agent[Any])
_runs: "weakref.WeakKeyDictionary[Guard, Runs]" = weakref.WeakKeyDictionary()


def guard_agent(agent: AgentT, guard: Guard, *, observe: bool = False) -> AgentT:
    """Has an agent refuse the calls that break the contract or, with observe, only log them.

    It changes the agent, and those that it hands off to or runs as tools, and returns it.
    """
    adapter = Adapter(guard, observe)
    if any(hooks.adapter == adapter for hooks in _hooks_of(agent)):
        return agent
    for tool in agent.tools:
        if _runs_unseen(tool):
            adapter.cannot_see(tool.name)
    hooks = _Hooks(adapter, agent.hooks or AgentHooks())
    agent.hooks = hooks
    # Other agents may share the tools and the servers.
    agent.tools = [hooks.guarded_tool(tool) for tool in agent.tools]
    agent.handoffs = [hooks.guarded_handoff(target) for target in agent.handoffs]
    for server in agent.mcp_servers:
        if _GUARDRAIL not in (guardrails := server.tool_input_guardrails or []):
            server.tool_input_guardrails = [*guardrails, _GUARDRAIL]
    return agent


def _runs_unseen(tool: Tool) -> bool:
    if isinstance(tool, ShellTool):
        return tool.executor is not None  # without one, the provider runs it
    return isinstance(tool, ApplyPatchTool | ComputerTool | LocalShellTool)


def _hooks_of(agent: object) -> "list[_Hooks]":
    found, hooks = [], getattr(agent, "hooks", None)
    while isinstance(hooks, _Hooks):
        found.append(hooks)
        hooks = hooks.inner
    return found


async def _check_for_agent(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
    """Applies whichever guards the calling agent has."""
    for hooks in _hooks_of(data.agent):
        if refusal := await hooks.refusal(data.context, data.context.tool_arguments):
            return ToolGuardrailFunctionOutput.reject_content(refusal)
    return ToolGuardrailFunctionOutput.allow()


# For a server's tools, which all its agents share.
_GUARDRAIL: ToolInputGuardrail[Any] = ToolInputGuardrail(_check_for_agent, "callpact")


class _Refused(Exception):
    """Stops a handoff, whose hook cannot return a result."""


class _Hooks(AgentHooks[Any]):
    """Keeps the history that a tool's hook is not given, and passes all on to the agent's hooks."""

    def __init__(self, adapter: Adapter, inner: AgentHooks[Any]) -> None:
        self.adapter, self.inner = adapter, inner
        self.on_start, self.on_end = inner.on_start, inner.on_end  # type: ignore[method-assign]
        self.on_handoff = inner.on_handoff  # type: ignore[method-assign]
        self.on_tool_start = inner.on_tool_start  # type: ignore[method-assign]
        self.on_tool_end = inner.on_tool_end  # type: ignore[method-assign]
        self.runs = _runs.setdefault(adapter.guard, Runs(adapter.guard))
        self.offered: list[object] = []
        # The hooks that are this guard's. A copy of a tool keeps its hook.
        self.own: list[object] = []

    def guard(self, agent: Agent[Any]) -> None:
        guard_agent(agent, self.adapter.guard, observe=self.adapter.observe)

    def guarded_tool(self, tool: Tool) -> Tool:
        if isinstance(tool, FunctionTool):
            return self.guarded_function(copy.copy(tool))
        if not isinstance(tool, CustomTool):
            return tool
        guarded = copy.copy(tool)

        async def invoke(context: ToolContext[Any], text: str) -> object:
            if refusal := await self.refusal(context, {"input": text}):
                return refusal
            result = tool.on_invoke_tool(context, text)
            return await result if inspect.isawaitable(result) else result

        guarded.on_invoke_tool = invoke
        self.own.append(invoke)
        self.offered.append(offer(tool.name, None))
        return guarded

    def guarded_function(self, tool: FunctionTool) -> FunctionTool:
        async def check(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
            if refusal := await self.refusal(data.context, data.context.tool_arguments):
                return ToolGuardrailFunctionOutput.reject_content(refusal)
            return ToolGuardrailFunctionOutput.allow()

        guardrail: ToolInputGuardrail[Any] = ToolInputGuardrail(check, "callpact")
        tool.tool_input_guardrails = [*(tool.tool_input_guardrails or []), guardrail]
        self.own.append(guardrail)
        self.offered.append(offer(tool.name, tool.params_json_schema, tool.strict_json_schema))
        if isinstance(tool._agent_instance, Agent):
            self.guard(tool._agent_instance)
        return tool

    def guarded_handoff(self, target: Agent[Any] | Handoff[Any, Any]) -> Handoff[Any, Any]:
        given = handoff(target) if isinstance(target, Agent) else target
        if given._agent_ref and isinstance(known := given._agent_ref(), Agent):
            self.guard(known)

        async def invoke(context: RunContextWrapper[Any], arguments: str) -> Agent[Any]:
            call_id, reply = self.runs.handoff_in(context, given.tool_name)
            if refusal := await self.judge(reply, Pending(call_id, given.tool_name, arguments)):
                raise _Refused(refusal)
            agent: Agent[Any] = await given.on_invoke_handoff(context, arguments)
            self.guard(agent)  # a handoff may choose its agent only now
            return agent

        async def word(context: RunContextWrapper[Any], error: Exception) -> str:
            if isinstance(error, _Refused):
                return str(error)
            if given.failure_error_function is None:
                raise error
            words = given.failure_error_function(context, error)
            return await words if inspect.isawaitable(words) else words

        guarded = copy.copy(given)
        guarded.on_invoke_handoff, guarded.failure_error_function = invoke, word
        self.own.append(invoke)
        self.offered.append(offer(given.tool_name, given.input_json_schema or None))
        return guarded

    async def on_llm_start(
        self,
        context: RunContextWrapper[Any],
        agent: Agent[Any],
        system_prompt: str | None,
        input_items: list[TResponseInputItem],
    ) -> None:
        if agent.hooks is self:  # a later guard has wrapped the hooks of the earlier ones
            self.refuse_latecomers(agent)
        self.runs.asks(context, system_prompt or "", input_items)
        await self.inner.on_llm_start(context, agent, system_prompt, input_items)

    def refuse_latecomers(self, agent: Agent[Any]) -> None:
        late = [tool.name for tool in agent.tools if not self.is_guarded(tool)]
        for target in agent.handoffs:
            if isinstance(target, Agent):
                late.append(f"the handoff to {target.name}")
            elif target.on_invoke_handoff not in self.own:
                late.append(target.tool_name)
        for server in agent.mcp_servers:
            if _GUARDRAIL not in (server.tool_input_guardrails or []):
                late.append(server.name)
        for name in late:
            with self.adapter.checking(name):
                raise GuardError(f"{name} was added after guard_agent; add it before")

    def is_guarded(self, tool: Tool) -> bool:
        if isinstance(tool, FunctionTool):
            return any(guardrail in self.own for guardrail in tool.tool_input_guardrails or [])
        if isinstance(tool, CustomTool):
            return tool.on_invoke_tool in self.own
        return self.adapter.observe or not _runs_unseen(tool)

    async def on_llm_end(
        self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse
    ) -> None:
        self.runs.answered(context, response)
        await self.inner.on_llm_end(context, agent, response)

    async def refusal(self, context: ToolContext[Any], arguments: object) -> str:
        name, call_id = context.tool_name, context.tool_call_id
        call = Pending(call_id, name, arguments, context.is_tool_approved(name, call_id) is True)
        return await self.judge(self.runs.reply_with(context), call)

    async def judge(self, reply: Reply | None, call: Pending) -> str:
        guard = self.adapter.guard
        with self.adapter.checking(call.name):
            if reply is None and (rules := guard._process.needs["history"]):
                raise GuardError(
                    f"{', '.join(rules)} cannot be applied to {call.name}, since this process has "
                    "not seen what led to it; resume a run in the process where it paused"
                )
            thread, shown = reply or (Thread(guard), Shown())
            thread.tools = self.offered
            return await self.adapter.arefusal(thread, shown, call)
        return ""
