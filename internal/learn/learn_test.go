package learn

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
)

func TestEachRuleWaitsForEnoughConversations(t *testing.T) {
	for count, want := range map[int]string{
		2: "no-invented-ids",
		4: "no-invented-ids look-up-the-order-first order-is-paid",
		5: "no-invented-ids look-up-the-order-first order-is-paid no-repeats",
		10: "no-invented-ids look-up-the-order-first once-for-each-order order-is-paid " +
			"cents-within-the-order ask-first no-repeats",
	} {
		if l, _ := learnt(t, nil, sourceOf(count, refund{})); namesOf(l.Rules) != want {
			t.Errorf("%d conversations give %q, want %q", count, namesOf(l.Rules), want)
		}
	}
}

func TestTheLearntSuitePassesItsConversationsAndCatchesOthers(t *testing.T) {
	_, text := learnt(t, nil, sourceOf(12, refund{}))
	s := parse(t, text)
	for r, want := range map[refund]string{
		{}:                   "",
		{stage: "shipped"}:   "order-is-paid",
		{said: "No, don't."}: "ask-first",
	} {
		verdict, err := judge.Whole(&s.Contract, r.conversation(99), judge.Options{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		var clauses []string
		for _, call := range verdict.Calls() {
			for _, finding := range call.Findings {
				clauses = append(clauses, finding.Clause)
			}
		}
		if got := strings.Join(clauses, " "); got != want {
			t.Errorf("%+v breaks %q, want %q", r, got, want)
		}
	}
}

func TestARareBreachIsAnExceptionUnlessTheCallFailed(t *testing.T) {
	l, _ := learnt(t, nil, sourceOf(12, refund{}, refund{stage: "shipped"}, refund{stage: "shipped", fails: true}))
	r := ruleNamed(t, l, "order-is-paid")
	if r.Held != 12 || r.Calls != 13 || len(r.Exceptions) != 1 {
		t.Fatalf("it holds for %d of %d calls, with the exceptions %v", r.Held, r.Calls, r.Exceptions)
	}
	if e := r.Exceptions[0]; e.Conversation != "user12@example.com" || e.Tool != "refund_order" || e.Turn != 4 {
		t.Errorf("the exception is %+v", e)
	}
}

func TestWhatHoldsTooSeldomOnlyWarns(t *testing.T) {
	_, text := learnt(t, nil, sourceOf(10, refund{}, refund{said: "Hm."}, refund{said: "Hm."}))
	if !strings.Contains(text, "10 of 12 calls, in 12 conversations, so it only warns") || !strings.Contains(text, "level: warn") {
		t.Errorf("no rule only warns, in:\n%s", text)
	}
	if !slices.ContainsFunc(parse(t, text).Rules, func(r *contract.Rule) bool { return r.Name == "ask-first" && r.Level == contract.LevelWarn }) {
		t.Error("ask-first does not load as a warning")
	}
}

func TestTheOrderOfConversationsMakesNoDifference(t *testing.T) {
	odd := []refund{{stage: "shipped"}, {stage: "shipped"}, {said: "Hm."}}
	all := append(make([]refund, 14), odd...)
	_, want := learnt(t, nil, sourceOf(14, refund{}, odd...))
	for seed := range uint64(5) {
		order := rand.New(rand.NewPCG(seed, 0)).Perm(len(all))
		_, got := learnt(t, nil, func(each func(*conversation.Conversation)) error {
			for _, number := range order {
				each(all[number].conversation(number))
			}
			return nil
		})
		if got != want {
			t.Fatalf("in the order %v:\n%s\nwant:\n%s", order, got, want)
		}
	}
}

func TestASuitesOwnRuleStands(t *testing.T) {
	s := parse(t, `{callpact: 1, entities: {sale: {key: order_id}}, rules: [
		{name: ask-first, state: {sale.stage: [paid, packed]}}, {name: mine, no_repeat: true}]}`)
	l, text := learnt(t, s, sourceOf(12, refund{}))
	const want = "no-invented-ids look-up-the-order-first once-for-each-order " +
		"cents-within-the-sale ask-first-for-refund-order"
	if namesOf(l.Rules) != want || strings.Contains(text, "entities:") {
		t.Errorf("the rules are %q, want %q, in:\n%s", namesOf(l.Rules), want, text)
	}
}

func TestARuleThatAnotherImpliesIsLeftOut(t *testing.T) {
	order := &entity{shownBy: []string{"get"}}
	state := &Rule{field: "id", entity: order}
	lookUp := &Rule{field: "id", lookUps: []string{"get"}}
	origin := &Rule{field: "id", sources: []string{"get.id"}}
	equal := &Rule{field: "id", entity: order, relation: "args.id == order.id"}
	bound := &Rule{field: "id", entity: order, relation: "args.id <= order.id"}
	for _, row := range []struct {
		reason string
		a, b   *Rule
		want   bool
	}{
		{"only the look-up shows the state", state, lookUp, true},
		{"another tool shows it too", &Rule{field: "id", entity: &entity{shownBy: []string{"get", "list"}}}, lookUp, false},
		{"a look-up says nothing of the state", lookUp, state, false},
		{"the look-up is the source", lookUp, origin, true},
		{"the fields differ", lookUp, &Rule{field: "card", sources: []string{"get.card"}}, false},
		{"what equals a field comes from it", equal, origin, true},
		{"what is below a field does not", bound, origin, false},
		{"what is equal is within", equal, bound, true},
		{"what is within need not be equal", bound, equal, false},
	} {
		if got := row.a.implies(row.b); got != row.want {
			t.Errorf("%s: got %v", row.reason, got)
		}
	}
}

func TestConversationsWithoutCallsAreAnError(t *testing.T) {
	_, err := For(nil, func(each func(*conversation.Conversation)) error {
		d := newDesk("quiet")
		d.say(conversation.User, "Hello.")
		each(d.Conversation)
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "nothing to learn from") {
		t.Errorf("got %v", err)
	}
}

func TestAnInferredSchemaHasTypesAndNoValues(t *testing.T) {
	var seen shape
	seen.add(value.MustParse(`{"id": "A", "tags": ["x"], "by_user": {"ann@example.com": 1}, "note": null}`))
	seen.add(value.MustParse(`{"id": 7, "tags": []}`))
	const want = `{"type":"object","required":["id","tags"],"properties":{"by_user":{"type":"object"},` +
		`"id":{"type":["number","string"]},"note":{},"tags":{"type":"array","items":{"type":"string"}}}}`
	if got := seen.schema(true).JSON(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsKeptGrowsInStepWithAConversation(t *testing.T) {
	allocated := func(rounds int) uint64 {
		d := newDesk("long")
		for i := range rounds {
			letters := strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(i))
			shown := value.NewObject("order_id", "W10000", "flag_"+letters, true, "copy_"+letters, "W10000")
			d.call("get_order", value.NewObject("order_id", "W10000"), shown)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		observe(d.Conversation, &contract.Contract{})
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if short, long := allocated(300), allocated(1200); long > 7*short {
		t.Errorf("4 times the rounds allocate %d times the bytes", long/short)
	}
}
