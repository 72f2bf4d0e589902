package probe

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestEveryKindHasAWitnessOnEachSide(t *testing.T) {
	unbroken := slices.Clone(contract.RuleKinds)
	for _, path := range []string{"testdata/conversation.yaml", "testdata/rules.yaml", filepath.Join(robotOps(), "suite.yaml")} {
		everyRuleIsBrokenAlone(t, path)
		for _, rule := range constructOnce(t, path).Rules {
			unbroken = slices.DeleteFunc(unbroken, func(kind string) bool { return rule.Meaning.Get(kind) != nil })
		}
	}
	if len(unbroken) > 0 {
		t.Errorf("no test suite has a rule of the kinds %v; add one to testdata/conversation.yaml", unbroken)
	}
	set := constructOnce(t, "testdata/conversation.yaml")
	for _, id := range []string{"cancel_order/rule/ask-first/refused", "pay/valid/receipt/followed", "refund/valid/few/repeated", "wipe_any/rule/quiet"} {
		if !set.has(id) {
			t.Errorf("there is no probe %s", id)
		}
	}
}

func TestTheRetailExampleIsBrokenThroughout(t *testing.T) {
	for _, rule := range agreed(t, load(t, filepath.Join(testkit.Root(), "docs", "examples", "retail", "suite.yaml"))).Rules {
		if rule.Status() != BrokenByProbe {
			t.Errorf("%s %s is %s", rule.Tool, rule.Name, rule.Status())
		}
	}
}

func TestTheAirlineContractHasNoDeadRule(t *testing.T) {
	r := agreed(t, load(t, filepath.Join(testkit.Root(), "internal", "contract", "testdata", "airline.yaml")))
	if broken := r.withStatus(BrokenByProbe); r.Fails() || broken < len(r.Rules)*9/10 {
		t.Errorf("%d of %d rules are broken, and %d are dead", broken, len(r.Rules), r.withStatus(NeverBroken))
	}
}

func TestASuiteWideRuleIsDeadOnlyIfItIsForEveryTool(t *testing.T) {
	const text = `{callpact: 1, rules: [{when: {size: l}, confirmed: true}], tools: [
  {name: a, parameters: {properties: {size: {enum: [s]}}}}, {name: b, parameters: {properties: {size: {enum: [%s]}}}}]}`
	for size, want := range map[string]string{"m": NeverBroken, "l": BrokenByProbe} {
		if r := agreed(t, parse(t, fmt.Sprintf(text, size))); len(r.Rules) != 1 || r.Rules[0].Tool != "*" || r.Rules[0].Status() != want {
			t.Errorf("with the size %s, the first of %d rules is %s, want %s", size, len(r.Rules), r.Rules[0].Status(), want)
		}
	}
}

func TestASuiteForLogsHasNoMislabel(t *testing.T) {
	r := agreed(t, parse(t, `{callpact: 1, rules: [{name: circle, assert: args.a == args.a.b}], tools: [{name: t}]}`))
	if !r.has("t/unknown-tool/suffixed") || r.Rules[0].Status() != BrokenByProbe {
		t.Errorf("the rule is %s, or no probe misnames the tool", r.Rules[0].Status())
	}
}
