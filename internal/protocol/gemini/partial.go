package gemini

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func willContinue(v *value.Value) bool { return wire.Member(v, "willContinue", "will_continue").True() }

func partialArgs(function *value.Value) []value.Value {
	return wire.Member(function, "partialArgs", "partial_args").Items()
}

// piecewiseCall reads a call whose arguments Vertex streams as values at JSON paths, from the
// part that starts it. It also returns how many parts the call took.
func piecewiseCall(call conversation.Call, parts []value.Value) (_ conversation.Call, taken int) {
	var root argumentNode
	raw := call.Raw
	placed := true
	open := true
	for ; open && taken < len(parts); taken++ {
		function := functionCallIn(&parts[taken])
		if name := function.Get("name").Str(); function == nil || name != "" && name != call.Tool {
			break
		}
		for _, piece := range partialArgs(function) {
			placed = root.place(&piece) && placed
		}
		raw = cmp.Or(wire.ArgumentsIn(function, "args"), raw)
		open = willContinue(function)
	}
	if root.kids != nil {
		raw = string(root.appendJSON(nil))
	}
	call = wire.NativeCall(call.ID, call.Tool, raw)
	switch {
	case !placed:
		call.Arguments = nil
		call.Fault = &conversation.Fault{
			Code:    "syntax",
			Message: "a piece of the arguments has a path that does not fit the others",
		}
	case open:
		call.Arguments = nil
		call.Fault = &conversation.Fault{Code: "truncated", Message: "the arguments end before they are complete"}
	}
	return call, taken
}

// argumentNode is an object, an array, or a leaf with a literal or a text.
type argumentNode struct {
	kids    []*argumentNode
	byKey   map[string]*argumentNode // nil unless it is an object
	key     string
	literal string
	text    *wire.Fragments
}

// place puts a piece's value at its path. Strings at one path are joined.
func (n *argumentNode) place(piece *value.Value) bool {
	path, rooted := strings.CutPrefix(wire.Member(piece, "jsonPath", "json_path").Str(), "$")
	for depth := 0; path != "" && n != nil && depth <= limits.Depth; depth++ {
		n, path = n.follow(path)
	}
	if !rooted || n == nil || path != "" || n.kids != nil {
		return false
	}
	if scalar := wire.Member(piece, "numberValue", "number_value", "boolValue", "bool_value"); scalar != nil {
		n.literal = scalar.JSON()
	} else if piece.Get("nullValue") == nil && piece.Get("null_value") == nil {
		n.text = cmp.Or(n.text, new(wire.Fragments))
		n.text.Add(wire.WrittenString(piece, "stringValue") + wire.WrittenString(piece, "string_value"))
	}
	return true
}

// follow takes the first .key, ['key'] or [index] of a path, and makes the node if it is new.
func (n *argumentNode) follow(path string) (_ *argumentNode, rest string) {
	if n.text != nil || n.literal != "" {
		return nil, ""
	}
	if name, dotted := strings.CutPrefix(path, "."); dotted {
		if end := strings.IndexAny(name, ".["); end >= 0 {
			return n.member(name[:end]), name[end:]
		}
		return n.member(name), ""
	}
	for _, quote := range []string{"'", `"`} {
		if inside, quoted := strings.CutPrefix(path, "["+quote); quoted {
			name, rest, _ := strings.Cut(inside, quote+"]")
			return n.member(strings.NewReplacer(`\`+quote, quote, `\\`, `\`).Replace(name)), rest
		}
	}
	digits, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
	index, err := strconv.Atoi(digits)
	if err != nil || index < 0 || index > len(n.kids) || n.byKey != nil {
		return nil, ""
	}
	if index == len(n.kids) {
		n.kids = append(n.kids, new(argumentNode))
	}
	return n.kids[index], rest
}

func (n *argumentNode) member(key string) *argumentNode {
	if n.kids == nil {
		n.byKey = map[string]*argumentNode{}
	}
	if n.byKey != nil && n.byKey[key] == nil {
		n.byKey[key] = &argumentNode{key: key}
		n.kids = append(n.kids, n.byKey[key])
	}
	return n.byKey[key]
}

func (n *argumentNode) appendJSON(out []byte) []byte {
	switch {
	case n.text != nil:
		text := n.text.String()
		if text != wire.ValidUnicode(text) {
			return append(out, `"\ud800"`...) // quoting would mend it
		}
		return append(out, value.Quote(text)...)
	case n.kids == nil:
		return append(out, cmp.Or(n.literal, "null")...)
	}
	brackets := "[]"
	if n.byKey != nil {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, kid := range n.kids {
		if i > 0 {
			out = append(out, ',')
		}
		if n.byKey != nil {
			out = append(append(out, value.Quote(kid.key)...), ':')
		}
		out = kid.appendJSON(out)
	}
	return append(out, brackets[1])
}
