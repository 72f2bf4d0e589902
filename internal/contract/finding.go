package contract

import "github.com/callpact/callpact/internal/base/source"

// Finding is one broken clause.
type Finding struct {
	Clause, Path, Message string
	Subject               About
	Level                 Level
	Layer                 Layer
	// Spot is where the clause stands in the suite, if it does.
	Spot source.Spot
	// Unevaluated is set when the rule could not be evaluated.
	Unevaluated bool
	// AtEnd is set where only the end of the conversation shows it, and Claim where a `claims` rule found it.
	AtEnd, Claim bool
	// Turn is where its evidence stands: a reply, counted from 1, or what came before that reply.
	// It is 0 if there is none.
	Turn int
}

// About is what a finding is about.
type About uint8

// The subjects of a finding.
const (
	AboutCall About = iota
	AboutResult
	// AboutReply is for what the model said, as opposed to what it called.
	AboutReply
)

// Level is how much a finding weighs.
type Level uint8

// The levels.
const (
	// LevelError fails its subject.
	LevelError Level = iota
	// LevelWarn is reported, and fails nothing.
	LevelWarn
)

// Layer is the check that made a finding. The judge derives the bucket from it.
type Layer uint8

// The layers. Each is reached only by what has passed those below it here.
const (
	RuleLayer Layer = iota
	SchemaLayer
	OfferLayer
	ParseLayer
	// OracleLayer is the comparison of the two schema checkers.
	OracleLayer
)

// IsClaim reports whether the finding is about words that announce what was not done.
func (f Finding) IsClaim() bool { return f.Claim }

// Warns reports whether the finding fails nothing.
func (f Finding) Warns() bool { return f.Level == LevelWarn }

func (l Level) String() string {
	if l == LevelWarn {
		return "warn"
	}
	return "error"
}
