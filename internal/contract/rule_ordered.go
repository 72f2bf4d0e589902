package contract

import (
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/value"
)

var orderedKind = kind{
	name:    "ordered",
	shape:   textsShape,
	options: []string{"strict"},
	manual: ManualEntry{
		Topic:   oneCallTopic,
		Forms:   []string{"ordered: [a, b]"},
		Holds:   "Those of these fields that are present do not decrease.",
		Details: "With `strict: true`, they increase. They must be numbers, dates, times or timestamps.",
	},
	on:    onAnything,
	read:  ruleReader.readOrdered,
	check: (*evaluation).ordered,
	probe: seeing(SeesOrder),
}

func (r ruleReader) readOrdered(body *value.Value) {
	fieldsOf(1)(r, body)
	r.rule.strict = r.Flag(r.entry.Get("strict"), false)
}

func (e *evaluation) ordered() {
	e.rows(e.rule.Fields, func(row []cell) {
		var previous cell
		for _, field := range row {
			field.leaves(func(c cell) {
				if previous.value != nil {
					e.checkPair(previous, c)
				}
				previous = c
			})
		}
	})
}

func (e *evaluation) checkPair(a, b cell) {
	order, comparable := compare(a.value, b.value)
	switch {
	case !comparable:
		e.unevaluated(b.path(), "%s (%s) and %s (%s) are not two numbers, dates, times or timestamps",
			a.path(), a.value.Brief(), b.path(), b.value.Brief())
	case order >= 0 && e.rule.strict:
		e.broken(b.path(), "%s (%s) must be above %s (%s)", b.path(), b.value.Brief(), a.path(), a.value.Brief())
	case order > 0:
		e.broken(b.path(), "%s (%s) must not be below %s (%s)", b.path(), b.value.Brief(), a.path(), a.value.Brief())
	}
}

func compare(a, b *value.Value) (order int, comparable bool) {
	if a.Kind == value.Number && b.Kind == value.Number {
		return value.CompareNumbers(a.Text, b.Text), true
	}
	x := parseMoment(a.Str())
	y := parseMoment(b.Str())
	switch {
	case x.hasDate && y.hasDate && x.hasClock != y.hasClock:
		// A bare date has no zone, so it is set against the day that the timestamp itself names.
		return strings.Compare(x.at.Format(time.DateOnly), y.at.Format(time.DateOnly)), true
	case x.shape == y.shape && x.shape != shape{}:
		return x.at.Compare(y.at), true
	}
	return 0, false
}

type shape struct{ hasDate, hasClock, hasZone bool }

type moment struct {
	shape
	at time.Time
}

var layouts = []struct {
	layout string
	shape
}{
	{time.RFC3339, shape{true, true, true}},
	{time.DateOnly, shape{true, false, false}},
	{"15:04", shape{false, true, false}},
	{time.TimeOnly, shape{false, true, false}},
	{"15:04:05Z07:00", shape{false, true, true}},
	{"15:04Z07:00", shape{false, true, true}},
	{"2006-01-02T15:04Z07:00", shape{true, true, true}},
	{"2006-01-02T15:04:05", shape{true, true, false}},
	{"2006-01-02T15:04", shape{true, true, false}},
	{"2006-01", shape{true, false, false}},
}

func parseMoment(text string) moment {
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	minute := strings.Index(text, ":")
	if minute >= 0 && strings.HasPrefix(text[min(minute+3, len(text)):], ":60") {
		// Go has no leap second; the last instant before it keeps the order.
		text = text[:minute+3] + ":59.999999999" + strings.TrimLeft(text[minute+6:], ".0123456789")
	}
	for _, candidate := range layouts {
		if at, err := time.Parse(candidate.layout, text); err == nil {
			return moment{candidate.shape, at}
		}
	}
	return moment{}
}
