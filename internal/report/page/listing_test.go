package page

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestAMarkLandsOnItsField(t *testing.T) {
	long := strings.Repeat("k", 90)
	v := value.MustParse(`{"stops":[{"depot":"a"},{"depot":"b"}],"a.b":1.50,"` + long + `":2,"many":[` + strings.Repeat("0,", 99) + `7]}`)
	for path, want := range map[string]string{
		"stops[1].depot":      `"depot": "b"`,
		"stops[0]":            `{"depot": "a"},`,
		"stops[1].window.end": `"window.end": (missing)`,
		"stops.depot":         `"stops": [{"depot": "a"}, {"depot": "b"}],`,
		"stops[5]":            `"stops": [{"depot": "a"}, {"depot": "b"}],`,
		`"a.b"`:               `"a.b": 1.50,`,
		long[:80] + "…":       `"` + long + `": 2,`,
		"many[99]":            "7",
		"absent":              `"absent": (missing)`,
		`["`:                  `"[\"": (missing)`,
	} {
		text, spans := List(v, []Mark{{Path: path, Absent: true}})
		if span := spans[0]; span.First == 0 || span.First != span.Last || strings.TrimSpace(strings.Split(text, "\n")[span.First-1]) != want {
			t.Errorf("%s is marked at %v, want on %s, in:\n%s", path, span, want, text)
		}
	}
}

func TestAMarkWithoutAFieldLeavesAShortValueOnOneLine(t *testing.T) {
	text, spans := List(value.MustParse(`{"a":1}`), []Mark{{Path: "", Absent: true}, {Path: "b"}})
	if text != `{"a": 1}` || spans[0] != (Span{}) || spans[1] != (Span{}) {
		t.Errorf("got %s with %v", text, spans)
	}
}

func TestAMarkCoversAllOfALongArray(t *testing.T) {
	text, spans := List(value.MustParse(`{"a":[`+strings.Repeat("0,", 99)+`0]}`), []Mark{{Path: "a"}})
	if want := (Span{2, shownKids + 4}); spans[0] != want || !strings.Contains(text, "… 50 more") {
		t.Errorf("got %v, want %v, in:\n%s", spans[0], want, text)
	}
}
