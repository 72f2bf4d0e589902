package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// scope is the kind of body that is searched for credentials.
type scope int

const (
	serviceData scope = iota
	modelRequest
	logRecords
)

// place is what the names that lead to a value say of it.
type place struct {
	name      string
	depth     int
	isSecret  bool
	inHeaders bool
	// mayBeSaid is set where a log may hold its conversation, and isSpared where a request does.
	mayBeSaid, isSpared bool
}

var (
	// seenByModel hold a conversation or a schema. A `password` there is the task's own, and verdicts depend on it.
	seenByModel = []string{
		"messages", "contents", "content", "system", "instructions", "system_instruction", "systemInstruction",
		"prompt", "choices", "candidates", "description", "properties", "input_examples",
	}
	// seenAtTop do so at the top of a request or a `check` line, and may hold anything further down.
	seenAtTop = []string{"input", "output", "arguments", "args", "result", "history"}
	// saidWords are in the names under which logs keep parts of a conversation.
	saidWords = []string{
		"message", "content", "system", "instruction", "prompt", "choice", "candidate", "completion", "description",
		"properties", "input", "output", "arg", "result", "response", "history", "conversation", "items", "parts",
		"tool", "function", "event", "body", "payload", "text", "intent",
	}
	// wrappers hold a value under no name of their own, as OTLP's do.
	wrappers = []string{
		"value", "values", "Value", "stringValue", "string_value", "intValue", "int_value",
		"arrayValue", "array_value", "kvlistValue", "kvlist_value",
	}
)

// enter returns the place of a member or an item.
func (s scope) enter(at place, parent *value.Value, index int) place {
	at.depth++
	kid := &parent.Kids[index]
	label := labelOf(parent)
	switch {
	case parent.Kind == value.Array:
		if name := headerBefore(at, parent, index); name != "" {
			return s.named(at, name, parent, kid)
		}
		return at
	case kid == label:
		return place{isSpared: true}
	case !slices.Contains(wrappers, kid.Key):
		return s.named(at, kid.Key, parent, kid)
	case label == nil || at.isSecret:
		return at
	}
	return s.named(at, label.Text, parent, kid)
}

// labelOf returns the name in a pair such as {"name": "Authorization", "value": "..."}, or nil.
func labelOf(pair *value.Value) *value.Value {
	const mostMembers = 8
	if pair.Kind != value.Object || len(pair.Kids) > mostMembers {
		return nil
	}
	if cmp.Or(pair.Get("value"), pair.Get("values"), pair.Get("Value")) == nil {
		return nil
	}
	label := cmp.Or(pair.Get("name"), pair.Get("key"), pair.Get("Name"), pair.Get("Key"))
	if !label.Is(value.String) || strings.Contains(label.Text, "=") {
		return nil
	}
	return label
}

// headerBefore returns an item's name in a list of headers whose names and values alternate, or "".
func headerBefore(at place, list *value.Value, index int) string {
	if !at.inHeaders || at.isSecret || index%2 == 0 || strings.Contains(list.Kids[index-1].Str(), ":") {
		return ""
	}
	return list.Kids[index-1].Str()
}

// named returns the place under a name, which may be an attribute's dotted path.
func (s scope) named(at place, name string, parent, kid *value.Value) place {
	lower := strings.ToLower(name)
	dot := strings.LastIndexByte(lower, '.')
	path, last := lower[:dot+1], lower[dot+1:]
	isHeader := at.inHeaders || strings.Contains(path, "header")
	next := place{name: name, depth: at.depth, mayBeSaid: at.mayBeSaid && !holdsMessages(parent)}
	next.isSecret = namesCredential(name) || isHeader && looksSecret(last) || isGrant(parent, name)
	next.inHeaders = endsInAny(last, []string{"headers", "header", "credentials"}) ||
		last == "auth" || last == "authentication"
	switch s {
	case modelRequest:
		next.isSpared = slices.Contains(seenByModel, name) ||
			at.depth == 1 && slices.Contains(seenAtTop, name) && !holdsMessages(kid)
	case logRecords:
		hasWord := func(word string) bool { return strings.Contains(lower, word) }
		isWord := last == "token" // as a stream's events name theirs
		next.mayBeSaid = next.mayBeSaid || !isHeader && (isWord || slices.ContainsFunc(saidWords, hasWord))
		next.isSpared = strings.HasSuffix(last, "logprobs")
	}
	return next
}

func holdsMessages(v *value.Value) bool {
	const mostMembers = 64
	return len(v.Kids) <= mostMembers && (v.Get("messages") != nil || v.Get("contents") != nil)
}

// isGrant reports whether a member is what an OAuth client trades for a token.
func isGrant(parent *value.Value, name string) bool {
	return (name == "code" || name == "assertion") && parent.Get("grant_type") != nil
}
