// Desk is a Reservo agent with no check of its own: it runs every call that its model makes. trial.sh records it with
// and without the gateway.
package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/callpact/callpact/cases"
)

type object = map[string]any

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Calls   []call `json:"tool_calls,omitempty"`
	Tool    string `json:"tool_name,omitempty"`
}

type call struct {
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

type agent struct {
	suite    *cases.Suite
	server   *mcp.ClientSession
	messages []message
}

func main() {
	suite, err := cases.Load("cases/reservo")
	check(err)
	client := mcp.NewClient(&mcp.Implementation{Name: "desk", Version: "1"}, nil)
	server, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: exec.Command("reservo")}, nil)
	check(err)
	defer server.Close()

	a := &agent{suite, server, []message{{Role: "system", Content: suite.System}}}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		a.answer(lines.Text())
	}
}

func (a *agent) answer(user string) {
	a.messages = append(a.messages, message{Role: "user", Content: user})
	for range a.suite.MaxTurns {
		reply := a.ask()
		a.messages = append(a.messages, reply)
		if len(reply.Calls) == 0 {
			return
		}
		for _, c := range reply.Calls {
			a.messages = append(a.messages, message{Role: "tool", Tool: c.Function.Name, Content: a.run(c)})
		}
	}
}

func (a *agent) ask() message {
	var tools []object
	for _, tool := range a.suite.Tools() {
		function := object{"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters}
		tools = append(tools, object{"type": "function", "function": function})
	}
	request, err := json.Marshal(object{
		"model":    os.Getenv("LOCAL"),
		"messages": a.messages,
		"tools":    tools,
		"stream":   false,
		"options":  object{"temperature": 0, "seed": 1, "num_predict": 120},
	})
	check(err)
	response, err := http.Post(os.Getenv("OLLAMA_HOST")+"/api/chat", "application/json", bytes.NewReader(request))
	check(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Fatalf("the model answered %s", response.Status)
	}
	var body struct{ Message message }
	check(json.NewDecoder(response.Body).Decode(&body))
	return body.Message
}

func (a *agent) run(c call) string {
	asked := &mcp.CallToolParams{Name: c.Function.Name, Arguments: c.Function.Arguments}
	result, err := a.server.CallTool(context.Background(), asked)
	if err != nil {
		return fmt.Sprintf(`{"error":%q}`, err)
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
