"""Plays Bedrock and Vertex AI on loopback, and shares no code with callpact.

It prints its address. Its model calls for the city in argv until that call is refused.
"""

import base64
import json
import re
import struct
import sys
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from botocore.auth import SigV4Auth  # type: ignore[import-untyped]
from botocore.awsrequest import AWSRequest  # type: ignore[import-untyped]
from botocore.credentials import Credentials  # type: ignore[import-untyped]

Json = dict[str, Any]
SECRET, SESSION, KEY, TOKEN = "made-up-secret", "made-up-session", "made-up-key", "made-up-token"
ANSWER = "It is 11 °C in Tromsø."
BINARY = "application/vnd.amazon.eventstream"


def frame(name: str, payload: Json) -> bytes:
    fields = {":message-type": "event", ":event-type": name, ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(text)) + text.encode()
        for key, text in fields.items()
    )
    body = json.dumps({**payload, "p": "abc"}).encode()
    prelude = struct.pack(">II", len(headers) + len(body) + 16, len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + body
    return message + struct.pack(">I", zlib.crc32(message))


def sent_events(events: list[Json]) -> bytes:
    return "".join(
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in events
    ).encode()


def converse(text: str, call: Json | None) -> tuple[Json, bytes]:
    use = {"toolUseId": "tooluse_1", "name": "get_weather"}
    blocks: list[Json] = [{"text": text}]
    events: list[tuple[str, Json]] = [
        ("messageStart", {"role": "assistant"}),
        ("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"text": text}}),
        ("contentBlockStop", {"contentBlockIndex": 0}),
    ]
    if call:
        blocks.append({"toolUse": {**use, "input": call}})
        events.append(("contentBlockStart", {"contentBlockIndex": 1, "start": {"toolUse": use}}))
        for piece in json.dumps(call).partition(":"):
            delta = {"toolUse": {"input": piece}}
            events.append(("contentBlockDelta", {"contentBlockIndex": 1, "delta": delta}))
        events.append(("contentBlockStop", {"contentBlockIndex": 1}))
    stop = {"stopReason": "tool_use" if call else "end_turn"}
    usage = {"inputTokens": 9, "outputTokens": 4, "totalTokens": 13}
    counts = {"usage": usage, "metrics": {"latencyMs": 1}}
    events += [("messageStop", stop), ("metadata", counts)]
    plain = {"output": {"message": {"role": "assistant", "content": blocks}}, **stop, **counts}
    return plain, b"".join(frame(*event) for event in events)


def messages(text: str, call: Json | None) -> tuple[Json, list[Json]]:
    usage = {"input_tokens": 9, "output_tokens": 4}
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    use = {"type": "tool_use", "id": "toolu_1", "name": "get_weather"}
    blocks: list[Json] = [{"type": "text", "text": text}]
    parts: list[tuple[Json, Json]] = [
        ({"type": "text", "text": ""}, {"type": "text_delta", "text": text})
    ]
    if call:
        blocks.append({**use, "input": call})
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call)}
        parts.append(({**use, "input": {}}, delta))
    events: list[Json] = [{"type": "message_start", "message": {**head, "content": []}}]
    for index, (start, delta) in enumerate(parts):
        events += [
            {"type": "content_block_start", "index": index, "content_block": start},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    events += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    return {**head, "content": blocks, **stop}, events


def gemini(text: str, call: Json | None) -> Json:
    parts: list[Json] = [{"text": text}]
    if call:
        parts.append({"functionCall": {"name": "get_weather", "args": call}})
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


class Cloud(BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass

    def reply(self, body: Json | bytes, kind: str = "application/json", status: int = 200) -> None:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def is_signed(self, body: bytes) -> bool:
        found = re.search(
            r"/eu-west-1/bedrock/aws4_request, ?SignedHeaders=(\S+), ?Signature=(\w+)",
            self.headers["Authorization"],
        )
        if not found or self.headers["X-Amz-Security-Token"] != SESSION:
            return False
        names = {name: name.replace(":authority", "host") for name in found[1].split(";")}
        signed = {name: self.headers[sent] for name, sent in names.items()}
        request = AWSRequest("POST", f"http://{self.headers['Host']}{self.path}", signed, body)
        request.context["timestamp"] = self.headers["X-Amz-Date"]
        signer = SigV4Auth(Credentials("made-up-id", SECRET), "bedrock", "eu-west-1")
        signer.headers_to_sign = lambda request: request.headers
        text = signer.string_to_sign(request, signer.canonical_request(request))
        return bool(signer.signature(text, request) == found[2])

    def fault(self, body: bytes) -> str:
        is_bedrock = self.path.startswith("/model/")
        has_key = self.headers["Authorization"] == "Bearer " + (KEY if is_bedrock else TOKEN)
        if not has_key and not (is_bedrock and self.is_signed(body)):
            return "the credentials are refused"
        if not is_bedrock and "/projects/made-up-project/locations/europe-west4/" not in self.path:
            return "the project or the location is wrong"
        request = json.loads(body)
        if "model" in request or (is_bedrock and "stream" in request):
            return "the body has what belongs in the path"
        is_claudes = "/invoke" in self.path or "awPredict" in self.path
        return "" if is_claudes == ("anthropic_version" in request) else "the version is wrong"

    def do_GET(self) -> None:
        self.reply({"access_token": TOKEN, "token_type": "Bearer", "expires_in": 3600})

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/token":
            return self.do_GET()
        if fault := self.fault(body):
            return self.reply({"message": fault}, status=403)
        city = "Tromsø" if b"was not run" in body else sys.argv[1]
        text, call = (ANSWER, None) if b"celsius" in body else ("Let me look.", {"city": city})
        message, events = messages(text, call)
        chunks = [{"bytes": base64.b64encode(json.dumps(e).encode()).decode()} for e in events]
        replies: dict[str, tuple[Json | bytes, str]] = {
            "converse": (converse(text, call)[0], "application/json"),
            "converse-stream": (converse(text, call)[1], BINARY),
            "invoke": (message, "application/json"),
            "invoke-with-response-stream": (b"".join(frame("chunk", c) for c in chunks), BINARY),
            "rawPredict": (message, "application/json"),
            "streamRawPredict": (sent_events(events), "text/event-stream"),
            "generateContent": (gemini(text, call), "application/json"),
            "streamGenerateContent?alt=sse": (
                sent_events([gemini(text, call)]),
                "text/event-stream",
            ),
        }
        return self.reply(*replies[re.split("[/:]", self.path)[-1]])


server = ThreadingHTTPServer(("127.0.0.1", 0), Cloud)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
