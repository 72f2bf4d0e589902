package contract

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// kinds are the kinds of rule. Each is defined in a file rule_NAME.go.
var kinds = []*kind{
	&catalogKind, &exclusiveKind, &atLeastOneKind, &togetherKind, &requireKind, &forbidKind, &orderedKind,
	&afterKind, &fromKind, &uniqueKind, &assertKind, &echoKind, &intentKind,
	&groundedKind, &notAfterKind, &stateKind, &confirmedKind, &thenKind, &atMostKind, &totalKind, &noRepeatKind, &turnKind,
}

// kind is all that is particular to one kind of rule.
type kind struct {
	// name is the rule's key. holds says when it holds, and shape is the JSON Schema of its value, both for editors.
	name, holds, shape string
	// options are the further keys that it takes.
	options []string
	only    scope
	// reads is intent, history, or messages, which includes history, if the verdict depends on that.
	reads string
	// apart marks a kind that checks each of its fields alone, and onAbsence one that a missing field can break.
	apart, onAbsence bool
	// atEnd marks a kind that is judged once the conversation has ended.
	atEnd bool
	read  func(r ruleReader, body *value.Value)
	check func(*evaluation)
}

// scope is what a kind is limited to, if anything.
type scope uint8

const (
	onCalls scope = iota + 1
	onResults
)

const (
	textShape  = `{"$ref": "#/definitions/text"}`
	textsShape = `{"$ref": "#/definitions/texts"}`
	pairsShape = `{"type": "object", "additionalProperties": ` + textShape + `}`
)

// RuleKinds are the keys of which a rule has exactly one, and RuleKeys all that it may have.
var (
	RuleKinds = namesOf(kinds, func(k *kind) string { return k.name })
	RuleKeys  = append([]string{"name", "message", "when", "unless", "strict", "same", "tools"}, RuleKinds...)
)

func kindsWith(option string) (names []string) {
	for _, k := range kinds {
		if slices.Contains(k.options, option) {
			names = append(names, k.name)
		}
	}
	return names
}

// KindSchemas returns an object with the JSON Schema of each kind's value.
func KindSchemas() *value.Value {
	schemas := value.NewObject()
	for _, k := range kinds {
		schemas = schemas.With(k.name, value.MustParse(k.shape).With("description", value.NewString(k.holds)))
	}
	return schemas
}
