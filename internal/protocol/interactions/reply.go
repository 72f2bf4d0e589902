package interactions

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func stepCall(step *value.Value) conversation.Call {
	call := wire.NativeCall(step.Get("id").Str(), step.Get("name").Str(), wire.ArgumentsIn(step, "arguments"))
	call.Source = step
	return call
}

func (c Codec) Decode(status int, body string) wire.Reply { return wire.Decode(c, status, body) }
func (Codec) NewAssembler() wire.Assembler                { return new(assembler) }

func (Codec) HoldsArguments(_, member *value.Value) bool {
	return member.Key == "arguments"
}

type assembler struct {
	steps   []*streamedStep
	byIndex map[int]*streamedStep
	// whole is the interaction that a stream ends with.
	whole *value.Value
}

type streamedStep struct {
	start *value.Value
	// content is a call's arguments, or an output's text.
	content wire.Fragments
}

func isCall(step *value.Value) bool   { return step.Get("type").Str() == "function_call" }
func isOutput(step *value.Value) bool { return step.Get("type").Str() == "model_output" }

func (a *assembler) Add(event *value.Value) {
	index, delta := event.Get("index").IntOr(0), event.Get("delta")
	switch step := a.byIndex[index]; event.Get("event_type").Str() {
	case "step.start":
		if a.byIndex == nil {
			a.byIndex = map[int]*streamedStep{}
		}
		a.byIndex[index] = &streamedStep{start: event.Get("step").Without()}
		a.steps = append(a.steps, a.byIndex[index])
	case "step.delta":
		if step != nil && delta.Get("type").Str() == "thought_signature" {
			step.start = step.start.With("signature", delta.Get("signature"))
		} else if step != nil {
			step.content.Add(wire.WrittenString(delta, "text") + wire.ArgumentsIn(delta, "arguments"))
		}
	case "interaction.completed":
		a.whole = event.Get("interaction")
	}
}

func (a *assembler) Holds(event *value.Value) wire.Content {
	switch step := a.byIndex[event.Get("index").IntOr(0)]; event.Get("event_type").Str() {
	case "interaction.created", "interaction.status_update":
		return stepsContent(event.Get("interaction").Get("steps").Items())
	case "step.start":
		content := stepsContent(wire.ListOf(event.Get("step")))
		content.Unknown = !event.Get("step").Is(value.Object)
		return content
	case "step.delta", "step.stop":
		if step == nil {
			break
		}
		if isOutput(step.start) {
			return wire.Content{Text: wire.WrittenString(event.Get("delta"), "text")}
		}
		delta := event.Get("delta")
		isGarbled := event.Get("event_type").Str() == "step.delta" &&
			wire.Member(delta, "arguments", "signature") == nil
		return wire.Content{Call: isCall(step.start), Unknown: isCall(step.start) && isGarbled}
	case "interaction.completed":
		content := wholeContent(event.Get("interaction"))
		if a.steps != nil {
			content.Text = ""
		}
		return content
	case "":
		if isInteraction(event) {
			return wholeContent(event)
		}
	}
	return wire.Content{Unknown: true}
}

func stepsContent(steps []value.Value) (content wire.Content) {
	for _, step := range steps {
		content.Call = content.Call || isCall(&step)
		if isOutput(&step) {
			content.Text += wire.TextOf(&step, "content")
		}
	}
	return content
}

func wholeContent(whole *value.Value) wire.Content {
	content := stepsContent(whole.Get("steps").Items())
	content.End = true
	content.Usage = whole.Get("usage").Given()
	content.Error = whole.Get("status").Str() == "failed"
	return content
}

func isInteraction(body *value.Value) bool {
	ownMember := cmp.Or(body.Get("steps"), body.Get("usage").Get("total_input_tokens"), body.Get("errors"))
	return body.Get("status").Is(value.String) && ownMember != nil
}

func (a *assembler) Reply(s wire.Stream) wire.Reply {
	isEvent := s.First.Get("event_type") != nil
	switch {
	case !isEvent && isInteraction(s.First):
		return readInteraction(s.First, s.First.Get("steps").Items())
	case !isEvent:
		return wire.Foreign(Codec{}, s)
	case a.whole == nil:
		return wire.CutOff()
	case a.steps == nil:
		return readInteraction(a.whole, a.whole.Get("steps").Items())
	}
	steps := make([]value.Value, len(a.steps))
	for i, step := range a.steps {
		steps[i] = *step.joined()
	}
	return readInteraction(a.whole, steps)
}

// joined returns the step as a plain response would have had it.
func (s *streamedStep) joined() *value.Value {
	switch text := s.content.String(); {
	case text == "":
	case isCall(s.start):
		return s.start.With("arguments", value.NewString(text))
	case isOutput(s.start):
		return Codec{}.Message("assistant", wire.TextOf(s.start, "content")+text)
	}
	return s.start
}

func readInteraction(whole *value.Value, steps []value.Value) wire.Reply {
	reply := wire.Reply{Turn: steps}
	var text wire.Fragments
	for i := range steps {
		if step := &steps[i]; isOutput(step) {
			text.Add(wire.TextOf(step, "content"))
		} else if isCall(step) {
			reply.Calls = append(reply.Calls, stepCall(step))
		}
	}
	switch status := whole.Get("status").Str(); status {
	case "failed":
		return wire.Failed(cmp.Or(whole.Get("errors").At(0), value.NewString("the interaction failed")))
	case "incomplete", "budget_exceeded":
		reply.End(status, conversation.Capped)
	case "completed", "requires_action":
		reply.End(status, conversation.Complete)
	default:
		reply.End(status, conversation.Interrupted)
	}
	usage := whole.Get("usage")
	reply.Text = text.String()
	reply.EndsInCall = wire.EndsInOpenCall(reply.Calls)
	reply.InputTokens = usage.Get("total_input_tokens").IntOr(0)
	reply.OutputTokens = usage.Get("total_output_tokens").IntOr(0) + usage.Get("total_thought_tokens").IntOr(0)
	return reply
}
