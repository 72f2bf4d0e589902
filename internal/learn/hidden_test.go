package learn

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
)

func redacting(t *testing.T, pattern string) *suite.Suite {
	t.Helper()
	return parse(t, "{callpact: 1, rules: [{at_most: 9}], redact: ["+value.Quote(pattern)+"]}")
}

func TestNoRuleIsBuiltFromWhatIsRedacted(t *testing.T) {
	for _, row := range []struct{ reason, pattern, stage, lacks, keeps string }{
		{"a state, which a name has in lower case", `VIP-[A-Z]+`, "VIP-ANN", "vip", "look-up-the-order-first"},
		{"a state that was stored redacted", `unused`, "[redacted]", "redacted", "look-up-the-order-first"},
		{"a field of a thing", `^stage$`, "paid", "stage", "cents-within-the-order"},
		{"a field in an expression", `^total_cents$`, "paid", "total_cents", "order-is-paid"},
		{"the key of a thing", `^order_id$`, "paid", "order_id", "ask-first"},
		{"a tool", `^get_order$`, "paid", "get_order", "order-is-paid"},
	} {
		l, text := learnt(t, redacting(t, row.pattern), sourceOf(12, refund{stage: row.stage}))
		if strings.Contains(strings.ToLower(text), row.lacks) || !strings.Contains(namesOf(l.Rules), row.keeps) {
			t.Errorf("%s: want %s and no %s in:\n%s", row.reason, row.keeps, row.lacks, text)
		}
	}
}

func TestAnExceptionShowsNothingRedacted(t *testing.T) {
	// A finding cuts the answer short, somewhere within one of these.
	answer := "Write to " + strings.Repeat("secretname@example.com ", 9)
	for pad := range 3 {
		odd := refund{said: strings.Repeat("Hm, so. ", pad) + answer}
		l, text := learnt(t, redacting(t, `\w+@example\.com|call-\d+`), sourceOf(60, refund{}, odd))
		exceptions := ruleNamed(t, l, "ask-first").Exceptions
		shown := fmt.Sprint(exceptions) + text
		if len(exceptions) != 1 || regexp.MustCompile(`secr|user60|@|call-\d`).MatchString(shown) {
			t.Errorf("got %s", shown)
		}
	}
}
