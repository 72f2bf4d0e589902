"""One tool call and its answer, through Ollama's own chat protocol."""

import json

from harness import DESCRIPTION, MODEL, SCHEMA, SYSTEM, TOOL, get_weather, run
from ollama import Client, Message


def converse(prompt: str, streamed: bool) -> str:
    client = Client()
    tool = {
        "type": "function",
        "function": {"name": TOOL, "description": DESCRIPTION, "parameters": SCHEMA},
    }
    messages = [Message(role="system", content=SYSTEM), Message(role="user", content=prompt)]

    def ask() -> Message:
        if not streamed:
            return client.chat(MODEL, messages, tools=[tool]).message
        pieces = [
            chunk.message for chunk in client.chat(MODEL, messages, tools=[tool], stream=True)
        ]
        return Message(
            role="assistant",
            content="".join(piece.content or "" for piece in pieces),
            tool_calls=[call for piece in pieces for call in piece.tool_calls or []],
        )

    reply = ask()
    messages.append(reply)
    for call in reply.tool_calls or []:
        result = json.dumps(get_weather(**call.function.arguments))
        messages.append(Message(role="tool", tool_name=call.function.name, content=result))
    return ask().content or ""


run("OLLAMA_HOST", converse)
