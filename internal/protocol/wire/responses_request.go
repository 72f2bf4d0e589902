package wire

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// responses is OpenAI's Responses, used without any state on the server.
type responses struct{}

func (responses) Name() string             { return "openai-responses" }
func (responses) Path(string, bool) string { return "/responses" }
func (responses) Serves(path string) bool  { return strings.HasSuffix(path, "/responses") }
func (responses) ItemsKey() string         { return "input" }

func (responses) Message(role, text string) *value.Value {
	if role != "assistant" {
		return roleMessage(role, text)
	}
	// Compatible servers take an assistant's message only in the form in which they send it.
	return value.NewObject("type", "message", "role", role, "content", value.NewArray(value.NewObject("type", "output_text", "text", text)))
}

func (responses) Envelope(s Setup) *value.Value {
	tools := s.toolList(func(tool conversation.Tool) *value.Value {
		// Where strict is left out, the server assumes it, and optional parameters come back filled.
		return value.NewObject("type", "function", "name", tool.Name, "description", value.UnlessZero(tool.Description),
			"parameters", openAIStrict.schemaFor(tool, s.Style), "strict", s.Style == StrictTools)
	})
	request := value.NewObject("model", s.Model, "instructions", value.UnlessZero(s.System), "input", value.NewArray(),
		"tools", tools, "stream", value.UnlessZero(s.Stream), "store", false)
	if !strings.HasPrefix(s.Model, "gpt-3") && !strings.HasPrefix(s.Model, "gpt-4") { // these do not reason, and have refused it
		request = request.With("include", value.NewArray(value.NewString("reasoning.encrypted_content")))
	}
	if format := s.openAIFormat(); format != nil {
		request = setPath(request, "text.format", format.With("type", value.NewString("json_schema")))
	}
	return layout{
		places: map[string]string{"temperature": "temperature", "top_p": "top_p", "max_tokens": "max_output_tokens", "tool_choice": "tool_choice"},
		toolChoice: func(choice string) *value.Value {
			if isChoiceMode(choice) {
				return value.NewString(choice)
			}
			return value.NewObject("type", "function", "name", choice)
		},
	}.apply(request, s)
}

func (c responses) Continue(r Reply, outcomes []Outcome) []*value.Value {
	// The server has stored nothing, so it refuses reasoning that is only an id, and then the ids
	// of the items that followed from it.
	isStub := func(item value.Value) bool {
		return item.Get("type").Str() == "reasoning" && item.Get("encrypted_content").Str() == "" && len(item.Get("content").Items()) == 0
	}
	keepIDs := !slices.ContainsFunc(r.turn, isStub)
	keep := func(item *value.Value) *value.Value {
		switch {
		case isStub(*item) || isCallItem(item):
			return nil
		case item.Get("type").Str() == "reasoning":
			return item.Without("status")
		case !keepIDs:
			return item.Without("id")
		}
		return item
	}
	write := func(e *echo) *value.Value {
		item := value.NewObject("type", "function_call", "call_id", e.id, "name", e.tool, "arguments", e.argumentText(),
			"namespace", member(e.call.Source, "namespace"))
		if isCustomCall(e.call.Source) {
			item = value.NewObject("type", "custom_tool_call", "call_id", e.id, "name", e.tool, "input", e.arguments.Get("input").Str())
		}
		if keepIDs && e.id == e.call.ID {
			item = item.With("id", member(e.call.Source, "id"))
		}
		return item
	}
	return continueNative(c, r, outcomes, func(echoes []echo) []*value.Value {
		items := echoTurn(r, echoes, c.Message("assistant", r.Text), write, keep)
		for items[len(items)-1].Get("type").Str() == "reasoning" {
			items = items[:len(items)-1] // reasoning is refused without the item that it led to
		}
		for _, e := range echoes {
			kind := "function_call_output"
			if isCustomCall(e.call.Source) {
				kind = "custom_tool_call_output"
			}
			items = append(items, value.NewObject("type", kind, "call_id", e.id, "output", e.Text))
		}
		return items
	})
}

func (responses) Offered(request *value.Value) []conversation.Tool {
	tools := responsesTools(nil, request)
	for _, item := range request.Get("input").Items() {
		if item.Get("type").Str() != "mcp_list_tools" { // the server runs those itself
			tools = responsesTools(tools, &item)
		}
	}
	return tools
}

// responsesTools adds the tools of a request, of a namespace, or of an item that loads more.
func responsesTools(tools []conversation.Tool, holder *value.Value) []conversation.Tool {
	for _, entry := range listOf(holder.Get("tools")) {
		if entry.Get("tools") != nil {
			tools = responsesTools(tools, &entry)
		} else {
			tools = openAITool(tools, &entry)
		}
	}
	return tools
}

func (responses) Instructions(request *value.Value) string { return request.Get("instructions").Str() }

func (responses) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		item := &items[i]
		switch id, kind := item.Get("call_id").Str(), item.Get("type").Str(); {
		case isCallItem(item):
			// One reply's text and calls are items of their own.
			if len(events) == 0 || events[len(events)-1].Kind != conversation.Assistant {
				events = append(events, said("assistant", "", nil))
			}
			call := nativeCall(id, item.Get("name").Str(), argumentsIn(item, "arguments"))
			if isCustomCall(item) {
				call = freeFormCall(id, call.Tool, item.Get("input").Str())
			}
			events[len(events)-1].Calls = append(events[len(events)-1].Calls, call)
		case kind == "function_call_output" || kind == "custom_tool_call_output":
			events = append(events, toolResult(id, "", resultText(item, "output"), false))
		case item.Get("role") != nil || item.Is(value.String):
			events = append(events, said(item.Get("role").Str(), item.Str()+textOf(item, "content"), nil))
		}
	}
	return events
}
