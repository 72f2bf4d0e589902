"""One tool call and its answer, through Bedrock's Converse."""

import json
from collections.abc import Iterable
from typing import Any

import boto3  # type: ignore[import-untyped]
from harness import DESCRIPTION, MODEL, SCHEMA, SYSTEM, TOOL, get_weather, run


def gathered(stream: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    blocks: dict[int, dict[str, Any]] = {}
    for event in stream:
        if start := event.get("contentBlockStart"):
            blocks[start["contentBlockIndex"]] = {"toolUse": start["start"]["toolUse"]}
        if piece := event.get("contentBlockDelta"):
            block = blocks.setdefault(piece["contentBlockIndex"], {"text": ""})
            if use := block.get("toolUse"):
                use["input"] = use.get("input", "") + piece["delta"]["toolUse"]["input"]
            else:
                block["text"] += piece["delta"]["text"]
    for block in blocks.values():
        if use := block.get("toolUse"):
            use["input"] = json.loads(use["input"])
    return list(blocks.values())


def converse(prompt: str, streamed: bool) -> str:
    client = boto3.client("bedrock-runtime")
    spec = {"name": TOOL, "description": DESCRIPTION, "inputSchema": {"json": SCHEMA}}
    messages = [{"role": "user", "content": [{"text": prompt}]}]
    request = {
        "modelId": MODEL,
        "system": [{"text": SYSTEM}],
        "messages": messages,
        "toolConfig": {"tools": [{"toolSpec": spec}]},
    }

    def ask() -> list[dict[str, Any]]:
        if streamed:
            return gathered(client.converse_stream(**request)["stream"])
        return list(client.converse(**request)["output"]["message"]["content"])

    blocks = ask()
    for use in [block["toolUse"] for block in blocks if "toolUse" in block]:
        content = [{"json": get_weather(**use["input"])}]
        results: Any = [{"toolResult": {"toolUseId": use["toolUseId"], "content": content}}]
        messages += [{"role": "assistant", "content": blocks}, {"role": "user", "content": results}]
        blocks = ask()
    return "".join(block.get("text", "") for block in blocks)


run("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", converse)
