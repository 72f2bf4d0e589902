package contract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
)

// Rule is one declared rule, on a call, a result or a structured answer. It does not say which kind it is: what
// differs between kinds is in its fields and methods.
type Rule struct {
	// Name is the rule's clause in findings and goldens.
	Name, Message string
	Level         Level
	When, Unless  []Guard
	// Root is what it checks: ArgumentsRoot or ResultRoot.
	Root string

	// Wide marks a suite-wide rule. It is for the tools that fit the globs in Tools, or for all, if they have the
	// fields in Needs.
	Wide  bool
	Tools []string
	Needs []Field

	// Fields are what the rule is about, and Targets, if it has any, go with them one to one.
	Fields  []Field
	Targets []Target
	// EveryField marks a rule that lists no fields, since any may concern it.
	EveryField bool
	// Peers are the other tools that it turns on, and Same the arguments in which calls must agree to count.
	Peers []string
	Same  []Field

	// Assert is its expression, if it has one, and Paths are what that reads, itself or through Lets.
	Assert *expr.Program
	Paths  [][]string
	// Catalogs, Entities and Lets are all that the rule reads.
	Catalogs []*Catalog
	Entities []*Entity
	Lets     []*Let

	Spot source.Spot
	// Meaning is the rule as written, without its message.
	Meaning *value.Value

	// number is its place among all of the contract's rules.
	number int
	kind   *kind
	inputs []Input
	// arguments are the places where a suite-wide rule names one.
	arguments []fieldUse

	// These are settings that only the rule's own kind reads.
	most           int
	strict, silent bool
	pattern        *regexp.Regexp
	// claim is the pattern of a rule that reads every reply.
	claim *dfa.Pattern
}

// Guard holds when the field has one of the values. A null among them stands for absent.
type Guard struct {
	Field  Field
	Values []value.Value
}

// Target is what a field is compared with: a catalog, a field of a tool's result, an argument, an entity's field,
// or a limit.
type Target struct {
	Catalog *Catalog
	// Tool may also be UserSource or SystemSource.
	Tool  string
	Field Field
	// Or are the further sources of a `from`.
	Or []Target
	// Entity must have one of Values in Field.
	Entity *Entity
	Values []value.Value
	Limit  *value.Value
}

// Sources returns the sources of a `from`, of which any one will do.
func (t Target) Sources() []Target {
	return slices.Concat([]Target{{Tool: t.Tool, Field: t.Field}}, t.Or)
}

// Reads reports whether the rule's verdict depends on an input.
func (r *Rule) Reads(input Input) bool {
	return slices.Contains(r.inputs, input) || input == HistoryInput && r.Reads(MessagesInput)
}

// Operands returns the fields that the rule reads, other than in its guards and its expression.
func (r *Rule) Operands() []Operand {
	if r.kind.operands != nil {
		return r.kind.operands(r)
	}
	return r.ownOperands()
}

func (r *Rule) ownOperands() []Operand {
	operands := mapped(r.Fields, func(field Field) Operand { return Operand{r.Root, field} })
	for _, field := range r.Same {
		if !slices.ContainsFunc(r.Fields, field.Is) {
			operands = append(operands, Operand{r.Root, field})
		}
	}
	return operands
}

// Guards returns the rule's `when`, and then its `unless`.
func (r *Rule) Guards() []Guard { return slices.Concat(r.When, r.Unless) }

// StopsCalls reports whether the rule is judged in time to refuse a call.
func (r *Rule) StopsCalls() bool { return r.kind.judged == atOnce }

// ReadsProse reports whether the rule is on what the model says, rather than on a call.
func (r *Rule) ReadsProse() bool { return r.kind.judged == inProse }

// WantsAbsence is true for a rule whose fields no sound call has.
func (r *Rule) WantsAbsence() bool { return r.kind.absence == absenceIsWanted }

// Keyword returns the keyword that says in a JSON Schema what the rule says, or "" if none can.
func (r *Rule) Keyword() string {
	if r.kind.keyword != "" && len(r.Guards()) > 0 {
		return "if"
	}
	return r.kind.keyword
}

// CatalogFor returns the catalog that the rule holds a dotted field to, or nil.
func (r *Rule) CatalogFor(field string) *Catalog {
	for i, target := range r.Targets {
		if r.Fields[i].String() == field {
			return target.Catalog
		}
	}
	return nil
}

// Covers reports whether the rule settles the same question as another, about all that the other is about.
// Their answers may differ.
func (r *Rule) Covers(other *Rule) bool {
	sameQuestion := r.kind == other.kind || r.kind.listsValues && other.kind.listsValues
	if !sameQuestion || r.EveryField != other.EveryField {
		return false
	}
	own := r.subjects()
	return !slices.ContainsFunc(other.subjects(), func(subject string) bool { return !slices.Contains(own, subject) })
}

func (r *Rule) subjects() []string {
	subjects := namesOf(r.Fields, Field.String)
	for _, target := range r.Targets {
		if target.Entity != nil {
			subjects = append(subjects, target.Entity.Name+"."+target.Field.String())
		}
	}
	for _, path := range r.Paths {
		subjects = append(subjects, strings.Join(path, "."))
	}
	return subjects
}
