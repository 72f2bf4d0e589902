package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/provider"
)

func TestTheBadRefundBreaksFiveRulesHoweverItIsWritten(t *testing.T) {
	want := []string{"constrained-fields", "flat-arguments", "idempotent-writes", "negative-guidance", "verb-name"}
	for _, data := range []string{
		"{type: object, description: The refund data.}",
		"{type: OBJECT, properties: {}, description: Data.}",
		"{type: object, additionalProperties: true, description: Anything.}",
	} {
		var got []string
		for _, f := range lintList(t, "[{name: ordersV2Refund, description: Handles refunds., input_schema: {properties: {data: "+data+"}}}]") {
			got = append(got, f.Rule)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s breaks %v, want %v", data, got, want)
		}
	}
}

func TestTheGoodRefundBreaksNoneHoweverItIsWritten(t *testing.T) {
	for _, arguments := range [][4]string{
		{
			`description: "The order's ID, e.g. 'ORD-1234'."`, `description: "Why the refund is given, in the customer's words."`,
			`description: "Amount in cents (1050 = $10.50). Must not exceed the order total."`, `description: "A unique key (UUID). Reuse it on a retry."`,
		},
		{
			`pattern: "^ord_[0-9]{8}$", description: "ord_ and 8 digits"`, `enum: [damaged, late], description: "One of damaged, late."`,
			`minimum: 1, maximum: 50000, description: "A positive integer, at most 50000."`, `minLength: 8, description: "At least 8 characters."`,
		},
		{
			`description: "From lookup_order or list_orders."`, `maxLength: 200, description: "A short reason (damaged, late, etc.)"`,
			`exclusiveMinimum: 0, description: "In US cents, not dollars; must be > 0."`, `description: "Should be unique, stable and opaque."`,
		},
	} {
		list := fmt.Sprintf(`[{name: issue_refund, description: "Refund a paid order. Do not use for cancellations.", parameters: {type: object, properties: {
			order_id: {type: string, %s}, reason: {type: string, %s}, amount_cents: {type: integer, %s}, idempotency_key: {type: string, %s}}}}]`,
			arguments[0], arguments[1], arguments[2], arguments[3])
		for _, f := range lintList(t, list) {
			t.Errorf("%s [%s]", f.Message, f.Rule)
		}
	}
}

func TestAProvidersOwnToolsAreLeftAlone(t *testing.T) {
	findings := lintList(t, "[{type: memory_20250818, name: memory}, {type: custom, name: get_note}]")
	if len(findings) != 1 || findings[0].Tool != "get_note" {
		t.Errorf("got %v, want one finding for get_note", findings)
	}
}

func TestSharedDefinitionsAreReportedOnce(t *testing.T) {
	const levels = 30 // a billion paths lead to the last
	definitions := fmt.Sprintf("d%d: {properties: {leaf: {type: string}}}", levels)
	for i := range levels {
		definitions += fmt.Sprintf(`, d%d: {properties: {a: {$ref: "#/$defs/d%d"}, b: {$ref: "#/$defs/d%[2]d"}}}`, i, i+1)
	}
	findings := lintList(t, `[{name: get_tree, parameters: {$ref: "#/$defs/d0", $defs: {`+definitions+`}}}]`)
	if leaves := slices.DeleteFunc(findings, func(f Finding) bool { return !strings.HasSuffix(f.Path, ".leaf") }); len(leaves) != 1 {
		t.Errorf("got %d findings for the leaf, want 1", len(leaves))
	}
}

func TestRealToolListsGiveFindingsWithPositions(t *testing.T) {
	traffic, err := source.Read(testkit.SharedData(t, "traffic", "exchanges.jsonl"), "exchanges.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	tools, findings := 0, 0
	err = traffic.JSONLines(func(exchange *value.Value) {
		file := fileOf(t, "request.json", exchange.Get("request").Indented(20))
		lines := strings.Split(file.Text, "\n")
		for _, mode := range []string{"", suite.Constrained} {
			l := Linter{Providers: provider.All(), Mode: mode}
			_ = l.ToolList(file) // many requests offer no tools
			tools, findings = tools+l.Tools, findings+len(l.Findings)
			for _, f := range l.Findings {
				p := f.Place
				if p.File != file.Name || p.Line < 2 || p.Line > len(lines) || p.Col < 1 || p.Col > len(lines[p.Line-1]) || f.Suggestion == "" {
					t.Errorf("%s: %+v lacks a position or a suggestion", exchange.Get("id").Str(), f)
				}
			}
		}
	})
	if err != nil || tools < 1000 || findings < tools {
		t.Errorf("%d tools and %d findings in both modes, error %v", tools, findings, err)
	}
}
