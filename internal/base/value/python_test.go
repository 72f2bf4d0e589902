package value_test

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestParsePython(t *testing.T) {
	for text, want := range map[string]string{
		`{'id': 'A-1', 'paid': True, 'note': None, 'total': 12.50}`:      `{"id":"A-1","paid":true,"note":null,"total":12.5}`,
		`[{'a': (1,), 7: {'x', "it's"}}, {}, [], -1e-07, nan]`:           `[{"a":[1],"7":["x","it's"]},{},[],-1e-7,null]`,
		`{'s': 'a\n\'b\' \xe9 \U0001f600 é', 'b': b'k'}`:                 `{"s":"a\n'b' é 😀 é","b":"k"}`,
		`{'n': Decimal('9.90'), 'u': UUID('ab'), 's': <S.PAID: 'paid'>}`: `{"n":9.9,"u":"ab","s":"paid"}`,
		`{'on': datetime.date(2026, 1, 2), 'o': <a.B object at 0x1>}`:    `{"on":"datetime.date(2026, 1, 2)","o":"<a.B object at 0x1>"}`,
		`Order(id='A-1', items=[Item(sku='x')])`:                         `{"id":"A-1","items":[{"sku":"x"}]}`,
		`id='A-1' success=False`:                                         `{"id":"A-1","success":false}`,
	} {
		if got := value.ParsePython(text); !value.Equal(got, value.MustParse(want)) {
			t.Errorf("%s gave %#v, want %s", text, got.Go(), want)
		}
	}
	for _, text := range []string{"", "plain words", "'text'", "{'a': 1} and more", "{'a': 1", "{'a' 1}", "[see above]", "a=b", "{'a': 'open", "Refund(s)", strings.Repeat("[", 100_000)} {
		if got := value.ParsePython(text); got != nil {
			t.Errorf("%.40s gave %#v", text, got.Go())
		}
	}
}
