package contract

import (
	"regexp"

	"github.com/callpact/callpact/internal/base/value"
)

// Probing is what a search needs to know to find calls on each side of a rule. The search varies the rule's operands
// in any case. It asks the judge about each call, so nothing here says what keeps the rule or breaks it.
type Probing struct {
	// Circumstances are what may happen around the call, and bears on the rule.
	Circumstances []Circumstance
	// Pivots are values at which the verdict may turn.
	Pivots []*value.Value
	// Examples give the types of fields that may have no schema.
	Examples []Example
	// Sums says that the verdict turns on a sum of values.
	Sums bool
	Sees Sight
}

// Sight is all that a rule's verdict depends on. A rule can be proved dead only where that is little.
type Sight uint8

const (
	SeesAnything Sight = iota
	// SeesPresence is whether each of its fields is there.
	SeesPresence
	// SeesEachValue is the value of each of its fields, or each element of that, by itself.
	SeesEachValue
	// SeesOrder is how its fields' numbers or times stand to one another.
	SeesOrder
)

// seeing is the probing of a kind that looks at nothing but its own fields.
func seeing(sight Sight) func(*Rule) Probing {
	return func(*Rule) Probing { return Probing{Sees: sight} }
}

// amid is the probing of a kind for which the same circumstances matter in every rule.
func amid(circumstances ...Circumstance) func(*Rule) Probing {
	return func(*Rule) Probing { return Probing{Circumstances: circumstances} }
}

// countsAround are the pivots of a limit on a number of calls, where 0 is none.
func countsAround(most int) []*value.Value {
	if most == 0 {
		return nil
	}
	return []*value.Value{value.NewInt(most), value.NewInt(most - 1)}
}

// Example is a value of the type that a rule takes a field to have.
type Example struct {
	Operand
	Like *value.Value
}

// Circumstance is something that may happen around a call.
type Circumstance struct {
	Act Act
	// Text is what is said. Without one, it is the values in the call.
	Text string
	// Matches, which may be nil, is a pattern that is better said than Text.
	Matches *regexp.Regexp
	// Tool is the one that is called, where the act leaves that open.
	Tool string
	// Shares are the arguments that it is called with as the probed call has them.
	Shares []Field
	// Its result has at Gives what the probed call has at Source, if that is set. A * in Gives is any key.
	Source, Gives Field
}

// Act is what happens in a Circumstance. They happen in this order.
type Act int

const (
	SystemSays Act = iota
	UserSays
	// Called is an earlier call to a tool.
	Called
	// Shown is an earlier call whose result the rule reads.
	Shown
	// Asked is a question of the assistant's, and the user's answer.
	Asked
	// Repeated is an earlier call like the probed one.
	Repeated
	// MovedOn is a message of the user's after all of those.
	MovedOn
	// SaidBeside and CalledBeside are in the probed call's own reply.
	SaidBeside
	CalledBeside
	CalledAfter
	// Ended is a last reply in prose.
	Ended
)

// Probing says how to probe the rule.
func (r *Rule) Probing() Probing { return r.kind.probe(r) }
