package schema

import (
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// The library cannot be stopped once it runs, and it tries every branch to the end. So its work is
// priced beforehand, in steps, and the oracle abstains if that passes the budget.

// affordable reports whether the library is sure to finish soon.
func affordable(root *node, v *value.Value, patternSteps int) bool {
	p := pricer{budget{patternSteps: patternSteps}}
	p.visit(root, v, 0)
	return p.exceeded == ""
}

// affordableToCompile allows for the library's check of a schema against its metaschema.
func affordableToCompile(c *compiler) bool {
	price := 0
	for _, n := range c.inOrder {
		if n.enum != nil && n.enum.types != stringType {
			price += uniquenessPrice(n.enum.oraclePrice, len(n.enum.values))
		} else if n.enum != nil {
			price += 8 * n.enum.oraclePrice
		}
	}
	return len(c.inOrder) <= maxOracleSubschemas && price <= limits.SchemaSteps
}

type pricer struct{ budget }

// visit prices a subschema and all that it may lead to. The trail stands for the length of the way
// here, which the library spells out piece by piece in each error.
func (p *pricer) visit(n *node, v *value.Value, trail int) {
	if n == nil {
		return
	}
	trail += 1 + len(v.Key)/16
	price := 6 + len(v.Kids) + trail + trail*trail/32
	if v.Kind < value.Array {
		price += comparisonPrice(v)
	}
	if !p.spend(price) || !n.types.admits(v) {
		return
	}
	for _, allowed := range [...]*choices{n.constant, n.enum} {
		if allowed == nil || !p.spend(allowed.oraclePrice) {
			continue
		}
		if v.Kind != value.String && allowed.types&typesByKind[v.Kind] != 0 {
			p.spend(len(allowed.values) * comparisonPrice(v))
		}
	}
	switch v.Kind {
	case value.Number:
		p.priceNumber(n.numbers)
	case value.String:
		p.priceString(n.strings, v)
	case value.Array:
		p.visitItems(n, v, trail)
	case value.Object:
		p.visitMembers(n, v, trail)
	}
	for _, sub := range n.inPlace {
		p.visit(sub, v, trail)
	}
}

func (p *pricer) priceNumber(r *numberRules) {
	if r == nil {
		return
	}
	for _, b := range [...]*bound{r.minimum, r.maximum, r.exclusiveMinimum, r.exclusiveMaximum, r.multipleOf} {
		if b != nil {
			p.spend(numberPrice(b.literal))
		}
	}
}

func (p *pricer) priceString(r *stringRules, v *value.Value) {
	if r == nil {
		return
	}
	if r.format != nil {
		p.spend(8 + len(v.Text)/4)
	}
	if r.pattern != nil && r.pattern.backtracking != nil {
		p.match(r.pattern, v.Text) // only running it can tell
	} else if r.pattern != nil {
		p.spend(r.pattern.steps(v.Text))
	}
}

func (p *pricer) visitItems(n *node, v *value.Value, trail int) {
	r := n.arrays
	if r != nil && r.unique {
		p.spend(uniquenessPrice(comparisonPrice(v), len(v.Kids)))
	}
	for i := 0; i < len(v.Kids) && p.exceeded == ""; i++ {
		schema := n.unevaluatedItems
		if r != nil {
			p.visit(r.contains, &v.Kids[i], trail)
			if r.item(i) != nil {
				schema = r.item(i)
			}
		}
		p.visit(schema, &v.Kids[i], trail)
	}
}

func (p *pricer) visitMembers(n *node, v *value.Value, trail int) {
	r := n.objects
	if r == nil {
		r = &objectRules{}
	}
	p.spend(len(r.properties)/4 + 2*len(r.required))
	for _, d := range r.dependencies {
		p.spend(1 + len(d.required)*(4+trail))
	}
	for i := 0; i < len(v.Kids) && p.spend(len(v.Kids[i].Key)/8); i++ {
		member := &v.Kids[i]
		if r.names != nil {
			p.visit(r.names, value.NewString(member.Key), trail)
		}
		declared := r.properties[member.Key]
		p.visit(declared, member, trail)
		for _, entry := range r.patterns {
			if p.match(entry.pattern, member.Key) {
				declared = entry.schema
				p.visit(declared, member, trail+len(entry.pattern.re2)/16)
			}
		}
		if declared == nil && r.additional != nil {
			p.visit(r.additional, member, trail)
		} else if declared == nil {
			p.visit(n.unevaluatedProperties, member, trail)
		}
	}
}

// comparisonPrice is the price of reading a whole value, as the library does to compare it.
func comparisonPrice(v *value.Value) int {
	price := 1 + len(v.Key)/bytesPerStep
	switch v.Kind {
	case value.Number:
		price += numberPrice(v.Text)
	case value.String:
		price += len(v.Text) / bytesPerStep
	}
	for i := range v.Kids {
		price += comparisonPrice(&v.Kids[i])
	}
	return price
}

// numberPrice is high because the library writes each number out as a big fraction.
func numberPrice(literal string) int {
	switch {
	case value.CheckNumber(literal, 0) != nil:
		return limits.SchemaSteps
	case strings.ContainsAny(literal, "eE"):
		return 100 + len(literal)
	}
	return 4 + len(literal)
}

// uniquenessPrice allows for every pair, since the library's hash drops signs and nesting.
func uniquenessPrice(whole, count int) int {
	return min(whole, limits.SchemaSteps) * (1 + count/2)
}
