package source

import (
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// yamlWalker turns nodes into values, and refuses what yaml.v3 lets through.
type yamlWalker struct {
	file             *File
	faults, warnings Errors
	open             map[*yaml.Node]bool // the aliases being expanded
	aliased          int
	stopped          bool
	last             struct{ line, col, offset int } // keeps offsets linear on one long line
}

func (w *yamlWalker) offset(node *yaml.Node) int32 {
	if node.Line != w.last.line || node.Column < w.last.col {
		w.last.line = node.Line
		w.last.col = 1
		w.last.offset = w.file.LineStart(node.Line)
	}
	for ; w.last.col < node.Column; w.last.col++ {
		_, size := utf8.DecodeRuneInString(w.file.Text[w.last.offset:])
		w.last.offset += size
	}
	return int32(w.last.offset)
}

func (w *yamlWalker) fail(node *yaml.Node, format string, args ...any) {
	if !w.stopped {
		w.faults = append(w.faults, w.file.Errorf(int(w.offset(node)), format, args...))
		w.stopped = w.faults.Full()
	}
}

func (w *yamlWalker) stop(node *yaml.Node, format string, args ...any) {
	w.fail(node, format, args...)
	w.stopped = true
}

func (w *yamlWalker) walk(node *yaml.Node, depth int) value.Value {
	if len(w.open) > 0 {
		// A long scalar counts for more, because it is copied wherever the value is written out.
		w.aliased += 1 + len(node.Value)/64
		if w.aliased > limits.AliasValues {
			w.stop(node, "aliases expand to more than the limit of %d values; remove the nested aliases",
				limits.AliasValues)
		}
	}
	if depth == 0 {
		w.stop(node, "%s", tooDeep)
	}
	if w.stopped {
		return value.Value{}
	}
	v := value.Value{Offset: w.offset(node)}
	switch node.Kind {
	case yaml.AliasNode:
		if w.open[node.Alias] {
			w.stop(node, "the alias *%s refers to itself; break the cycle, or use $ref in a schema", node.Value)
			break
		}
		w.open[node.Alias] = true
		defer delete(w.open, node.Alias)
		return w.walk(node.Alias, depth)
	case yaml.SequenceNode:
		v.Kind, v.Kids = value.Array, make([]value.Value, len(node.Content))
		for i, item := range node.Content {
			v.Kids[i] = w.walk(item, depth-1)
		}
	case yaml.MappingNode:
		v.Kind, v.Kids = value.Object, w.members(node, depth)
	default:
		v.Kind, v.Text = w.scalar(node)
	}
	return v
}

func (w *yamlWalker) members(node *yaml.Node, depth int) []value.Value {
	var members, merged []value.Value
	lines := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		key, offset := node.Content[i], w.offset(node.Content[i])
		member := w.walk(node.Content[i+1], depth-1)
		w.checkComment(key, node.Content[i+1])
		switch {
		case key.Kind != yaml.ScalarNode:
			w.fail(key, "found a key that is not plain text; "+
				"if this is a {{placeholder}}, put the whole value in quotes")
		case key.Tag == "!!merge":
			merged = append(merged, member.Members()...)
			for _, item := range member.Items() {
				merged = append(merged, item.Members()...)
			}
		case lines[key.Value] > 0:
			w.fail(key, "the key %q is already set on line %d; remove one", key.Value, lines[key.Value])
		default:
			lines[key.Value] = key.Line
			member.Key = textOf(key)
			member.Offset = offset
			members = append(members, member)
		}
	}
	for _, member := range merged {
		if lines[member.Key] == 0 {
			lines[member.Key] = node.Line
			members = append(members, member)
		}
	}
	return members
}

func (w *yamlWalker) scalar(node *yaml.Node) (value.Kind, string) {
	text := textOf(node)
	if node.Style&^yaml.TaggedStyle != 0 || node.Style != 0 && node.Tag == "!!str" {
		return value.String, text
	}
	if node.Tag == "!!str" && startsWithDigit(strings.TrimPrefix(node.LineComment, "#")) {
		w.fail(node, cutAtHash, value.NewString(node.LineComment).Brief())
	} else if node.Tag == "!!str" && isTight(node.LineComment) {
		w.warn(node, cutAtHash, node.LineComment)
	}
	switch node.Tag {
	case "!!null":
		return value.Null, ""
	case "!!bool":
		return value.Bool, strings.ToLower(text)
	}
	number := text
	if strings.HasPrefix(strings.TrimPrefix(text, "-"), ".") {
		number = strings.Replace(text, ".", "0.", 1)
	}
	if !IsNumber(number) {
		return value.String, text
	}
	if err := value.CheckNumber(number, 0); err != nil {
		w.fail(node, "%v; if it is text, put it in quotes", err)
	}
	return value.Number, number
}

// IsNumber reports whether a text is written as a JSON number.
func IsNumber(text string) bool {
	digit := func(c byte) bool { return '0' <= c && c <= '9' }
	if text == "" || text[0] != '-' && !digit(text[0]) {
		return false
	}
	return digit(text[len(text)-1]) && jsontext.Value(text).IsValid()
}
