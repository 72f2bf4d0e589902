package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/callpact/callpact/internal/base/value"
)

// misbehave does what a word in an argument or a prompt asks of a test program.
func misbehave(word string) {
	switch {
	case strings.Contains(word, "crash"):
		fmt.Fprintln(os.Stderr, "the fuse blew")
		os.Exit(7)
	case strings.Contains(word, "hang"):
		child := exec.Command("sleep", "600")
		if child.Start() == nil {
			appendTo("pids.txt", fmt.Sprintln(child.Process.Pid))
		}
		fmt.Fprintln(os.Stderr, "waiting for a lock")
		time.Sleep(time.Hour)
	case strings.Contains(word, "rubbish"):
		fmt.Println("Listening on stdio...")
	case strings.Contains(word, "silent"):
		fmt.Fprintln(os.Stderr, "nothing to do")
		os.Exit(0)
	}
}

func appendTo(path, text string) {
	if file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644); err == nil {
		file.WriteString(text)
		file.Close()
	}
}

func fileText(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

// serverMain is an MCP server that answers each tool with its entry in results.json,
// in which ARGS becomes the call's arguments.
func serverMain() {
	appendTo("pids.txt", fmt.Sprintln(os.Getpid()))
	appendTo("keys.txt", os.Getenv("OPENAI_API_KEY")+"\n")
	misbehave(strings.Join(os.Args[1:], " "))
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		message := value.MustParse(lines.Text())
		params, result := message.Get("params"), ""
		switch message.Get("method").Str() {
		case "initialize":
			result = `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"test","version":"1"}}`
		case "tools/list":
			result = value.MustParse(fileText("listing.json")).JSON()
		case "tools/call":
			appendTo("calls.txt", params.Get("name").Str()+" "+params.Get("arguments").JSON()+"\n")
			misbehave(params.Get("arguments").JSON())
			results := strings.ReplaceAll(fileText("results.json"), "ARGS", params.Get("arguments").JSON())
			result = value.MustParse(results).Get(params.Get("name").Str()).JSON()
		default:
			continue
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", message.Get("id").JSON(), result)
	}
}

// agentMain is an agent with its system prompt in system.txt, whose one tool answers with weather.txt.
// It holds one conversation for each part of the prompt between " & ", all at once.
func agentMain() {
	prompt, _ := io.ReadAll(os.Stdin)
	appendTo("pids.txt", fmt.Sprintln(os.Getpid()))
	appendTo("keys.txt", os.Getenv("CALLPACT_CASE")+" "+os.Getenv("CALLPACT_PROMPT")+" "+os.Getenv("OPENAI_API_KEY")+"\n")
	misbehave(string(prompt) + fileText("mood.txt"))
	var group sync.WaitGroup
	for _, part := range strings.Split(string(prompt), " & ") {
		group.Go(func() { converse(part) })
	}
	group.Wait()
}

// runnerMain is a test runner with its plugin. Each word of tests.list is a test that gives it to the agent.
func runnerMain() {
	address, _ := url.Parse(os.Getenv("CALLPACT_TESTS"))
	connection, err := net.Dial("tcp", address.Host)
	if err != nil {
		panic(err)
	}
	in, out := json.NewDecoder(connection), json.NewEncoder(connection)
	tell := func(message map[string]any) (reply []string) {
		if out.Encode(message) != nil || in.Decode(&reply) != nil {
			os.Exit(2)
		}
		return reply
	}
	for _, entry := range tell(map[string]any{"token": address.Path[1:], "protocol": 1}) {
		name, setting, _ := strings.Cut(entry, "=")
		os.Setenv(name, setting)
	}
	const file = "tests.list"
	var ids []string
	for word := range strings.FieldsSeq(fileText(file)) {
		ids = append(ids, file+"::"+word)
	}
	root, _ := os.Getwd()
	tell(map[string]any{"do": "collected", "root": root, "files": []string{file}, "ids": ids})
	status := 0
	for _, id := range ids {
		tell(map[string]any{"do": "begin", "id": id})
		test, outcome := exec.Command("test-agent"), "passed"
		test.Stdin = strings.NewReader(strings.TrimPrefix(id, file+"::"))
		if test.Run() != nil {
			outcome, status = "failed", 1
		}
		tell(map[string]any{"do": "end", "outcome": outcome})
	}
	os.Exit(status)
}

func converse(prompt string) {
	tools := value.MustParse(`[{"type":"function","function":{"name":"get_weather","parameters":
		{"type":"object","required":["city"],"properties":{"city":{"type":"` + cmp.Or(os.Getenv("CITY_TYPE"), "string") + `"}}}}}]`)
	messages := []*value.Value{value.NewObject("role", "system", "content", fileText("system.txt")), value.NewObject("role", "user", "content", prompt)}
	for {
		message := post(value.NewObject("model", "agents-own", "messages", messages, "tools", tools)).Get("choices").At(0).Get("message")
		messages = append(messages, message)
		if len(message.Get("tool_calls").Items()) == 0 || fileText("mood.txt") == "lazy" {
			return
		}
		for _, call := range message.Get("tool_calls").Items() {
			weather := strings.ReplaceAll(fileText("weather.txt"), "PID", fmt.Sprint(os.Getpid()))
			messages = append(messages, value.NewObject("role", "tool", "tool_call_id", call.Get("id"), "content", weather))
		}
	}
}

// post retries as the official SDKs do.
func post(request *value.Value) *value.Value {
	for try := 0; ; try++ {
		response, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", strings.NewReader(request.JSON()))
		if err != nil {
			panic(err)
		}
		body, _ := io.ReadAll(response.Body)
		if response.Body.Close(); response.StatusCode == http.StatusOK {
			return value.MustParse(string(body))
		}
		if try == 2 || response.Header.Get("X-Should-Retry") == "false" || response.StatusCode < http.StatusTooManyRequests {
			fmt.Fprintln(os.Stderr, response.Status, string(body))
			os.Exit(1)
		}
	}
}
