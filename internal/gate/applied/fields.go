package applied

import (
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/format/suite"
)

// watch follows a field whose name no schema vouches for, until a recording has it.
type watch struct {
	field    contract.Field
	inResult bool
	// rule is nil for a property of a schema.
	rule *contract.Rule
	spot source.Spot

	seen bool
	// passed is set once a value without the field has passed. depth is how far along the path any of those led,
	// and beside are the names that stood there.
	passed bool
	depth  int
	beside map[string]bool
}

func watchesOf(s *suite.Suite) map[string][]*watch {
	watches := map[string][]*watch{everyTool: ruleWatches(s.Rules, &contract.Tool{})}
	for _, tool := range s.Tools {
		all := append(ruleWatches(tool.Rules, tool), propertyWatches(tool.Parameters, tool.SchemaSpot(), false)...)
		if result := tool.Result; result != nil {
			all = append(all, ruleWatches(result.Rules, tool)...)
			all = append(all, propertyWatches(result.Document, result.Spot, true)...)
		}
		watches[tool.Name] = all
	}
	return watches
}

// ruleWatches follow the fields that rules read of a tool's arguments and results.
func ruleWatches(rules []*contract.Rule, tool *contract.Tool) (watches []*watch) {
	schemas := map[string]*schema.Schema{contract.ArgumentsRoot: tool.Schema}
	if tool.Result != nil {
		schemas[contract.ResultRoot] = tool.Result.Schema
	}
	for _, rule := range rules {
		operands := rule.Operands()
		for _, guard := range rule.Guards() {
			operands = append(operands, contract.Operand{Root: rule.Root, Field: guard.Field})
		}
		for _, operand := range operands {
			declaring, isRecorded := schemas[operand.Root]
			if isRecorded && len(operand.Field) > 0 && !vouches(declaring, operand.Field) {
				inResult := operand.Root == contract.ResultRoot
				watches = append(watches, &watch{field: operand.Field, inResult: inResult, rule: rule, spot: rule.Spot})
			}
		}
	}
	return watches
}

// needsOffer is true for a property of the arguments, which can be misspelt only if the model was given another schema.
func (w *watch) needsOffer() bool { return w.rule == nil && !w.inResult }

func propertyWatches(doc *value.Value, spot source.Spot, inResult bool) (watches []*watch) {
	known := map[string]bool{"": true}
	schema.Walk(doc, func(path string, _ *value.Value) {
		if !known[path] && !strings.Contains(path, "$defs.") && !strings.Contains(path, "definitions.") {
			known[path] = true
			watches = append(watches, &watch{field: strings.Split(path, "."), inResult: inResult, spot: spot})
		}
	})
	return watches
}

// vouches reports whether a schema names the field. One that names nothing at that level takes any name.
func vouches(declaring *schema.Schema, field contract.Field) bool {
	const noName = "\x00"
	return declaring.Lookup(field).Declared &&
		!declaring.Lookup(append(slices.Clone(field[:len(field)-1]), noName)).Declared
}

func (w *watch) observe(call *judge.Call) {
	switch {
	case w.seen:
	case !w.inResult && call.Arguments != nil:
		w.follow(call.Arguments, 0, call.Bucket == judge.Valid)
	case w.inResult && call.Result.Succeeded():
		w.follow(call.Result.Payload, 0, call.Disposition() == contract.Accept)
	}
}

// follow looks for the field. Its absence counts only in a value that passed: any other is pinned as failing.
func (w *watch) follow(v *value.Value, depth int, passed bool) {
	w.passed = w.passed || passed
	if depth == len(w.field) {
		w.seen = true
		return
	}
	for i := range v.Items() {
		w.follow(&v.Kids[i], depth, passed)
	}
	for i, member := range v.Members() {
		if member.Key == w.field[depth] || w.field[depth] == "*" {
			w.follow(&v.Kids[i], depth+1, passed)
		}
	}
	if passed && (depth > w.depth || w.beside == nil) {
		w.depth = depth
		w.beside = map[string]bool{}
	}
	for _, member := range v.Members() {
		if passed && depth == w.depth {
			w.beside[member.Key] = true
		}
	}
}

func (l *Ledger) checkFields(tool *contract.Tool, found *findings) {
	for _, w := range l.watches[tool.Name] {
		if w.seen || !w.passed {
			continue
		}
		declaring := l.schemaOf(tool.Name)
		what := "call to " + tool.Name
		if w.inResult {
			declaring = tool.Result.Schema
			what = "result of " + tool.Name
		}
		meant := suggest.Typo(w.field[w.depth], slices.Sorted(maps.Keys(w.beside)))
		path := append(slices.Clone(w.field[:w.depth]), meant)
		isListed := func(other *watch) bool {
			return other.rule == nil && other.inResult == w.inResult && slices.Equal(other.field, path)
		}
		switch {
		case w.rule != nil && vouches(declaring, w.field):
		case meant != "" && !slices.ContainsFunc(l.watches[tool.Name], isListed) && (!w.needsOffer() || vouches(l.offeredSchema(tool.Name), path)):
			found.faults = append(
				found.faults,
				w.spot.Errorf(
					"no recorded %s has %q, so nothing is checked there; did you mean %q? If not, list both in the schema's `properties`",
					what,
					w.field.String(),
					meant,
				),
			)
		case w.rule != nil && !w.rule.WantsAbsence():
			found.warnings = append(
				found.warnings,
				w.spot.Errorf(
					"no recorded %s has %q, which the rule %s reads; if it is optional, list it in the schema's `properties`",
					what,
					w.field.String(),
					w.rule.Name,
				),
			)
		}
	}
}
