"""The guard for pydantic-ai: `Agent(..., capabilities=[GuardCapability(guard)])`."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeVar

from pydantic_ai import RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ModelRetry, ToolFailed
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.output import OutputContext
from pydantic_ai.tools import ToolDefinition

from ._adapter import Adapter, offer
from ._guard import Guard
from ._thread import Pending, Recent, Shown, Thread

T = TypeVar("T")


@dataclass
class GuardCapability(AbstractCapability[Any]):
    """Refuses the calls that break the contract or, with observe, only logs them."""

    guard: Guard
    _: KW_ONLY
    observe: bool = False
    _threads: Recent[Thread] = field(default_factory=Recent, init=False, repr=False, compare=False)

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._thread(ctx).see(Shown(list(ctx.messages)))
        return request_context

    async def after_tool_validate(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
    ) -> dict[str, Any]:
        """Judges a call that is to run outside the agent, and so passes no later hook."""
        if tool_def.kind == "external" and (refusal := await self._refusal(ctx, call, tool_def)):
            raise ToolFailed(refusal)
        return args

    async def before_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
    ) -> dict[str, Any]:
        if refusal := await self._refusal(ctx, call, tool_def):
            raise ToolFailed(refusal)  # unlike ModelRetry, it does not use up the tool's retries
        return args

    async def before_output_process(
        self, ctx: RunContext[Any], *, output_context: OutputContext, output: T
    ) -> T:
        """Judges the call of an output tool."""
        call, tool = output_context.tool_call, output_context.tool_def
        is_due = output_context.has_function or not ctx.partial_output
        if call and tool and is_due and (refusal := await self._refusal(ctx, call, tool)):
            raise ModelRetry(refusal)
        return output

    def _thread(self, ctx: RunContext[Any]) -> Thread:
        key = f"pydantic-ai {ctx.conversation_id or ctx.run_id}"
        return self._threads.keep(key, Thread(self.guard, key))

    async def _refusal(self, ctx: RunContext[Any], call: ToolCallPart, tool: ToolDefinition) -> str:
        thread, shown = self._thread(ctx), Shown(list(ctx.messages))
        thread.see(shown)
        definitions = {**ctx.tools, tool.name: tool}.values()
        thread.tools = [offer(each.name, each.parameters_json_schema) for each in definitions]
        pending = Pending(call.tool_call_id, call.tool_name, call.args, ctx.tool_call_approved)
        return await Adapter(self.guard, self.observe).arefusal(thread, shown, pending)
