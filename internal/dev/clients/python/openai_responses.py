"""One tool call and its answer, through OpenAI's Responses."""

import json
from typing import cast

from harness import DESCRIPTION, MODEL, SCHEMA, SYSTEM, TOOL, get_weather, run
from openai import OpenAI
from openai.types.responses import FunctionToolParam, Response, ResponseInputParam


def converse(prompt: str, streamed: bool) -> str:
    client = OpenAI()
    tool: FunctionToolParam = {
        "type": "function",
        "name": TOOL,
        "description": DESCRIPTION,
        "parameters": SCHEMA,
        "strict": False,
    }
    items: ResponseInputParam = [{"role": "user", "content": prompt}]

    def ask() -> Response:
        if streamed:
            with client.responses.stream(
                model=MODEL, instructions=SYSTEM, input=items, tools=[tool]
            ) as stream:
                return stream.get_final_response()
        return client.responses.create(model=MODEL, instructions=SYSTEM, input=items, tools=[tool])

    output = ask().output
    items.extend(cast(ResponseInputParam, output))
    for call in output:
        if call.type == "function_call":
            result = json.dumps(get_weather(**json.loads(call.arguments)))
            items.append(
                {"type": "function_call_output", "call_id": call.call_id, "output": result}
            )
    return ask().output_text


run("OPENAI_BASE_URL", converse)
