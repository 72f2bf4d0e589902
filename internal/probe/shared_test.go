package probe

import (
	"os"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/protocol"
)

func TestOutsideSuites(t *testing.T) {
	for _, name := range []string{"contracts", "published", "reports"} {
		everyRuleIsBrokenAlone(t, testkit.SharedData(t, name, "suite.yaml"))
	}
}

func TestSchemasFromTraffic(t *testing.T) {
	traffic, err := os.ReadFile(testkit.SharedData(t, "traffic", "exchanges.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	s := parse(t, `{callpact: 1, agent: [run]}`)
	seen := map[string]bool{}
	probes := 0
	for line := range strings.Lines(string(traffic)) {
		exchange, err := value.ParseLenient(line)
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range protocol.ByName(exchange.Get("protocol").Str()).Offered(exchange.Get("request")) {
			if seen[tool.Parameters.Fingerprint()] {
				continue
			}
			seen[tool.Parameters.Fingerprint()] = true
			set, err := Construct(s, []conversation.Tool{tool})
			if err != nil {
				t.Fatal(err)
			}
			r, err := set.Judge((check.Checker{Suite: s}).Check)
			if err != nil {
				t.Fatal(err)
			}
			probes += len(r.Probes)
			if r.Mislabels != nil || r.Gaps != nil || !r.has(tool.Name+"/valid/minimal") {
				t.Errorf("%s: gaps %v, %d mislabelled", tool.Parameters.JSON(), r.Gaps, len(r.Mislabels))
			}
		}
	}
	if t.Logf("%d schemas, %d probes", len(seen), probes); len(seen) == 0 {
		t.Error("the traffic offers no tools")
	}
}
