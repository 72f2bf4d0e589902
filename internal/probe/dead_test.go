package probe

import (
	"fmt"
	"testing"
)

const deadSuite = `
callpact: 1
catalogs: {sizes: [s, m, l]}
tools:
  - name: t
    parameters:
      type: object
      required: [size, count, late, rate]
      additionalProperties: false
      properties:
        size: {enum: [s, m]}
        sizes: {type: array, items: {enum: [s, l]}}
        count: {type: integer, minimum: 1, maximum: 12}
        late: {type: integer, minimum: 12}
        rate: {type: number, exclusiveMinimum: 0}
        note: {type: string}
        other: {type: string}
        rows: {type: array, items: {type: object, required: [id], properties: {id: {type: string}, tag: {type: string}}}}
    rules: [%s]
`

func TestRuleStatus(t *testing.T) {
	const excluded, guarded = "the schema already excludes every breach", "its guard can never hold"
	for _, c := range []struct{ rules, status, note string }{
		{`{catalog: {size: sizes, sizes: sizes}}`, NeverBroken, excluded},
		{`{require: [count]}`, NeverBroken, excluded},
		{`{require: [rows.id]}`, NeverBroken, excluded},
		{`{at_least_one: [note, size]}`, NeverBroken, excluded},
		{`{together: [size, count]}`, NeverBroken, excluded},
		{`{ordered: [count, late]}`, NeverBroken, excluded},
		{`{name: a, assert: args.count * 2 <= 24}`, NeverBroken, excluded},
		{`{name: a, assert: args.rate > 0 && args.late >= 0}`, NeverBroken, excluded},
		{`{name: a, assert: args.size in catalogs.sizes}`, NeverBroken, excluded},
		{`{when: {size: xl}, require: [note]}`, NeverBroken, guarded},
		{`{when: {sizes: m}, require: [note]}`, NeverBroken, guarded},
		{`{when: {count: "3"}, unique: [note]}`, NeverBroken, guarded},
		{`{unless: {size: [s, m]}, forbid: [note]}`, NeverBroken, guarded},

		{`{require: [rows.tag]}`, BrokenByProbe, ""},
		{`{ordered: [count, late], strict: true}`, BrokenByProbe, ""},
		{`{name: a, assert: args.count * 2 < 24}`, BrokenByProbe, ""},
		{`{name: a, assert: args.rate >= 0.001}`, BrokenByProbe, ""},
		{`{name: a, assert: size(args.note) >= 0}`, BrokenByProbe, ""}, // without a note it cannot be evaluated
		{`{when: {note: null}, require: [other]}`, BrokenByProbe, ""},
		{`{name: a, forbid: [note]}, {name: b, forbid: [note, other]}`, BrokenByProbe, "no probe breaks it without another rule"},

		{`{name: a, assert: args.late * args.late != 15129}`, NotConstructed, ""},
	} {
		r := agreed(t, parse(t, fmt.Sprintf(deadSuite, c.rules)))
		if rule := r.Rules[0]; rule.Status() != c.status || rule.Note() != c.note || r.Fails() != (c.status == NeverBroken) {
			t.Errorf("%s is %s (%s), want %s (%s)", c.rules, rule.Status(), rule.Note(), c.status, c.note)
		}
	}
}
