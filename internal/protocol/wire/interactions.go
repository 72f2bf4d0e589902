package wire

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// interactions is Gemini's Interactions API, in which a conversation and a reply are both lists of steps.
type interactions struct{}

func (interactions) Name() string             { return "gemini-interactions" }
func (interactions) Path(string, bool) string { return "/v1beta/interactions" }
func (interactions) Serves(path string) bool  { return strings.HasSuffix(path, "/interactions") }
func (interactions) ItemsKey() string         { return "input" }

func (interactions) Message(role, text string) *value.Value {
	kind := "user_input"
	if role == "assistant" {
		kind = "model_output"
	}
	return value.NewObject("type", kind, "content", value.NewArray(value.NewObject("type", "text", "text", text)))
}

func (interactions) Illustrated(parts []conversation.Part) (*value.Value, error) {
	return value.NewObject("type", "user_input", "content", eachPart(parts, typedText("text"), func(part conversation.Part) *value.Value {
		if mediaType, data, ok := inline(part.Image); ok {
			return value.NewObject("type", "image", "mime_type", mediaType, "data", data)
		}
		return value.NewObject("type", "image", "uri", part.Image)
	})), nil
}

func (interactions) Envelope(s Setup) *value.Value {
	tools := s.toolList(func(tool conversation.Tool) *value.Value {
		return declarationOf(tool, "parameters", objectSchema(tool)).With("type", value.NewString("function"))
	})
	request := value.NewObject("model", s.Model, "system_instruction", value.UnlessZero(s.System), "input", value.NewArray(),
		"tools", tools, "stream", value.UnlessZero(s.Stream), "store", false)
	if format := s.replyFormat(); format != nil {
		request = request.With("response_format", value.NewObject("type", "text", "mime_type", "application/json", "schema", format))
	}
	const config = "generation_config"
	return layout{
		places: map[string]string{
			"temperature": config + ".temperature", "top_p": config + ".top_p", "seed": config + ".seed",
			"max_tokens": config + ".max_output_tokens", "tool_choice": config + ".tool_choice",
		},
		toolChoice: func(choice string) *value.Value {
			if isChoiceMode(choice) {
				return value.NewString(strings.Replace(choice, "required", "any", 1))
			}
			return value.NewObject("allowed_tools", value.NewObject("mode", "any", "tools", []string{choice}))
		},
	}.apply(request, s)
}

func (c interactions) Continue(r Reply, outcomes []Outcome) []*value.Value {
	write := func(e *echo) *value.Value {
		return value.NewObject("type", "function_call", "id", e.id, "name", e.tool, "arguments", e.arguments)
	}
	keep := func(step *value.Value) *value.Value {
		if step.Get("type").Str() == "function_call" {
			return nil
		}
		return step
	}
	return continueNative(c, r, outcomes, func(echoes []echo) []*value.Value {
		steps := echoTurn(r, echoes, c.Message("assistant", r.Text), write, keep)
		for _, e := range echoes {
			steps = append(steps, value.NewObject("type", "function_result", "call_id", e.id, "name", e.tool, "result", e.Text, "is_error", value.UnlessZero(e.IsError)))
		}
		return steps
	})
}

func (interactions) Offered(request *value.Value) (tools []conversation.Tool) {
	for _, entry := range listOf(request.Get("tools")) {
		if entry.Get("type").Str() != "mcp_server" { // whose name is the server's
			tools = declaredTool(tools, &entry)
		}
	}
	return tools
}

func (interactions) Instructions(request *value.Value) string {
	return request.Get("system_instruction").Str()
}

func (interactions) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		switch step := &items[i]; step.Get("type").Str() {
		case "function_call":
			if len(events) == 0 || events[len(events)-1].Kind != conversation.Assistant {
				events = append(events, said("assistant", "", nil))
			}
			events[len(events)-1].Calls = append(events[len(events)-1].Calls, stepCall(step))
		case "function_result":
			events = append(events, toolResult(step.Get("call_id").Str(), step.Get("name").Str(), resultText(step, "result"), step.Get("is_error").True()))
		case "model_output":
			events = append(events, said("assistant", textOf(step, "content"), nil))
		case "system_input":
			events = append(events, said("system", textOf(step, "content"), nil))
		case "user_input", "text", "":
			events = append(events, said(step.Get("role").Str(), step.Str()+step.Get("text").Str()+textOf(step, "content"), nil))
		}
	}
	return events
}

func stepCall(step *value.Value) conversation.Call {
	call := nativeCall(step.Get("id").Str(), step.Get("name").Str(), argumentsIn(step, "arguments"))
	call.Source = step
	return call
}

func (interactions) Decode(status int, body string) Reply {
	return decode(status, body, readInteraction)
}

func readInteraction(f frames) Reply {
	whole := &f.objects[0]
	steps := whole.Get("steps").Items()
	if whole.Get("event_type") != nil {
		if whole, steps = joinSteps(f.objects); whole == nil {
			return cutOff()
		}
	} else if !whole.Get("status").Is(value.String) || whole.Get("steps") == nil && whole.Get("usage").Get("total_input_tokens") == nil && whole.Get("errors") == nil {
		return foreign(interactions{}, f)
	}
	reply := Reply{turn: steps}
	var text fragments
	for i := range steps {
		switch step := &steps[i]; step.Get("type").Str() {
		case "model_output":
			text.add(textOf(step, "content"))
		case "function_call":
			reply.Calls = append(reply.Calls, stepCall(step))
		}
	}
	switch status := whole.Get("status").Str(); status {
	case "failed":
		return failed(cmp.Or(whole.Get("errors").At(0), value.NewString("the interaction failed")))
	case "incomplete", "budget_exceeded":
		reply.end(status, conversation.Capped)
	case "completed", "requires_action":
		reply.end(status, conversation.Complete)
	default:
		reply.end(status, conversation.Interrupted)
	}
	usage := whole.Get("usage")
	reply.Text, reply.endsInCall = text.String(), endsInOpenCall(reply.Calls)
	reply.InputTokens = usage.Get("total_input_tokens").IntOr(0)
	reply.OutputTokens = usage.Get("total_output_tokens").IntOr(0) + usage.Get("total_thought_tokens").IntOr(0)
	return reply
}

// joinSteps returns the interaction that a stream ends with, or nil if it was cut off, and the steps that its events add up to.
func joinSteps(events []value.Value) (whole *value.Value, steps []value.Value) {
	places, pieces := map[int]int{}, map[int]*fragments{}
	for i := range events {
		event := &events[i]
		index, delta := event.Get("index").IntOr(0), event.Get("delta")
		switch at, started := places[index]; event.Get("event_type").Str() {
		case "step.start":
			places[index], pieces[len(steps)] = len(steps), new(fragments)
			steps = append(steps, *event.Get("step").Without())
		case "step.delta":
			if started && delta.Get("type").Str() == "thought_signature" {
				steps[at] = *steps[at].With("signature", delta.Get("signature"))
			} else if started {
				pieces[at].add(writtenString(delta, "text") + argumentsIn(delta, "arguments"))
			}
		case "interaction.completed":
			whole = event.Get("interaction")
		}
	}
	for at := range steps {
		switch step, text := &steps[at], pieces[at].String(); {
		case text == "":
		case step.Get("type").Str() == "function_call":
			*step = *step.With("arguments", value.NewString(text))
		case step.Get("type").Str() == "model_output":
			*step = *interactions{}.Message("assistant", textOf(step, "content")+text)
		}
	}
	if steps == nil {
		steps = whole.Get("steps").Items()
	}
	return whole, steps
}
