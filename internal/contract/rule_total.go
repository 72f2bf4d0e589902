package contract

import (
	"fmt"
	"math/big"

	"github.com/callpact/callpact/internal/base/value"
)

var totalKind = kind{
	name:    "total",
	shape:   `{"type": "object", "additionalProperties": {"type": "number"}}`,
	options: []string{"same"},
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"total: {field: N}"},
		Holds: "Each field, summed over this call and the tool's earlier ones that did not fail, is at most " +
			"that.",
		Details: "A negative amount frees nothing.",
	},
	on:    onCalls,
	reads: []Input{HistoryInput},
	apart: true,
	read:  ruleReader.readTotal,
	check: (*evaluation).total,
	probe: probeTotal,
}

func (r ruleReader) readTotal(body *value.Value) {
	pairsOf("{field: limit}", ruleReader.limitTarget)(r, body)
	r.readSame()
}

func (r ruleReader) limitTarget(pair *value.Value) Target {
	if pair.Kind != value.Number {
		r.WrongType(pair, "a number, the most that the field may add up to")
	}
	return Target{Limit: pair}
}

// running is a sum over calls, and the last that added to it.
type running struct {
	sum  big.Rat
	last *Earlier
}

func (e *evaluation) total() {
	for i, field := range e.rule.Fields {
		if gives(e.Arguments, field) && e.applies() {
			e.checkTotal(field, &e.rule.Targets[i])
		}
	}
}

func (e *evaluation) checkTotal(field Field, target *Target) {
	own, stray := sumOf(e.Arguments, field)
	if stray != nil {
		e.unevaluated(field.String(), "%s is %s, which is not a number", field, stray.Brief())
		return
	}
	before := e.spent(target, field)
	most, _ := new(big.Rat).SetString(target.Limit.Text)
	sum := new(big.Rat).Add(own, &before.sum)
	switch {
	case sum.Cmp(most) <= 0:
	case before.last == nil || before.sum.Sign() == 0:
		e.broken(field.String(), "%s is %s; its total%s may be at most %s",
			field, decimal(own), e.stated(e.rule.Same), target.Limit.Text)
	default:
		left := new(big.Rat).Sub(most, &before.sum)
		if left.Sign() < 0 {
			left.SetInt64(0)
		}
		earlier := fmt.Sprintf("the %s of earlier calls%s %s",
			decimal(&before.sum), e.stated(e.rule.Same), before.last.evidence())
		e.shown(
			before.last.Turn,
			field.String(),
			"%s is %s, which makes %s with %s; the total may be at most %s, so %s is left",
			field,
			decimal(own),
			decimal(sum),
			earlier,
			target.Limit.Text,
			decimal(left),
		)
	}
}

// spent adds up the calls that have not failed. One without a result counts unless it was invalid,
// so each call is counted as it is made, and corrected when its result says otherwise.
func (e *evaluation) spent(owner *Target, field Field) (spent running) {
	made := e.summing(field, func(call *Earlier) bool { return !call.Invalid })
	ranAnyway := e.summing(field, func(call *Earlier) bool { return call.Invalid && !call.Failed() })
	failed := e.summing(field, func(call *Earlier) bool { return !call.Invalid && call.Failed() })

	key := ofTool(e.name(), keyOf(e.Arguments, e.rule.Same))
	spent.add(ofResults(e.Past, indexKey{owner, "ran anyway"}, ranAnyway)[key])
	spent.add(ofCalls(e.Past, indexKey{owner, "made"}, made)[key])
	spent.add(ofTurn(e.Turn, indexKey{owner, "made"}, made)[key])
	if undone := ofResults(e.Past, indexKey{owner, "failed"}, failed)[key]; undone != nil {
		spent.sum.Sub(&spent.sum, &undone.sum)
	}
	return spent
}

// summing returns what indexes the sums of a field over the calls that count.
func (e *evaluation) summing(field Field, counts func(*Earlier) bool) func(*Earlier, map[string]*running) {
	return func(call *Earlier, sums map[string]*running) {
		if !e.governs(call) || !counts(call) {
			return
		}
		key := ofTool(call.Tool, keyOf(call.Arguments, e.rule.Same))
		keepFirst(sums, key, &running{})
		amount, _ := sumOf(call.Arguments, field)
		sums[key].sum.Add(&sums[key].sum, amount)
		if !call.Failed() {
			sums[key].last = call
		}
	}
}

// add takes in another sum, which may be nil.
func (r *running) add(other *running) {
	if other == nil {
		return
	}
	r.sum.Add(&r.sum, &other.sum)
	if r.last == nil || other.last != nil && other.last.number > r.last.number {
		r.last = other.last
	}
}

// sumOf adds up the positive numbers in a field, since a negative one frees nothing, and also returns a value there
// that is no number.
func sumOf(v *value.Value, field Field) (sum *big.Rat, stray *value.Value) {
	sum = new(big.Rat)
	cell{value: gather(v, field)}.leaves(func(c cell) {
		if c.value.Kind != value.Number {
			stray = c.value
		} else if n, ok := new(big.Rat).SetString(c.value.Text); ok && n.Sign() > 0 {
			sum.Add(sum, n)
		}
	})
	return sum, stray
}

func decimal(n *big.Rat) string {
	places, _ := n.FloatPrec()
	return value.Shorten(n.FloatString(places), 80)
}

func probeTotal(rule *Rule) Probing {
	probing := Probing{Circumstances: []Circumstance{{Act: Repeated}}, Sums: true}
	for i, target := range rule.Targets {
		probing.Pivots = append(probing.Pivots, target.Limit)
		probing.Examples = append(probing.Examples, Example{Operand{ArgumentsRoot, rule.Fields[i]}, value.NewInt(1)})
	}
	return probing
}
