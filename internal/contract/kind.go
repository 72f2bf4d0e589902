package contract

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// kind is all that is particular to one kind of rule. Other code asks a Rule what it needs to know, and never which
// kind it is.
type kind struct {
	// name is the rule's key, and shape the JSON Schema of its value, for editors.
	name, shape string
	// options are the further keys that it takes.
	options []string
	manual  ManualEntry

	// on is what it can check, and judged says when.
	on     scope
	judged timing
	// reads is what each of its verdicts depends on. Its read may add to that for one rule.
	reads []Input
	// operands, which may be nil, lists the fields that a rule reads where those are not just its own.
	operands func(*Rule) []Operand

	// apart marks a kind that checks each of its fields alone.
	apart   bool
	absence absence
	// listsValues marks a kind that says which values a field may take.
	listsValues bool
	// keyword says the same in a JSON Schema, if one can.
	keyword string

	read  func(r ruleReader, body *value.Value)
	check func(*evaluation)
	// probe says how to find calls that keep a rule and calls that break it.
	probe func(*Rule) Probing
}

// scope is a set of the things that a rule can check.
type scope uint8

const (
	onCalls scope = 1 << iota
	onResults
	// onAnswers is a model's structured answer.
	onAnswers

	onAnything = onCalls | onResults | onAnswers
)

// timing is when a rule is judged.
type timing uint8

const (
	atOnce timing = iota
	// atEnd is once the conversation has ended.
	atEnd
	// inProse is at each reply that has prose, whatever it calls.
	inProse
)

// absence is what a kind makes of a call that lacks its fields.
type absence uint8

const (
	absenceSkips absence = iota
	absenceMayBreak
	absenceIsWanted
)

// Input is something that a verdict can depend on, beside the value that is checked.
type Input string

const (
	// HistoryInput is the earlier calls and their results.
	HistoryInput Input = "history"
	// MessagesInput is what was said. It includes the history.
	MessagesInput Input = "messages"
	// ReplyInput is the prose and the other calls of a call's own reply.
	ReplyInput Input = "reply"
	// SystemInput is the system prompt, where a rule names it as a source.
	SystemInput Input = "system"
	// SystemTooInput is the system prompt, where a rule can do without it at a loss.
	SystemTooInput Input = "system_too"
	// IntentInput is the case's intent.
	IntentInput Input = "intent"
)

// The roots of an Operand, beside the names of entities. An assert has the same names for them.
const (
	ArgumentsRoot = "args"
	ResultRoot    = "result"
	IntentRoot    = "intent"
)

// Operand is a field that a rule reads.
type Operand struct {
	Root  string
	Field Field
}

const (
	textShape  = `{"$ref": "#/definitions/text"}`
	textsShape = `{"$ref": "#/definitions/texts"}`
	pairsShape = `{"type": "object", "additionalProperties": ` + textShape + `}`
)

// RuleKinds are the keys of which a rule has exactly one, and RuleKeys all that it may have.
var (
	RuleKinds = namesOf(kinds, func(k *kind) string { return k.name })
	RuleKeys  = slices.Concat(
		[]string{"name", "message", "level", "when", "unless"},
		optionKeys(),
		[]string{"tools"},
		RuleKinds,
	)
)

func optionKeys() (keys []string) {
	for _, k := range kinds {
		for _, option := range k.options {
			if !slices.Contains(keys, option) {
				keys = append(keys, option)
			}
		}
	}
	return keys
}

// KindsWith returns the names of the kinds that take an option.
func KindsWith(option string) (names []string) {
	for _, k := range kinds {
		if slices.Contains(k.options, option) {
			names = append(names, k.name)
		}
	}
	return names
}
