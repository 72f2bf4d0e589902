package wire

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// ollama is Ollama's own chat protocol. Its requests are read as openai-chat's are.
type ollama struct{ chat }

// ollamaContext is the num_ctx that is sent unless the user gives one. The server's own default
// depends on the machine, and may be too small for a list of tools.
const ollamaContext = 8192

func (ollama) Name() string             { return "ollama" }
func (ollama) Serves(path string) bool  { return strings.HasSuffix(path, "/api/chat") }
func (ollama) Path(string, bool) string { return "/api/chat" }

func (ollama) Envelope(s Setup) *value.Value {
	tools := s.toolList(func(tool conversation.Tool) *value.Value {
		return value.NewObject("type", "function", "function", declarationOf(tool, "parameters", objectSchema(tool)))
	})
	// Left to itself, the server streams, and cuts a long prompt short without saying so.
	request := value.NewObject("model", s.Model, "messages", s.systemItems(), "tools", tools, "format", s.replyFormat(),
		"stream", s.Stream, "truncate", false, "shift", false, "options", value.NewObject("num_ctx", ollamaContext))
	return layout{
		places:    map[string]string{"temperature": "options.temperature", "top_p": "options.top_p", "max_tokens": "options.num_predict", "seed": "options.seed"},
		container: "options",
		topLevel:  []string{"think", "keep_alive", "format", "truncate", "shift", "stream", "logprobs", "top_logprobs"},
	}.apply(request, s)
}

func (c ollama) Continue(r Reply, outcomes []Outcome) []*value.Value {
	return continueNative(c, r, outcomes, func(echoes []echo) []*value.Value {
		var calls, results []*value.Value
		for _, e := range echoes {
			var id *value.Value // older servers have none
			if e.call.ID != "" {
				id = value.NewString(e.id)
			}
			calls = append(calls, value.NewObject("id", id, "function", value.NewObject("name", e.tool, "arguments", e.arguments)))
			results = append(results, value.NewObject("role", "tool", "tool_call_id", id, "tool_name", e.tool, "content", e.Text))
		}
		message := value.NewObject("role", "assistant", "content", r.Text, "thinking", joinedMember(r.turn, "thinking"), "tool_calls", calls)
		return append([]*value.Value{message}, results...)
	})
}

func (ollama) Decode(status int, body string) Reply { return decode(status, body, readOllama) }

// readOllama reads one line or many alike: each holds whole calls, and the last is done.
func readOllama(f frames) Reply {
	var reply Reply
	var text fragments
	var last *value.Value
	for i := range f.objects {
		line := &f.objects[i]
		if message := line.Get("message"); message.Is(value.Object) {
			text.add(textOf(message, "content"))
			reply.Calls, reply.turn = append(reply.Calls, chatCalls(message)...), append(reply.turn, *message)
		}
		if done := line.Get("done"); done.True() || done == nil && !f.streamed && reply.turn != nil {
			last = line
		}
	}
	switch {
	case last == nil && reply.turn == nil:
		return foreign(ollama{}, f)
	case last == nil:
		return cutOff()
	}
	reply.Text, reply.announced = text.String(), last.Get("done_reason").Str() == "tool_calls"
	reply.end(last.Get("done_reason").Str(), conversation.Complete)
	reply.fromOllama = true
	reply.InputTokens, reply.OutputTokens = last.Get("prompt_eval_count").IntOr(0), last.Get("eval_count").IntOr(0)
	return reply
}
