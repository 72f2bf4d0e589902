"""An MCP server with a tool for each content type. With `http` it prints its URL."""

import socket
import sys
from pathlib import Path

import uvicorn
from mcp.server.mcpserver import Audio, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import (
    BlobResourceContents,
    EmbeddedResource,
    ResourceLink,
    TextResourceContents,
)
from pydantic import BaseModel

server = MCPServer("notes", log_level="ERROR")


class Size(BaseModel):
    letters: int


def note() -> str:
    return Path("note.txt").read_text()


@server.tool()
def get_text() -> str:
    return note()


@server.tool()
def get_data() -> Size:
    return Size(letters=len(note()))


@server.tool()
def get_image() -> Image:
    return Image(data=note().encode() * 1000, format="png")


@server.tool()
def get_audio() -> Audio:
    return Audio(data=note().encode(), format="wav")


@server.tool()
def get_resource() -> EmbeddedResource:
    return EmbeddedResource(resource=TextResourceContents(uri="note://1", text=note()))


@server.tool()
def get_blob() -> EmbeddedResource:
    return EmbeddedResource(resource=BlobResourceContents(uri="note://1", blob=note() * 4))


@server.tool()
def get_link() -> ResourceLink:
    return ResourceLink(uri=f"note://{note()}", name="note")


@server.tool()
def get_error() -> str:
    raise ToolError(f"{note()} is locked")


if sys.argv[1:] == ["http"]:
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
else:
    server.run()
