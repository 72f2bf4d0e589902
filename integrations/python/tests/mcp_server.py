from mcp.server.mcpserver import MCPServer

server = MCPServer("shop")


@server.tool()
def get_order(order_id: str) -> str:
    """Reads an order."""
    return "delivered"


server.run()
