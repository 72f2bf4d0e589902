package contract

import "github.com/callpact/callpact/internal/base/source"

// Finding is one broken clause.
type Finding struct {
	Clause, Path, Message string
	// Spot is where the clause stands in the suite, if it does.
	Spot source.Spot
	// Unevaluated is set when the rule could not be evaluated.
	Unevaluated bool
	// Turn is where its evidence stands: a reply, counted from 1, or what came before that reply. It is 0 if there is none.
	Turn int
}
