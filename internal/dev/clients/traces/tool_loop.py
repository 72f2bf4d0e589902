"""Runs a tool loop under a real instrumentation, and writes its trace in each exporter's form.

Usage: tool_loop.py INSTRUMENTATION plain|streamed BASE_URL FOLDER
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToJson  # type: ignore[import-untyped]
from openai import OpenAI
from openai.types.chat import ChatCompletion
from opentelemetry.exporter.otlp.proto.common.log_encoder import encode_logs
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import InMemoryLogRecordExporter, SimpleLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS: Any = [{"type": "function", "function": {"name": "get_weather", "parameters": CITY}}]
CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"


def instrument(name: str, traces: TracerProvider, logs: LoggerProvider) -> None:
    instrumentor: Any
    if name == "openinference":
        import openinference.instrumentation.openai as instrumentation

        instrumentor = instrumentation.OpenAIInstrumentor
    else:
        os.environ[CAPTURE] = "true"
        if name == "genai":
            os.environ["OTEL_SEMCONV_STABILITY_OPT_IN"] = "gen_ai_latest_experimental"
            os.environ[CAPTURE] = "span_only"
        from opentelemetry.instrumentation import openai_v2

        instrumentor = openai_v2.OpenAIInstrumentor
    instrumentor().instrument(tracer_provider=traces, logger_provider=logs)


def ask(client: OpenAI, messages: list[Any], streamed: bool) -> ChatCompletion:
    if not streamed:
        return client.chat.completions.create(model="m", messages=messages, tools=TOOLS)
    with client.chat.completions.stream(model="m", messages=messages, tools=TOOLS) as stream:
        return stream.get_final_completion()


def converse(client: OpenAI, streamed: bool) -> None:
    """No span is around the loop, so each request starts a trace of its own."""
    messages: list[Any] = [{"role": "user", "content": "Weather in the north?"}]
    degrees = 0
    while calls := ask(client, messages, streamed).choices[0].message.tool_calls:
        fields: Any = {"id": True, "type": True, "function": {"name", "arguments"}}
        made = [call.model_dump(include=fields) for call in calls]
        messages.append({"role": "assistant", "tool_calls": made})
        for call in calls:
            degrees += 1
            result = json.dumps({"celsius": degrees})
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def main(name: str, delivery: str, base_url: str, folder: str) -> None:
    spans, traces = InMemorySpanExporter(), TracerProvider()
    records, logs = InMemoryLogRecordExporter(), LoggerProvider()
    traces.add_span_processor(SimpleSpanProcessor(spans))
    logs.add_log_record_processor(SimpleLogRecordProcessor(records))
    instrument(name, traces, logs)
    converse(OpenAI(base_url=base_url, api_key="unused"), delivery == "streamed")

    finished, logged = spans.get_finished_spans(), records.get_finished_logs()
    otlp = [encode_spans(finished), *([encode_logs(logged)] if logged else [])]
    Path(folder, "otlp.jsonl").write_text("\n".join(MessageToJson(m, indent=None) for m in otlp))
    printed = [span.to_json() for span in finished] + [record.to_json() for record in logged]
    Path(folder, "console.json").write_text("\n".join(printed))


if __name__ == "__main__":
    main(*sys.argv[1:])
