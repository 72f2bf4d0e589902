package schema

import (
	"fmt"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// These keep the parts of a check within what limits.SchemaSteps allows for the whole.
const (
	// maxFanOut bounds the subschemas that apply to one and the same value.
	maxFanOut = 100_000
	// maxNesting bounds subschemas entered and not yet left, and so the stack.
	maxNesting = 10_000
	// maxDynamicAnchors bounds the targets of one $dynamicRef.
	maxDynamicAnchors = 100
	// maxPatternSize bounds a schema's patterns, with their classes and repeats written out.
	maxPatternSize = 2_000_000
	// bytesPerStep is how much text can be scanned in the time of one step.
	bytesPerStep = 32
)

var (
	tooManySteps = fmt.Sprintf("checking the value against its schema takes more than the limit of %d steps",
		limits.SchemaSteps)
	tooDeep = fmt.Sprintf("checking the value against its schema nests deeper than the limit of %d subschemas",
		maxNesting)
	tooSlow = fmt.Sprintf("matching the value against the schema's patterns takes more than the limit of %d steps",
		limits.PatternSteps)
)

// budget meters the work on one value. It counts steps, so that the outcome is the same on any
// machine.
type budget struct {
	steps        int
	patternSteps int
	// exceeded names the limit that was passed. No answer counts after that.
	exceeded string
}

func (b *budget) spend(steps int) bool {
	b.steps += steps
	if b.steps > limits.SchemaSteps {
		b.exceed(tooManySteps)
	}
	return b.exceeded == ""
}

func (b *budget) exceed(limit string) {
	if b.exceeded == "" {
		b.exceeded = limit
	}
}

func (b *budget) match(p *pattern, text string) bool {
	if !b.spend(p.steps(text)) {
		return false
	}
	if p.backtracking == nil {
		return p.matchLinear(text)
	}
	matched, left := p.backtracking.search(text, limits.PatternSteps-b.patternSteps)
	b.patternSteps = limits.PatternSteps - left
	if left < 0 {
		b.exceed(tooSlow)
	}
	return matched
}

// size is the steps that it takes to read a whole value.
func size(v *value.Value) int {
	steps := 1 + len(v.Key)/bytesPerStep
	if v.Kind < value.Array {
		steps += len(v.Text) / bytesPerStep
	}
	for i := range v.Kids {
		steps += size(&v.Kids[i])
	}
	return steps
}

// sliver returns a budget with few steps left, and what this one has for backtracking.
func (b *budget) sliver() budget {
	return budget{steps: limits.SchemaSteps - limits.SchemaSteps/500, patternSteps: b.patternSteps}
}
