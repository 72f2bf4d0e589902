"""The guard for LangChain: `create_agent(..., middleware=[GuardMiddleware(guard)])`."""

import threading
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.agents.middleware.types import ToolCallRequest
from langchain_core.messages import AIMessage, SystemMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.types import Command

from ._adapter import Adapter, Pending
from ._guard import Guard

_Result = ToolMessage | Command[Any]
_REPLIES_KEPT = 4096


class GuardMiddleware(AgentMiddleware[Any, Any, Any]):
    """Refuses the calls that break the contract or, with observe, only logs them.

    List it last, so that it sees prompts and calls as other middleware has left them.
    """

    def __init__(self, guard: Guard, *, observe: bool = False) -> None:
        super().__init__()
        self._adapter = Adapter(guard, observe)
        # The state lacks the system prompt, so that of each reply is kept by the reply's id.
        self._prompts: OrderedDict[str | None, SystemMessage] = OrderedDict()
        self._lock = threading.Lock()

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return self._keep_prompt(request, handler(request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return self._keep_prompt(request, await handler(request))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]
    ) -> _Result:
        refusal = self._adapter.refusal(*self._question(request))
        return _refused(request, refusal) if refusal else handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        refusal = await self._adapter.arefusal(*self._question(request))
        return _refused(request, refusal) if refusal else await handler(request)

    def _keep_prompt(
        self, request: ModelRequest[Any], response: ModelResponse[Any]
    ) -> ModelResponse[Any]:
        for reply in response.result:
            if request.system_message and reply.id and getattr(reply, "tool_calls", None):
                with self._lock:
                    self._prompts[reply.id] = request.system_message
                    if len(self._prompts) > _REPLIES_KEPT:
                        self._prompts.popitem(last=False)
        return response

    def _question(self, request: ToolCallRequest) -> tuple[list[object], list[object], Pending]:
        call, messages = request.tool_call, request.state["messages"]
        reply = next((m for m in reversed(messages) if isinstance(m, AIMessage)), None)
        if reply and (prompt := self._prompts.get(reply.id)):
            messages = [prompt, *messages]
        tools: list[object] = [convert_to_openai_tool(request.tool)] if request.tool else []
        return messages, tools, Pending(call["id"] or "", call["name"], call["args"])


def _refused(request: ToolCallRequest, refusal: str) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(refusal, tool_call_id=call["id"], name=call["name"], status="error")
