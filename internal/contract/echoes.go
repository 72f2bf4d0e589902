package contract

import (
	"slices"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/words"
)

// onlyEchoes reports whether a value is one of the call's own arguments, which its result only repeats. As a field of a
// record that has other data, the result vouches for it. The call may be nil.
func (e *Earlier) onlyEchoes(text string) bool {
	if e == nil || e.Arguments == nil {
		return false
	}
	folded, key := words.Fold(text), words.Key(text)
	isOwn := false
	eachScalar(e.Arguments, func(argument *value.Value) {
		isOwn = isOwn || words.Key(argument.Text) == key || words.Stands(words.Fold(argument.Text), folded)
	})
	return isOwn && !e.hasRecordOf(e.Result.Data(), key)
}

func eachScalar(v *value.Value, visit func(*value.Value)) {
	if v.Given() && v.Kind < value.Array {
		visit(v)
	}
	for i := range v.Kids {
		eachScalar(&v.Kids[i], visit)
	}
}

// asideKey matches the fields that tell of a request or its fate, and hold no data of a record.
var asideKey = dfa.New(
	`(?i)^(status|state|message|msg|detail|note|info|reason|error|code|ok|success|found|exists|` +
		`q|query|search\w*|filter|term|keywords?|input|request\w*|page\w*|limit|offset|has_?more|took|` +
		`total|hits|matches|size|n|num_?\w*|\w*count|total_?(results|hits|items|matches|pages))$`,
)

func (e *Earlier) hasRecordOf(v *value.Value, key string) bool {
	if v == nil {
		return false
	}
	isField := func(member value.Value) bool {
		return member.Kind < value.Array && words.Key(member.Text) == key && !asideKey.MatchString(member.Key)
	}
	isKeyed := func(member value.Value) bool { return words.Key(member.Key) == key && e.isData(member) }
	if slices.ContainsFunc(v.Members(), isKeyed) ||
		slices.ContainsFunc(v.Members(), isField) && slices.ContainsFunc(v.Kids, e.isData) {
		return true
	}
	return slices.ContainsFunc(v.Kids, func(kid value.Value) bool { return e.hasRecordOf(&kid, key) })
}

// isData reports whether a field says something that the call did not.
func (e *Earlier) isData(member value.Value) bool {
	if member.Kind >= value.Array {
		return slices.ContainsFunc(member.Kids, e.isData)
	}
	isSum := member.Key == "total" && member.Text != "0" // an order's, rather than a count of nothing
	isEmpty := member.Text == "" || member.Text == "0" || member.Text == "false"
	isEcho := false
	eachScalar(e.Arguments, func(argument *value.Value) {
		isEcho = isEcho || words.Key(argument.Text) == words.Key(member.Text)
	})
	return !isEmpty && !isEcho && (isSum || !asideKey.MatchString(member.Key))
}
