package contract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

var groundedKind = kind{
	name:  "grounded",
	shape: textsShape,
	manual: ManualEntry{
		Topic: originTopic,
		Forms: []string{"grounded: [a, b]", "grounded: ids"},
		Holds: "Each value stands whole in an earlier system or user message, or in a successful result.",
		Details: "In a result it may be a value, a key or text, but not part of a longer id, address or number. Tool " +
			"descriptions, errors and the model's own words are no source. Nor is a result's echo of its call's own " +
			"argument, unless that is a field of a record with other data. `ids` means every argument that is an " +
			"identifier by its name (`id`, `order_id`, `itemIds`, `uuid`, `sku`) or by its shape: a string of 5 or " +
			"more characters, with a digit and no space. Dates, amounts, enum values, paths, URLs and sentences in " +
			"scripts without spaces are not.",
	},
	on:    onAnything,
	reads: []Input{MessagesInput, SystemTooInput},
	apart: true,
	read:  ruleReader.readGrounded,
	check: (*evaluation).grounded,
	probe: probeGrounded,
}

func (r ruleReader) readGrounded(body *value.Value) {
	if body.Str() != "ids" {
		fieldsOf(1)(r, body)
		return
	}
	r.rule.EveryField = true
	r.rule.Name = cmp.Or(r.rule.Name, "grounded:ids")
}

func (e *evaluation) grounded() {
	if e.rule.EveryField && e.applies() {
		e.checkGrounds(e.root, nil, func() string { return "" })
	}
	for i, field := range e.rule.Fields {
		e.rows(e.rule.Fields[i:i+1], func(row []cell) { e.checkGrounds(row[0].value, field, row[0].path) })
	}
}

// checkGrounds checks every string and number in a value.
func (e *evaluation) checkGrounds(v *value.Value, field Field, path func() string) {
	if v == nil || e.full() {
		return
	}
	for i := range v.Kids {
		kid := &v.Kids[i]
		if v.Kind == value.Array {
			e.checkGrounds(kid, field, func() string { return path() + "[" + strconv.Itoa(i) + "]" })
			continue
		}
		memberPath := func() string { return strings.TrimPrefix(path()+"."+kid.Key, ".") }
		e.checkGrounds(kid, append(slices.Clip(field), kid.Key), memberPath)
	}
	if !e.needsGrounds(v, field) {
		return
	}
	sources := []excerpt{e.Past.excerpt(""), e.Past.excerpt(UserSource), e.Past.excerpt(SystemSource)}
	if !mentions(sources, v) {
		hint, place := nearest(v.Text, sources[0].candidates(), sources[1].candidates(), sources[2].candidates())
		e.shown(place.turn, path(), "%s is %s, which is in no earlier message or result; look it up or ask the user%s",
			path(), v.Brief(), hint)
	}
}

func (e *evaluation) needsGrounds(v *value.Value, field Field) bool {
	if v.Kind != value.String && v.Kind != value.Number {
		return false
	}
	return !e.rule.EveryField || IsIdentifier(field, v) && !e.rootSchema.Enumerates(field)
}

func probeGrounded(*Rule) Probing {
	return Probing{Circumstances: []Circumstance{{Act: UserSays}}, Pivots: []*value.Value{value.NewString("ID-4711")}}
}
