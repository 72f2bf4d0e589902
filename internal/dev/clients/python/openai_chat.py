"""One tool call and its answer, through OpenAI's Chat Completions."""

import json
from typing import cast

from harness import DESCRIPTION, MODEL, SCHEMA, SYSTEM, TOOL, get_weather, run
from openai import OpenAI
from openai.types.chat import (
    ChatCompletionFunctionToolParam,
    ChatCompletionMessage,
    ChatCompletionMessageParam,
)


def converse(prompt: str, streamed: bool) -> str:
    client = OpenAI()
    tool: ChatCompletionFunctionToolParam = {
        "type": "function",
        "function": {"name": TOOL, "description": DESCRIPTION, "parameters": SCHEMA},
    }
    messages: list[ChatCompletionMessageParam] = [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": prompt},
    ]

    def ask() -> ChatCompletionMessage:
        completions = client.chat.completions
        if streamed:
            with completions.stream(model=MODEL, messages=messages, tools=[tool]) as stream:
                return stream.get_final_completion().choices[0].message
        return completions.create(model=MODEL, messages=messages, tools=[tool]).choices[0].message

    reply = ask()
    messages.append(cast(ChatCompletionMessageParam, reply))
    for call in reply.tool_calls or []:
        if call.type == "function":
            result = json.dumps(get_weather(**json.loads(call.function.arguments)))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return ask().content or ""


run("OPENAI_BASE_URL", converse)
