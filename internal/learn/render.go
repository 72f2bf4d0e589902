package learn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/report/terminal"
)

// page is a suite being written.
type page struct {
	strings.Builder
	err error
}

func (p *page) comment(indent, format string, args ...any) {
	p.WriteString(indent + "# " + printable.Line(fmt.Sprintf(format, args...)) + "\n")
}

// entry writes a value at an indent, in block form down to that many levels and on one line below.
func (p *page) entry(indent string, v *value.Value, levels int) {
	text, err := yamlOf(v, levels)
	p.err = cmp.Or(p.err, err)
	for line := range strings.Lines(text) {
		p.WriteString(indent + line)
	}
}

// Suite returns the contract as a suite or, where it adds to one, as the parts to paste in. It holds no value
// from a conversation but the words of a state, and the ids of its exceptions.
func (l *Learnt) Suite() (string, error) {
	var p page
	l.writeHead(&p)
	if len(l.entities) > 0 {
		p.WriteString("\nentities:\n")
	}
	for _, e := range l.entities {
		p.entry("  ", value.NewObject(e.name, e.declaration), 1)
	}
	l.writeRules(&p)
	if l.into == nil {
		p.WriteString("\ntools:\n")
		for _, t := range l.seen.sortedTools() {
			t.write(&p)
		}
	}
	return p.String(), p.err
}

func (l *Learnt) writeHead(p *page) {
	basis := terminal.Count(l.Calls, "call") + " in " + terminal.Count(l.Conversations, "conversation")
	switch {
	case l.into == nil:
		p.comment("", "Learnt from %s. A rule here is a habit, which need not be what you intend:", basis)
		p.comment("", "keep those that are, and read their exceptions.")
	case len(l.Rules) == 0:
		p.comment("", "The suite has every rule that %s support.", basis)
	default:
		p.comment("", "Learnt from %s. Add these to the suite, under its own keys where it has them.", basis)
	}
	if l.Conversations < manyConversations {
		p.comment("", "That is too little data for most rules, so only what is safe is proposed. "+
			"Give it %d conversations or more.", manyConversations)
	}
	if l.into == nil {
		p.entry("", value.NewObject("callpact", suite.Version), 1)
	}
}

func (l *Learnt) writeRules(p *page) {
	for i, r := range l.Rules {
		p.WriteString("\n")
		if i == 0 {
			p.WriteString("rules:\n")
		}
		r.write(p)
	}
}

func (r *Rule) evidence() string {
	noun := "call"
	if r.parsed.ReadsProse() {
		noun = "claim"
	}
	return fmt.Sprintf(
		"%d of %s, in %s",
		r.Held, terminal.Count(r.Calls, noun), terminal.Count(r.Conversations, "conversation"),
	)
}

func (r *Rule) entry() *value.Value {
	entry := value.NewObject("name", r.Name)
	if r.forWriters {
		entry = entry.With("tools", value.NewStrings([]string{contract.Writers}))
	} else if r.Tools != nil {
		entry = entry.With("tools", value.NewStrings(r.Tools))
	}
	entry.Kids = append(entry.Kids, r.Body.Kids...)
	if r.Warns {
		return entry.With("level", value.NewString("warn"))
	}
	return entry
}

func (r *Rule) write(p *page) {
	if r.Held < r.Calls && r.Warns {
		p.comment("  ", "%s, so it only warns. Exceptions:", r.evidence())
	} else if r.Held < r.Calls {
		p.comment("  ", "%s. Likely bugs:", r.evidence())
	} else {
		p.comment("  ", "%s.", r.evidence())
	}
	for _, e := range r.Exceptions {
		p.comment("  ", "  %s at turn %d of %s", e.Tool, e.Turn, e.where())
	}
	if more := r.Calls - r.Held - len(r.Exceptions); more > 0 {
		p.comment("  ", "  and %d more, which `callpact check` lists", more)
	}
	p.entry("  ", value.NewArray(r.entry()), 2)
}

func (e Exception) where() string {
	switch {
	case e.Conversation != "":
		return "the conversation " + e.Conversation
	case e.Call != "":
		return "a conversation without an id, by the call " + e.Call
	}
	return "a conversation without an id"
}

func (t *tool) write(p *page) {
	const downToEachProperty = 4
	entry := value.NewObject("name", t.name, "writes", value.UnlessZero(t.writes))
	if len(t.descriptions) == 1 {
		description := slices.Collect(maps.Keys(t.descriptions))[0]
		entry = entry.With("description", value.UnlessZero(suite.Literal(description)))
	}
	if t.inferred {
		p.comment("  ", "The log has no schema for it, so this one is from its calls.")
	} else if t.parameters == nil && len(t.schemas) > 0 {
		p.comment("  ", "The log has no one usable schema for it, so each conversation keeps its own.")
	}
	p.entry("  ", value.NewArray(entry.With("parameters", t.parameters)), downToEachProperty)
}

func yamlOf(v *value.Value, blockLevels int) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(nodeOf(v, blockLevels)), encoder.Close())
	return text.String(), err
}

func nodeOf(v *value.Value, blockLevels int) *yaml.Node {
	switch v.Kind {
	case value.String:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: v.Text}
		if strings.ContainsFunc(v.Text, func(r rune) bool { return r == '\n' || !printable.Is(r) }) {
			node.Style = yaml.DoubleQuotedStyle // which keeps it on one line
		}
		return node
	case value.Array, value.Object:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		if v.Kind == value.Object {
			node.Kind = yaml.MappingNode
		}
		if blockLevels <= 0 || v.Kind == value.Array && !v.At(0).Is(value.Object) {
			node.Style = yaml.FlowStyle
		}
		for i := range v.Kids {
			if v.Kind == value.Object {
				node.Content = append(node.Content, nodeOf(value.NewString(v.Kids[i].Key), 0))
			}
			node.Content = append(node.Content, nodeOf(&v.Kids[i], blockLevels-1))
		}
		return node
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: v.JSON()}
}
