package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// account holds a message to the events that were read from it, and words what is left over, if anything.
func account(message *value.Value, events []conversation.Event) (problem string) {
	var calls []conversation.Call
	isModels := len(events) == 0
	for i := range events {
		e := &events[i]
		if isMask(e.Text) ||
			slices.ContainsFunc(e.Calls, func(call conversation.Call) bool { return isMask(call.Raw) }) {
			return "is masked; have the instrumentation record its content"
		}
		isModels = isModels || e.Kind == conversation.Assistant
		if calls == nil && len(e.Calls) > 0 {
			calls = slices.Clip(e.Calls)
		} else {
			calls = append(calls, e.Calls...)
		}
	}
	stray := wire.Unaccounted(message, calls)
	if stray == nil && isModels {
		stray = unknownPartOf(message, len(events) > 0)
	}
	if stray == nil && isModels && calls == nil {
		stray = printedCall(message)
	}
	if stray != nil {
		return "has " + stray.Brief() + ", which may be a call and is in no known form; log it as the provider gave it"
	}
	return ""
}

func unknownPartOf(message *value.Value, wasRead bool) *value.Value {
	if !wasRead { // an item by itself, or a message with nothing but such parts
		return wire.UnknownPart(value.NewObject("content", cmp.Or(member(message, "parts", "content"), message)))
	}
	return wire.UnknownPart(cmp.Or(member(message, "kwargs", "data"), message))
}

var printedObject = dfa.New(
	`^\s*[\[(]?\s*(?:[A-Z]\w+\(\s*\w+=|\{'|<[\w.]+ object at |(?:content|role|id)=(?:['"\[]|None))`,
)

var callWords = dfa.New(
	`(?i)(?:tool|function)[_-]?(?:call|use)s?(?:Block|Part)?(?:\(|['"]?[=:] ?[\[{A-Z]|['"][,)}])|object at 0x`,
)

// printedCall returns a text of a message that is a printed object with a call in it, or nil.
func printedCall(message *value.Value) *value.Value {
	for _, part := range source.OneOrMore(member(message, "content", "parts")) {
		isObject := opensAsJSON(part.Str()) || printedObject.MatchString(part.Str())
		if isObject && callWords.MatchString(part.Str()) {
			return &part
		}
	}
	return nil
}

// isWrittenMessage reports whether a bare text is a message that was printed, and not a user's words.
func isWrittenMessage(text string) bool {
	return printedObject.MatchString(text) && (callWords.MatchString(text) || strings.Contains(text, "role")) ||
		opensAsJSON(text) || isMask(text) || text == "[object Object]"
}

// masks are what instrumentations put in the place of content. callpact's own marks are in lower case.
var masks = []string{
	"__REDACTED__", "[REDACTED]", "<REDACTED>", "<redacted>", "REDACTED", "[MASKED]", "<masked>", "[Filtered]",
	"redacted-by-litellm", "<fully masked due to failed mask function>", "<not serializable>",
}

func isMask(text string) bool {
	const longest = 64
	return len(text) <= longest && (slices.Contains(masks, text) || strings.HasPrefix(text, "[Scrubbed due to "))
}

// withStandardRole spells a message's role as the codecs do, and reports whether it is known.
func withStandardRole(message *value.Value) (_ *value.Value, known bool) {
	role := message.Get("role")
	standard := standardRole(role.Str())
	switch {
	case !role.Given() || role.Text == standard && standard != "" || role.Text == "" && isGemini(message):
		return message, true
	case standard == "" || role.Kind != value.String:
		return message, false
	}
	return message.With("role", value.NewString(standard)), true
}

// withWrittenParts decodes the parts of a model's message that were logged as a string of JSON.
func withWrittenParts(message *value.Value) *value.Value {
	for _, key := range []string{"content", "parts"} {
		text := message.Get(key).Str()
		if !strings.HasPrefix(text, "[{") || message.Get("role").Str() == "tool" {
			continue
		}
		holdsCall := func(part *value.Value) bool {
			return member(part, "toolUse", "toolResult", "functionCall", "functionResponse") != nil ||
				ofType("tool_use", "tool_result", "tool-call", "tool_call", "tool_call_response")(part)
		}
		if parts := decoded(message.Get(key)); hasPart(parts, holdsCall) {
			return message.With(key, parts)
		}
	}
	return message
}

// glimpse notes what has the shape of a call in a part of a record that no reader took.
func (s *segment) glimpse(v *value.Value) { s.glimpses = append(s.glimpses, wire.Glimpses(v)...) }

// accountFor reports each glimpse that is none of the conversation's calls.
func accountFor(segments []*segment, talk *conversation.Conversation) {
	var byTool map[string][]conversation.Call
	for _, s := range segments {
		if s.glimpses == nil || s.unread != nil {
			continue
		}
		if byTool == nil {
			byTool = callsByKey(talk)
		}
		isLost := func(g wire.Glimpse) bool {
			return !g.IsAmong(byTool[g.Tool+"\x00"+g.ID]) && !g.IsAmong(byTool[g.Tool])
		}
		if i := slices.IndexFunc(s.glimpses, isLost); i >= 0 {
			const words = "this record has %s, which may be a call, where no known format has one; " +
				"log it in the model's reply"
			s.cannotRead(words, s.glimpses[i].Place.Brief())
		}
	}
}

// callsByKey lists the calls by their tool, and by their tool and id.
func callsByKey(talk *conversation.Conversation) map[string][]conversation.Call {
	calls := map[string][]conversation.Call{}
	for _, e := range talk.Events {
		for _, call := range e.Calls {
			for _, key := range []string{call.Tool, call.Tool + "\x00" + call.ID} {
				calls[key] = append(calls[key], call)
			}
		}
	}
	return calls
}

// accountForReplies reports each request whose reply, or whose announced call, the log has lost.
func accountForReplies(requests, runs []*segment) {
	var shownLater, answeredLater *segment
	lastRun := int64(-1)
	for _, run := range runs {
		if run.arguments != nil {
			lastRun = run.start
		}
	}
	for i, s := range slices.Backward(requests) {
		hasStandIn := shownLater != nil || lastRun >= s.start ||
			s.outputs == nil &&
				(answeredLater != nil && answeredLater.overlaps(s) || i > 0 && requests[i-1].overlaps(s))
		if s.kind == asked && s.unread == nil && s.failure == "" && !hasStandIn {
			s.accountForReply()
		}
		if slices.ContainsFunc(s.inputs, isReply) {
			shownLater = s
		}
		if s.outputs != nil {
			answeredLater = s
		}
	}
}

func isReply(e conversation.Event) bool { return e.Kind == conversation.Assistant }

func (s *segment) accountForReply() {
	hasCalls := func(e conversation.Event) bool { return e.Calls != nil }
	endsInReply := len(s.inputs) > 0 && isReply(s.inputs[len(s.inputs)-1])
	switch {
	case s.outputs == nil && endsInReply:
	case s.outputs == nil && s.span != "":
		s.cannotRead("this request to a model has no reply; have the instrumentation record its output")
	case wire.AnnouncesCall(s.stopReason) && !slices.ContainsFunc(s.outputs, hasCalls):
		s.cannotRead("the reply ended in a call that the log does not have; log the whole response")
	}
}
