"""The guard for LangChain: `create_agent(..., middleware=[GuardMiddleware(guard)])`."""

import inspect
import uuid
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from langchain.agents.middleware import (
    AgentMiddleware,
    AgentState,
    HumanInTheLoopMiddleware,
    ModelRequest,
    ModelResponse,
)
from langchain.agents.middleware.types import (
    ExtendedModelResponse,
    PrivateStateAttr,
    ToolCallRequest,
)
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.types import Command
from typing_extensions import NotRequired

from ._adapter import Adapter
from ._guard import Guard
from ._thread import Pending, Recent, Shown, Thread

_Result = ToolMessage | Command[Any]


class _State(AgentState[Any]):
    # The conversation's id and its count of calls, which a summary leaves alone.
    callpact: NotRequired[Annotated[dict[str, Any], PrivateStateAttr]]


class GuardMiddleware(AgentMiddleware[Any, Any, Any]):
    """Refuses the calls that break the contract or, with observe, only logs them.

    List it last, so that it sees prompts and calls as other middleware has left them.
    """

    state_schema = _State

    def __init__(self, guard: Guard, *, observe: bool = False) -> None:
        super().__init__()
        self._adapter = Adapter(guard, observe)
        self._threads: Recent[Thread] = Recent()
        # By a tool's identity, which stays its own while the tool is held here.
        self._offers: Recent[tuple[BaseTool, object]] = Recent()

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ExtendedModelResponse[Any]:
        return self._follow(request, handler(request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ExtendedModelResponse[Any]:
        return self._follow(request, await handler(request))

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

    def _thread(self, key: str) -> Thread:
        return self._threads.keep(key, Thread(self._adapter.guard, key))

    def _offer(self, tool: BaseTool) -> object:
        key = str(id(tool))
        known = self._offers.get(key) or self._offers.keep(
            key, (tool, convert_to_openai_tool(tool))
        )
        return known[1]

    def _follow(
        self, request: ModelRequest[Any], response: ModelResponse[Any]
    ) -> ExtendedModelResponse[Any]:
        state: dict[str, Any] = dict(request.state)
        known = state.get("callpact") or {"id": uuid.uuid4().hex, "calls": 0}
        thread = self._thread(known["id"])
        system = request.system_message.text if request.system_message else ""
        thread.see(Shown(list(state["messages"]), str(system)))
        thread.tools = [self._offer(tool) for tool in request.tools if isinstance(tool, BaseTool)]
        calls = known["calls"] + sum(len(getattr(m, "tool_calls", [])) for m in response.result)
        update = {"callpact": {"id": known["id"], "calls": calls}}
        return ExtendedModelResponse(response, Command(update=update))

    def _question(self, request: ToolCallRequest) -> tuple[Thread, Shown, Pending]:
        call, known = request.tool_call, request.state.get("callpact")
        thread = self._thread(known["id"]) if known else Thread(self._adapter.guard)
        thread.had_calls(known["calls"] if known else 0)
        if request.tool and self._offer(request.tool) not in thread.tools:
            thread.tools = [self._offer(request.tool), *thread.tools]
        shown = Shown(list(request.state["messages"]), thread.latest.system)
        thread.see(shown)
        return (
            thread,
            shown,
            Pending(call["id"] or "", call["name"], call["args"], _approved(request)),
        )


def _approved(request: ToolCallRequest) -> bool:
    """Says whether a person let the call get this far.

    The state keeps no word of that, but the middleware that asked them is among our callers.
    """
    frame = inspect.currentframe()
    while frame and not (
        frame.f_code.co_name.endswith("wrap_tool_call")
        and isinstance(frame.f_locals.get("self"), HumanInTheLoopMiddleware)
    ):
        frame = frame.f_back
    review = frame.f_locals["self"].interrupt_on.get(request.tool_call["name"]) if frame else None
    return bool(review and (review.get("when") is None or review["when"](request)))


def _refused(request: ToolCallRequest, refusal: str) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(refusal, tool_call_id=call["id"], name=call["name"], status="error")
