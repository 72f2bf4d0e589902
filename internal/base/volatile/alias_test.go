package volatile

import (
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestAMatchIsTranslatedWithinALongerText(t *testing.T) {
	var exempt Set
	if err := exempt.Add(`/run-\w{4}/`); err != nil {
		t.Fatal(err)
	}
	aliases := exempt.Matches(value.MustParse(`["in /tmp/run-aaaa"]`), value.MustParse(`["in /tmp/run-bbbb"]`))
	for text, want := range map[string]string{
		"run-aaaa":                    "run-bbbb",
		"/tmp/run-aaaa/note.txt":      "/tmp/run-bbbb/note.txt",
		"run-aaaa and run-aaaa":       "run-bbbb and run-bbbb",
		"run-aaaab, or else run-aaaa": "run-aaaab, or else run-bbbb",
	} {
		got := Translate(value.NewString(text), aliases, false)
		if back := Translate(got, aliases, true); got.Text != want || back.Text != text {
			t.Errorf("%q gives %q, and then %q", text, got.Text, back.Text)
		}
	}
}
