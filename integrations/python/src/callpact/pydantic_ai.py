"""The guard for pydantic-ai: `Agent(..., capabilities=[GuardCapability(guard)])`."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.tools import ToolDefinition

from ._adapter import Adapter, Pending, offer
from ._guard import Guard


@dataclass
class GuardCapability(AbstractCapability[Any]):
    """Refuses the calls that break the contract or, with observe, only logs them."""

    guard: Guard
    _: KW_ONLY
    observe: bool = False

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    async def before_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
    ) -> dict[str, Any]:
        definitions = {**ctx.tools, tool_def.name: tool_def}.values()
        tools = [offer(tool.name, tool.parameters_json_schema) for tool in definitions]
        pending = Pending(call.tool_call_id, call.tool_name, call.args)
        adapter = Adapter(self.guard, self.observe)
        if refusal := await adapter.arefusal(ctx.messages, tools, pending):
            raise ToolFailed(refusal)  # unlike ModelRetry, it does not use up the tool's retries
        return args
