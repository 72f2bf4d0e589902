"""One tool call and its answer, through Anthropic's Messages."""

import json

from anthropic import Anthropic, AnthropicBedrock, AnthropicVertex
from anthropic.types import Message, MessageParam, ToolParam, ToolResultBlockParam
from harness import CLOUD, DESCRIPTION, MODEL, SCHEMA, SYSTEM, TOOL, get_weather, run


def connect() -> Anthropic | AnthropicBedrock | AnthropicVertex:
    if CLOUD == "bedrock":
        return AnthropicBedrock()
    return AnthropicVertex() if CLOUD == "vertex" else Anthropic()


def converse(prompt: str, streamed: bool) -> str:
    client = connect()
    tool: ToolParam = {"name": TOOL, "description": DESCRIPTION, "input_schema": SCHEMA}
    messages: list[MessageParam] = [{"role": "user", "content": prompt}]

    def ask() -> Message:
        if streamed:
            with client.messages.stream(
                model=MODEL, max_tokens=100, system=SYSTEM, messages=messages, tools=[tool]
            ) as stream:
                return stream.get_final_message()
        return client.messages.create(
            model=MODEL, max_tokens=100, system=SYSTEM, messages=messages, tools=[tool]
        )

    blocks = ask().content
    results: list[ToolResultBlockParam] = [
        {
            "type": "tool_result",
            "tool_use_id": call.id,
            "content": json.dumps(get_weather(**call.input)),
        }
        for call in blocks
        if call.type == "tool_use"
    ]
    messages += [{"role": "assistant", "content": blocks}, {"role": "user", "content": results}]
    return "".join(block.text for block in ask().content if block.type == "text")


run(f"ANTHROPIC_{CLOUD.upper()}_BASE_URL" if CLOUD else "ANTHROPIC_BASE_URL", converse)
