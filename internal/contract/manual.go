package contract

import "github.com/callpact/callpact/internal/base/value"

// ManualEntry is what the manual and an editor say of a kind of rule.
type ManualEntry struct {
	// Topic is the heading that it stands under.
	Topic string
	// Forms are the ways to write it.
	Forms []string
	// Holds says when it holds, in plain text, and is all that an editor shows. Details go on from there, in Markdown.
	Holds, Details string
}

const (
	oneCallTopic  = "On one call"
	originTopic   = "On where a value came from"
	sequenceTopic = "On what came before and after"
	resultTopic   = "On a result"
)

// Manual returns each kind's entry.
func Manual() []ManualEntry {
	return mapped(kinds, func(k *kind) ManualEntry { return k.manual })
}

// KindSchemas returns an object with the JSON Schema of each kind's value.
func KindSchemas() *value.Value {
	schemas := value.NewObject()
	for _, k := range kinds {
		described := value.MustParse(k.shape).With("description", value.NewString(k.manual.Holds))
		schemas = schemas.With(k.name, described)
	}
	return schemas
}
