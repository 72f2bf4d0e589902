package expr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

type scope struct{ *value.Value }

func (s scope) Variable(name string) *value.Value    { return s.Get(name) }
func (s scope) History() (any, func(any) *Converted) { return []any{}, nil }
func (s scope) Member(catalog string, v *value.Value) (bool, error) {
	return catalog == "rooms" && v.Str() == "Focus", nil
}

var example = scope{value.MustParse(`{"args": {"n": 7, "f": 7.0, "a": 0.1, "b": 0.2, "none": null, "room": "Focus",
	"text": "` + strings.Repeat("a", 60_000) + `", "big": 9007199254740993, "xs": [1, 2.5], "o": {"z": 1, "y": 2}, "long": [` + strings.Repeat("1,", 999) + `1]}}`)}

func holds(source string) (bool, error) {
	program, err := Compile(source)
	if err != nil {
		return false, err
	}
	return program.Holds(example)
}

func TestExpressionsThatHold(t *testing.T) {
	for _, source := range []string{
		"args.n == args.f && args.n / 2 == 3.5 && args.f / 2.0 == 3.5 && args.f % 2 == 1 && args.n * 0.5 + 1 <= 6",
		"args.a + args.b == 0.3 && size(args.xs) == 2.0 && size(args.xs) * 0.5 == 1 && -args.n < 0.5",
		"args.big != 9007199254740992 && args.big - 1 == 9007199254740992",
		"!has(args.none) && args.none == null && args.absent == null && args.n != null",
		"args.room in catalogs.rooms && !(args.n in catalogs.rooms) && args.f in [7, 8]",
		"args.xs.map(x, x * 2) == [2, 5] && args.o.map(k, k) == ['y', 'z'] && args.o == {'z': 1, 'y': 2}",
		"args.room in catalogs['rooms'] && args.room.replace('o', 'oo') == 'Foocus' && args.xs[0] == 1",
		"args.room + '!' == 'Focus!' && args.room.lowerAscii().startsWith('fo')",
		"timestamp('2026-01-02T00:00:00Z') - timestamp('2026-01-01T00:00:00Z') == duration('24h')",
	} {
		if ok, err := holds(source); !ok {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestExpressionsThatCannotBeEvaluated(t *testing.T) {
	for source, want := range map[string]string{
		"args.typo != 'admin'": "no such key", "args.n / 0 > 1": "division by zero", "args.n": "not true or false", "'x'": "not true or false",
		"intent.x == 1": "there is no intent", "arg.n > 1": "undeclared reference", "args.n >": "at character", "args.room * 2 == 1": "no meaning",
		"args.text.replace('a', args.text) != ''":                      "limit",
		"args.long.all(a, args.long.all(b, args.long.all(c, a == c)))": "limit",
	} {
		if _, err := holds(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", source, err, want)
		}
	}
}

func TestReads(t *testing.T) {
	program, err := Compile("has(args.o.z) && args.xs.all(x, x.k in catalogs.rooms)")
	if err != nil || !strings.Contains(fmt.Sprint(program.Reads), "[args o z] [args xs]") || !strings.Contains(fmt.Sprint(program.Reads), "[catalogs rooms]") {
		t.Errorf("%v, %v", program, err)
	}
}
