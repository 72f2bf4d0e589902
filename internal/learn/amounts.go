package learn

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
)

func noteAmounts(c *observedCall, note func(fact)) {
	for _, argument := range c.Arguments.Members() {
		if argument.Kind == value.Number && isCELName(argument.Key) && !isIdentifier(argument) &&
			isAmount.MatchString(argument.Key) {
			note(fact{kind: amounted, field: argument.Key, is: value.CanonicalNumber(argument.Text)})
		}
	}
}

var isAmount = regexp.MustCompile(`(?i)amount|quantity|qty|price|cost|total|cents|count|size|hours|days|units|credit`)

// farBounds proposes a limit well above an amount's ceiling. A greatest value that many conversations reach, and
// none passes, is a ceiling. One that is merely the largest of a spread says nothing of the next.
func (p *proposal) farBounds() {
	const margin, fewestAtCeiling = 5, 4
	withoutValue := func(f fact) fact {
		f.is = ""
		return f
	}
	numberOf := func(f fact) float64 {
		number, _ := strconv.ParseFloat(f.is, 64)
		return number
	}
	for facts := range runsOf(p.byKind[amounted], withoutValue) {
		top := slices.MaxFunc(facts, func(a, b fact) int { return cmp.Compare(numberOf(a), numberOf(b)) })
		t := p.tools[top.tool]
		isCeiling := p.count[top] >= fewestAtCeiling && 3*p.count[top] >= p.support(t.name) && numberOf(top) > 1
		if !t.writes || !t.has(top.field) || !isCeiling {
			continue
		}
		bound := strconv.FormatFloat(math.Ceil(margin*numberOf(top)), 'f', -1, 64)
		p.add(t.name, Rule{
			Name:     slug(top.field, "is plausible"),
			Body:     value.NewObject("assert", fmt.Sprintf("!has(args.%s) || args.%[1]s <= %s", top.field, bound)),
			standard: standard{support: fewestAtCeiling, allOrNothing: true},
			field:    top.field,
		})
	}
}
