"""One tool call and its answer, through Gemini's generateContent."""

from google.genai import Client, types
from harness import DESCRIPTION, MODEL, SCHEMA, SYSTEM, TOOL, get_weather, run


def converse(prompt: str, streamed: bool) -> str:
    client = Client()
    # `parameters` makes the SDK send Gemini's own dialect of schema, with types in capitals.
    declaration = types.FunctionDeclaration(
        name=TOOL, description=DESCRIPTION, parameters=types.Schema.model_validate(SCHEMA)
    )
    config = types.GenerateContentConfig(
        system_instruction=SYSTEM, tools=[types.Tool(function_declarations=[declaration])]
    )
    chat = client.chats.create(model=MODEL, config=config)

    def ask(message: types.Part) -> list[types.Part]:
        chunks = chat.send_message_stream(message) if streamed else [chat.send_message(message)]
        return [part for chunk in chunks for part in chunk.parts or []]

    parts = ask(types.Part(text=prompt))
    for call in [part.function_call for part in parts if part.function_call]:
        weather = get_weather(**call.args or {})
        parts = ask(types.Part.from_function_response(name=TOOL, response=weather))
    return "".join(part.text or "" for part in parts)


run("GOOGLE_GEMINI_BASE_URL", converse)
