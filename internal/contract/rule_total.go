package contract

import (
	"math/big"

	"github.com/callpact/callpact/internal/base/value"
)

var totalKind = kind{
	name: "total", holds: "Each field, summed over the calls that did not fail, is at most that.", shape: `{"type": "object", "additionalProperties": {"type": "number"}}`,
	options: []string{"same"}, only: onCalls, reads: "history", apart: true, check: (*evaluation).total,
	read: func(r ruleReader, body *value.Value) {
		pairsOf("{field: limit}", func(r ruleReader, pair *value.Value) Target {
			if pair.Kind != value.Number {
				r.WrongType(pair, "a number, the most that the field may add up to")
			}
			return Target{Limit: pair}
		})(r, body)
		r.readSame()
	},
}

// running is a sum over calls, and the last that added to it.
type running struct {
	sum  big.Rat
	last *Earlier
}

func (e *evaluation) total() {
	for i, field := range e.rule.Fields {
		own, stray := sumOf(e.Arguments, field)
		if !gives(e.Arguments, field) || !e.applies() {
			continue
		} else if stray != nil {
			e.unevaluated(field.String(), "%s is %s, which is not a number", field, stray.Brief())
			continue
		}
		before, limit := e.spent(&e.rule.Targets[i], field), e.rule.Targets[i].Limit
		most, _ := sumOf(limit, nil)
		switch sum := new(big.Rat).Add(own, &before.sum); {
		case sum.Cmp(most) <= 0:
		case before.last == nil || before.sum.Sign() == 0:
			e.broken(field.String(), "%s is %s; its total%s may be at most %s", field, decimal(own), e.stated(e.rule.Same), limit.Text)
		default:
			e.shown(before.last.Turn, field.String(), "%s is %s, which makes %s with the %s of earlier calls%s %s; the total may be at most %s",
				field, decimal(own), decimal(sum), decimal(&before.sum), e.stated(e.rule.Same), before.last.evidence(), limit.Text)
		}
	}
}

// spent adds up the calls that have not failed. One without a result counts unless it was invalid,
// so each call is counted as it is made, and corrected when its result says otherwise.
func (e *evaluation) spent(owner *Target, field Field) (spent running) {
	tool, same := e.name(), e.rule.Same
	part := func(counts func(*Earlier) bool) func(*Earlier, map[string]*running) {
		return func(call *Earlier, sums map[string]*running) {
			if call.Tool != tool || !counts(call) {
				return
			}
			key := keyOf(call.Arguments, same)
			amount, _ := sumOf(call.Arguments, field)
			if keepFirst(sums, key, &running{}); call.Result == nil || call.Result.Succeeded() {
				sums[key].last = call
			}
			sums[key].sum.Add(&sums[key].sum, amount)
		}
	}
	type role struct {
		*Target
		name string
	}
	key, made := keyOf(e.Arguments, same), part(func(call *Earlier) bool { return !call.Invalid })
	for _, added := range []*running{
		ofSuccesses(e.Past, indexKey{role{owner, "ran though invalid"}, tool}, part(func(call *Earlier) bool { return call.Invalid }))[key],
		ofCalls(e.Past, indexKey{role{owner, "made"}, tool}, made)[key],
		ofTurn(e.Turn, indexKey{owner, tool}, made)[key],
	} {
		if added != nil {
			spent.sum.Add(&spent.sum, &added.sum)
			if spent.last == nil || added.last != nil && added.last.number > spent.last.number {
				spent.last = added.last
			}
		}
	}
	if undone := ofResults(e.Past, indexKey{role{owner, "failed"}, tool}, part(func(call *Earlier) bool { return !call.Invalid && call.Failed() }))[key]; undone != nil {
		spent.sum.Sub(&spent.sum, &undone.sum)
	}
	return spent
}

// sumOf adds up the numbers in a field, and also returns a value there that is no number.
func sumOf(v *value.Value, field Field) (sum *big.Rat, stray *value.Value) {
	sum = new(big.Rat)
	cell{value: gather(v, field)}.leaves(func(c cell) {
		if c.value.Kind != value.Number {
			stray = c.value
		} else if n, ok := new(big.Rat).SetString(c.value.Text); ok {
			sum.Add(sum, n)
		}
	})
	return sum, stray
}

func decimal(n *big.Rat) string {
	digits, _ := n.FloatPrec()
	return value.Shorten(n.FloatString(digits), 80)
}
