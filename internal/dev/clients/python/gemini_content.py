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

    (call,) = (part.function_call for part in ask(types.Part(text=prompt)) if part.function_call)
    result = types.Part.from_function_response(name=TOOL, response=get_weather(**call.args or {}))
    return "".join(part.text or "" for part in ask(result))


run("GOOGLE_GEMINI_BASE_URL", converse)
