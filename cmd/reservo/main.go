// Reservo is the example tool server: it books meeting rooms over MCP, and keeps its bookings in memory.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/pflag"
)

func main() {
	ratesPath := pflag.String(
		"rates",
		"cases/reservo/rates.json",
		"a JSON `file` that maps each room to its hourly rate in cents",
	)
	pflag.Parse()
	if err := serve(*ratesPath); err != nil {
		fmt.Fprintln(os.Stderr, "reservo:", err)
		os.Exit(2)
	}
}

func serve(ratesPath string) error {
	text, err := os.ReadFile(ratesPath)
	if err != nil {
		return err
	}
	d := &desk{bookings: map[int]string{}}
	if err := json.Unmarshal(text, &d.rates); err != nil {
		return fmt.Errorf("%s: %w", ratesPath, err)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "reservo", Version: "1"}, nil)
	add(server, "list_rooms", "List the rooms with their hourly rates.", d.listRooms)
	add(server, "get_quote", "Get the price of a room for a member.", d.getQuote)
	add(server, "book_room", "Book a room.", d.bookRoom)
	add(server, "cancel_booking", "Cancel a booking by its id.", d.cancelBooking)
	return server.Run(context.Background(), &mcp.StdioTransport{})
}

// add serves a tool whose result is JSON text. The SDK derives the input schema from In.
func add[In any](server *mcp.Server, name, description string, handle func(In) (any, *refusal)) {
	mcp.AddTool(
		server,
		&mcp.Tool{Name: name, Description: description},
		func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			payload, refused := handle(in)
			if refused != nil {
				payload = refused
			}
			text, err := json.Marshal(payload)
			return &mcp.CallToolResult{
				Content: []mcp.Content{&mcp.TextContent{Text: string(text)}},
				IsError: refused != nil,
			}, nil, err
		},
	)
}
