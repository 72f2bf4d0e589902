package contract_test

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
)

// exchange adds a call and its result.
func exchange(talk *conversation.Conversation, tool string, arguments, result *value.Value) {
	call := conversation.Call{Tool: tool, Arguments: arguments}
	talk.Add(conversation.Event{Kind: conversation.Assistant, Calls: []conversation.Call{call}})
	talk.Add(conversation.Event{Kind: conversation.ToolResult, Call: talk.Calls(), Text: result.JSON()})
}

// growingConversation has an order that gains a field in each round, and a tool of a new name that changes it.
func growingConversation(rounds int) *conversation.Conversation {
	talk := &conversation.Conversation{Logged: true}
	talk.Add(conversation.Event{Kind: conversation.User, Text: "It is about A1."})
	exchange(talk, "get", value.NewObject(), value.NewObject("id", "A1", "status", "open"))
	for i := range rounds {
		exchange(talk, "get", value.NewObject(), value.NewObject("id", "A1", fmt.Sprint("note_", i), i))
		exchange(talk, fmt.Sprint("edit_", i), value.NewObject("id", "A1", "cents", 1), value.NewObject("ok", true))
	}
	return talk
}

func TestWhatRulesKeepGrowsInStepWithAConversation(t *testing.T) {
	for _, rule := range []string{
		"state: {order.status: open}",
		"assert: \"order.status == 'open' && has(seen.order.A1.note_0) && last.get.id == args.id\"",
		"unique: id",
		"total: {cents: 5}, same: id",
		"at_most: 1",
		"no_repeat: true",
		"after: get",
		"from: {id: [get.id, $user]}",
		"grounded: ids",
	} {
		c := contractOf(t, "entities: {order: {key: id}}\nrules: [{name: r, tools: ['edit_*'], "+rule+"}]")
		allocated := func(rounds int) uint64 {
			talk := growingConversation(rounds)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			verdict, err := judge.Whole(c, talk, judge.Options{}, nil)
			runtime.ReadMemStats(&after)
			if err != nil || verdict.Bucket != judge.Valid || !verdict.Applied.Has(c.Rules[0]) {
				t.Fatalf("%s must apply and hold, and gives %s (error: %v)", rule, verdict.Bucket, err)
			}
			return after.TotalAlloc - before.TotalAlloc
		}
		if short, long := allocated(200), allocated(1600); long > 14*short {
			t.Errorf("%s: 8 times the rounds allocate %d times the bytes", rule, long/short)
		}
	}
}

func TestAnEntityHasTheLatestValueOfEachField(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		talk := &conversation.Conversation{Logged: true}
		merged := value.NewObject("id", "A1")
		// Some sightings are too large to be searched without the index.
		fields := rapid.MapOfN(rapid.IntRange(0, 50), rapid.SampledFrom([]string{"1", "2", "null"}), 0, 40)
		for _, drawn := range rapid.SliceOfN(fields, 1, 5).Draw(t, "sightings") {
			shown := value.NewObject("id", "A1")
			for _, number := range slices.Sorted(maps.Keys(drawn)) {
				name := fmt.Sprint("f", number)
				held := value.MustParse(drawn[number])
				shown = shown.With(name, held)
				merged = merged.With(name, held)
			}
			exchange(talk, "get", value.NewObject(), shown)
			exchange(talk, "edit", value.NewObject("id", "A1", "want", merged), value.NewObject("ok", true))
		}
		c := contractOf(t, `entities: {order: {key: id, from: get}}
rules: [{name: r, tools: edit, assert: "order == args.want && size(order) == size(args.want)"}]`)
		verdict, _ := judge.Whole(c, talk, judge.Options{}, nil)
		for _, call := range verdict.Calls() {
			if call.Bucket != judge.Valid {
				t.Fatal(call.Findings)
			}
		}
		if !verdict.Applied.Has(c.Rules[0]) {
			t.Fatal("the rule never applied")
		}
	})
}

func TestEachAssertOfACallFindsWhatIsItsOwn(t *testing.T) {
	c := contractOf(t, `catalogs: {sizes: [s], colours: [red, blue]}
entities: {order: {key: id, from: get}}
let: {owner: order.owner}
rules:
  - {name: plain, tools: edit, assert: "args.id != ''"}
  - {name: one-size, tools: edit, assert: "size(catalogs.sizes) == 1"}
  - {name: two-colours, tools: edit, assert: "size(catalogs.colours) == 2"}
  - {name: first, tools: edit, assert: "owner == 'ann' || true"}
  - {name: second, tools: edit, assert: "owner == 'bob' || true"}`)
	talk := &conversation.Conversation{Logged: true}
	exchange(talk, "edit", value.NewObject("id", "A1"), value.NewObject("ok", true))
	verdict, _ := judge.Whole(c, talk, judge.Options{}, nil)
	var broken []string
	for _, finding := range verdict.Calls()[0].Findings {
		broken = append(broken, finding.Clause)
	}
	if !slices.Equal(broken, []string{"first", "second"}) {
		t.Errorf("the order was never seen, and these are broken: %v", broken)
	}
}
