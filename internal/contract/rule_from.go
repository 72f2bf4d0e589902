package contract

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

var fromKind = kind{
	name: "from", holds: "Each field's value appeared at tool.path in an earlier result.", shape: pairsShape, reads: "history",
	read: pairsOf("{field: tool.path}", ruleReader.origin), check: (*evaluation).from,
}

// origin splits tool.path after the longest tool name that fits, since a name may hold dots.
func (r ruleReader) origin(at *value.Value) Target {
	text := r.Text(at)
	name, _, _ := strings.Cut(text, ".")
	for _, tool := range r.Contract.Tools {
		if len(tool.Name) > len(name) && strings.HasPrefix(text+".", tool.Name+".") {
			name = tool.Name
		}
	}
	target, tool := Target{Tool: name}, r.Tool(name, at)
	if name != text {
		target.Field = r.ResultField(tool, text[len(name)+1:], at)
	}
	return target
}

func (e *evaluation) from() {
	const lacksPath = "" // which is no value's canonical form
	for i, target := range e.rule.Targets {
		seen := e.Past.index(&e.rule.Targets[i], func(earlier *Earlier, add func(string)) {
			if earlier.Tool != target.Tool {
				return
			}
			found := gather(earlier.Result.Data(), target.Field)
			if found == nil {
				add(lacksPath)
			}
			cell{value: found}.leaves(func(c cell) { add(c.value.Canonical()) })
		})
		remedy := "look it up there first"
		if seen(lacksPath) {
			remedy = "its result has no " + target.Field.String()
		}
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			row[0].leaves(func(c cell) {
				if !seen(c.value.Canonical()) {
					e.broken(c.path(), "%s is %s, which no earlier result of %s gave; %s", c.path(), c.value.Brief(), target.Tool, remedy)
				}
			})
		})
	}
}
