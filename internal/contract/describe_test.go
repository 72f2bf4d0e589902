package contract_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/contract"
)

func TestARuleSaysWhatItsVerdictDependsOn(t *testing.T) {
	inputs := []contract.Input{
		contract.HistoryInput,
		contract.MessagesInput,
		contract.ReplyInput,
		contract.SystemInput,
		contract.SystemTooInput,
	}
	for rule, want := range map[string]string{
		"require: [a]":                "",
		"assert: args.a > 1":          "",
		"after: get":                  "history",
		"state: {thing.status: open}": "history",
		"assert: size(seen) > 0":      "history",
		"assert: has(last.get)":       "history",
		"from: {a: get.a}":            "history",
		"from: {a: [get.a, $user]}":   "history messages",
		"from: {a: $system}":          "history messages system",
		"grounded: ids":               "history messages system_too",
		"assert: size(messages) > 0":  "history messages system_too",
		"turn: {max_calls: 1}":        "history messages reply",
	} {
		c := contractOf(t, "entities: {thing: {key: id}}\nrules: [{name: r, "+rule+"}]")
		var read []string
		for _, input := range inputs {
			if c.Rules[0].Reads(input) {
				read = append(read, string(input))
			}
		}
		if got := strings.Join(read, " "); got != want {
			t.Errorf("%s reads %q, want %q", rule, got, want)
		}
	}
}

func TestAResultRuleSaysWhereEachOfItsFieldsIs(t *testing.T) {
	for rule, want := range map[string]string{
		"require: [a]": "[{result a}]",
		"echo: {a: b}": "[{result a} {args b}]",
		"intent: [a]":  "[{intent a} {args a}]",
	} {
		c := contractOf(t, "tools: [{name: t, result: {rules: [{"+rule+"}]}}]")
		if got := fmt.Sprint(c.Tools[0].Result.Rules[0].Operands()); got != want {
			t.Errorf("%s reads %s, want %s", rule, got, want)
		}
	}
}
