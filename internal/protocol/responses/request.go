package responses

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Message(role, text string) *value.Value {
	if role != "assistant" {
		return wire.RoleMessage(role, text)
	}
	// Compatible servers take an assistant's message only in the form in which they send it.
	return value.NewObject(
		"type", "message",
		"role", role,
		"content", value.NewArray(value.NewObject("type", "output_text", "text", text)),
	)
}

func (Codec) Envelope(s wire.Setup) *value.Value {
	tools := s.ToolList(func(tool conversation.Tool) *value.Value {
		// Where strict is left out, the server assumes it, and optional parameters come back filled.
		return value.NewObject("type", "function", "name", tool.Name, "description", value.UnlessZero(tool.Description),
			"parameters", openai.Strict.SchemaFor(tool, s.Style), "strict", s.Style == wire.StrictTools)
	})
	request := value.NewObject("model", s.Model, "instructions", value.UnlessZero(s.System), "input", value.NewArray(),
		"tools", tools, "stream", value.UnlessZero(s.Stream), "store", false)
	// These do not reason, and have refused it.
	if !strings.HasPrefix(s.Model, "gpt-3") && !strings.HasPrefix(s.Model, "gpt-4") {
		request = request.With("include", value.NewArray(value.NewString("reasoning.encrypted_content")))
	}
	if format := openai.Format(s); format != nil {
		request = wire.SetPath(request, "text.format", format.With("type", value.NewString("json_schema")))
	}
	return wire.Layout{
		Places: map[string]string{
			"temperature": "temperature",
			"top_p":       "top_p",
			"max_tokens":  "max_output_tokens",
			"tool_choice": "tool_choice",
		},
		ToolChoice: func(choice string) *value.Value {
			if wire.IsChoiceMode(choice) {
				return value.NewString(choice)
			}
			return value.NewObject("type", "function", "name", choice)
		},
	}.Apply(request, s)
}

func (c Codec) Continue(r wire.Reply, outcomes []wire.Outcome) []*value.Value {
	// The server has stored nothing, so it refuses reasoning that is only an id, and then the ids
	// of the items that followed from it.
	isStub := func(item value.Value) bool {
		return item.Get("type").Str() == "reasoning" && item.Get("encrypted_content").Str() == "" &&
			len(item.Get("content").Items()) == 0
	}
	keepIDs := !slices.ContainsFunc(r.Turn, isStub)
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
	write := func(e *wire.Echo) *value.Value {
		item := value.NewObject("type", "function_call", "call_id", e.ID, "name", e.Tool, "arguments", e.ArgumentText(),
			"namespace", wire.Member(e.Call.Source, "namespace"))
		if isCustomCall(e.Call.Source) {
			item = value.NewObject(
				"type", "custom_tool_call",
				"call_id", e.ID,
				"name", e.Tool,
				"namespace", wire.Member(e.Call.Source, "namespace"),
				"input", e.Arguments.Get("input").Str(),
			)
		}
		if keepIDs && e.ID == e.Call.ID {
			item = item.With("id", wire.Member(e.Call.Source, "id"))
		}
		return item
	}
	return wire.ContinueNative(c, r, outcomes, func(echoes []wire.Echo) []*value.Value {
		items := wire.EchoTurn(r, echoes, c.Message("assistant", r.Text), write, keep)
		for items[len(items)-1].Get("type").Str() == "reasoning" {
			items = items[:len(items)-1] // reasoning is refused without the item that it led to
		}
		for _, e := range echoes {
			kind := "function_call_output"
			if isCustomCall(e.Call.Source) {
				kind = "custom_tool_call_output"
			}
			items = append(items, value.NewObject("type", kind, "call_id", e.ID, "output", e.Text))
		}
		return items
	})
}

func (Codec) Instructions(request *value.Value) string { return request.Get("instructions").Str() }

func (Codec) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		item := &items[i]
		switch id, kind := item.Get("call_id").Str(), item.Get("type").Str(); {
		case isCallItem(item):
			call := wire.NativeCall(id, item.Get("name").Str(), wire.ArgumentsIn(item, "arguments"))
			if isCustomCall(item) {
				call = openai.FreeFormCall(id, call.Tool, item.Get("input").Str())
			}
			call.Namespace = item.Get("namespace").Str()
			events = wire.AppendCall(events, call)
		case isBuiltInCall(item):
			events = wire.AppendCall(events, builtInCall(item))
		case isBuiltInOutput(item):
			events = append(events, builtInResult(item))
		case kind == "function_call_output" || kind == "custom_tool_call_output":
			events = append(events, wire.ToolResult(id, "", wire.ResultText(item, "output"), false))
		case item.Get("role") != nil || item.Is(value.String):
			events = append(events, wire.Said(item.Get("role").Str(), item.Str()+wire.TextOf(item, "content"), nil))
		}
	}
	return events
}

func (Codec) Illustrated(parts []conversation.Part) (*value.Value, error) {
	return value.NewObject(
		"role", "user",
		"content", wire.EachPart(parts, wire.TypedText("input_text"), func(part conversation.Part) *value.Value {
			return value.NewObject(
				"type", "input_image",
				"image_url", part.Image,
				"detail", cmp.Or(part.Detail, "auto"),
			)
		}),
	), nil
}

func (Codec) Links(item *value.Value) []wire.Link {
	switch kind := item.Get("type").Str(); {
	case item.Get("call_id") != nil:
		return []wire.Link{wire.LinkIn(item, "call_id", !strings.HasSuffix(kind, "_call"))}
	case kind == "function_call":
		return []wire.Link{wire.LinkIn(item, "id", false)}
	}
	return nil
}

func (Codec) Format(request *value.Value) *wire.Format {
	return wire.StatedFormat(request.Get("text").Get("format"))
}

func (Codec) WithOutcome(result *value.Value, o wire.Outcome) *value.Value {
	return result.With("output", value.NewString(o.Text))
}
