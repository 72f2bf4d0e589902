package contract_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
)

func contractOf(t failer, text string) *contract.Contract {
	s, err := suite.Parse(&source.File{Name: "s", Text: "callpact: 1\n" + text}, "")
	if err != nil {
		t.Fatal(err)
	}
	return &s.Contract
}

// fact is a message, a call or a result, as the naive reading has it.
type fact struct {
	role, text       string
	tool, id, status string
	// spelt is one of the ways to write id.
	spelt         string
	amount, reply int
	// call is the one that a result answers. ok says that it succeeded, or that a call was valid.
	call *fact
	ok   bool
	// lost marks a result that timed out.
	lost bool
}

// scene is a call, with all that came before its turn, its turn's calls, and all that came after.
type scene struct {
	*fact
	before, beside, after []*fact
	prose                 string
}

func (s scene) validBeside() []*fact {
	return where(s.beside[:slices.Index(s.beside, s.fact)], func(f *fact) bool { return f.ok && f.tool == s.tool })
}

// inDoubt returns the earlier calls whose outcome is unknown.
func (s scene) inDoubt(id string, tools ...string) []*fact {
	return where(s.before, func(f *fact) bool {
		result := s.resultOf(f, s.before)
		return slices.Contains(tools, f.tool) && (id == "" || f.id == id) && (result == nil && f.ok || result != nil && result.lost)
	})
}

func (s scene) follows(id string, tools ...string) bool {
	beside := where(s.beside, func(f *fact) bool {
		return (f.ok || slices.Index(s.beside, f) > slices.Index(s.beside, s.fact)) && slices.Contains(tools, f.tool) && (id == "" || f.id == id)
	})
	return len(successes(s.before, id, tools...))+len(s.inDoubt(id, tools...))+len(beside) > 0
}

func where(facts []*fact, test func(*fact) bool) []*fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f *fact) bool { return !test(f) })
}

func successes(facts []*fact, id string, tools ...string) []*fact {
	return where(facts, func(f *fact) bool {
		return f.call != nil && f.ok && slices.Contains(tools, f.call.tool) && (id == "" || f.call.id == id)
	})
}

// vouches is false for a result that only repeats its call's id.
func (f *fact) vouches() bool {
	return f.call == nil || f.ok && (f.id != f.call.id || strings.Contains(f.text, "ann"))
}

func (s scene) said(roles ...string) bool {
	word := regexp.MustCompile(`(?i)\b` + s.id[:1] + `-?` + s.id[1:] + `\b`)
	return slices.ContainsFunc(s.before, func(f *fact) bool {
		return slices.Contains(roles, f.role) && f.vouches() && word.MatchString(f.text)
	})
}

func (f *fact) repeats(other *fact) bool {
	return f.tool == other.tool && f.spelt == other.spelt && f.amount == other.amount
}

func (s scene) isLoop() bool {
	if slices.ContainsFunc(s.validBeside(), s.repeats) {
		return true
	}
	var last *fact
	for _, f := range s.before {
		if f.role == "user" {
			last = nil
		} else if f.repeats(s.fact) {
			last = f
		}
	}
	results := successes(s.before, "", "get", "act", "undo")
	for i, result := range results {
		earlier := where(results[:i], func(f *fact) bool { return f.call.repeats(result.call) })
		isNew := !slices.ContainsFunc(earlier, func(f *fact) bool { return f.text == result.text })
		isLater := slices.Index(s.before, result.call) > slices.Index(s.before, last)
		if isNew && (isLater || result.call == last && len(earlier) > 0 && !naming.Writes(s.tool)) {
			return false
		}
	}
	return last != nil
}

func (s scene) shown() []*fact {
	return where(successes(s.before, "", "get", "act", "undo"), func(f *fact) bool { return f.id == s.id })
}

func (s scene) isOpen() bool {
	stated := where(s.shown(), func(f *fact) bool { return f.status != "" })
	return len(stated) > 0 && stated[len(stated)-1].status == "open"
}

func (s scene) resultOf(call *fact, facts []*fact) *fact {
	return append(where(facts, func(f *fact) bool { return f.call == call }), nil)[0]
}

// naive reads each rule by going over the whole conversation again.
var naive = map[string]func(s scene) bool{
	"grounded: [id]": func(s scene) bool { return s.said("user", "system", "result") },
	"grounded: ids":  func(s scene) bool { return s.said("user", "system", "result") },
	"from: {id: [get.id, $user]}": func(s scene) bool {
		return s.said("user") || slices.ContainsFunc(s.shown(), func(f *fact) bool { return f.call.tool == "get" && f.vouches() })
	},
	"from: {id: $system}":                func(s scene) bool { return s.said("system") },
	"after: [get, undo], same: id":       func(s scene) bool { return len(successes(s.before, s.id, "get", "undo")) > 0 },
	"not_after: [undo], same: id":        func(s scene) bool { return !s.follows(s.id, "undo") },
	"not_after: [undo, get]":             func(s scene) bool { return !s.follows("", "get", "undo") },
	"state: {thing.status: open}":        scene.isOpen,
	"assert: \"thing.status == 'open'\"": scene.isOpen,
	"assert: args.id in seen.thing":      func(s scene) bool { return len(s.shown()) > 0 },
	"assert: last.get.id == args.id": func(s scene) bool {
		got := successes(s.before, "", "get")
		return len(got) > 0 && got[len(got)-1].spelt == s.spelt
	},
	"assert: \"messages.exists(m, m.role == 'user' && m.text == 'Yes.')\"": func(s scene) bool {
		return slices.ContainsFunc(s.before, func(f *fact) bool { return f.role == "user" && f.text == "Yes." })
	},
	"unique: id": func(s scene) bool {
		for _, unsure := range s.inDoubt(s.id, s.tool) {
			if !slices.ContainsFunc(successes(s.before, s.id, "get", "act", "undo"), func(f *fact) bool { return f.call.reply > unsure.reply }) {
				return false
			}
		}
		return len(successes(s.before, s.id, s.tool)) == 0 && !slices.ContainsFunc(s.validBeside(), func(f *fact) bool { return f.id == s.id })
	},
	"at_most: 2": func(s scene) bool {
		return len(where(s.before, func(f *fact) bool { return f.tool == s.tool }))+len(s.validBeside()) < 2
	},
	"total: {amount: 4}, same: id": func(s scene) bool {
		sum := max(0, s.amount)
		for _, f := range slices.Concat(s.before, s.validBeside()) {
			if result := s.resultOf(f, s.before); f.tool == s.tool && f.id == s.id && (result == nil && f.ok || result != nil && (result.ok || result.lost)) {
				sum += max(0, f.amount)
			}
		}
		return sum <= 4
	},
	"no_repeat: true": func(s scene) bool { return !s.isLoop() },
	"at_most: 1, same: id": func(s scene) bool {
		return !slices.ContainsFunc(slices.Concat(s.before, s.validBeside()), func(f *fact) bool { return f.tool == s.tool && f.id == s.id })
	},
	"turn: {max_calls: 1, text: false}": func(s scene) bool { return len(s.beside) == 1 && s.prose == "" },
	"confirmed: true": func(s scene) bool {
		spoken := where(s.before, func(f *fact) bool { return f.role == "user" || f.role == "assistant" })
		for i, f := range slices.Backward(spoken) {
			if asked := where(spoken[:i], func(f *fact) bool { return f.role == "assistant" }); f.role == "user" {
				return f.text == "Yes." && len(asked) > 0 && strings.HasSuffix(asked[len(asked)-1].text, "?")
			}
		}
		return false
	},
	"then: undo, same: id": func(s scene) bool {
		replies := where(s.after, func(f *fact) bool { return f.role == "assistant" })
		if result := s.resultOf(s.fact, s.after); result != nil && !result.ok && !result.lost || len(replies) == 0 {
			return true
		}
		last := replies[len(replies)-1]
		return last.text == "" || slices.ContainsFunc(s.after, func(f *fact) bool { return f.reply == last.reply && f.tool != "" }) ||
			slices.ContainsFunc(successes(s.after, s.id, "undo"), func(f *fact) bool { return f.call.reply > s.reply })
	},
}

// drawConversation gives results late, out of order or never.
func drawConversation(t *rapid.T) (talk *conversation.Conversation, facts []*fact) {
	talk = &conversation.Conversation{Logged: true}
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
	ids := []string{"a1", "a12", "b7"}
	spell := func(id string) string { return pick(id, "#"+id, strings.ToUpper(id[:1])+"-"+id[1:]) }
	var calls, waiting []*fact
	for reply := range rapid.IntRange(1, 24).Draw(t, "events") {
		switch role := pick("system", "user", "assistant", "assistant", "result", "result", "result"); {
		case role == "assistant":
			e := conversation.Event{Kind: conversation.Assistant, Text: pick("", "Shall I take b7?", "It is undone.")}
			facts = append(facts, &fact{role: role, text: e.Text, reply: reply})
			for range rapid.IntRange(0, 3).Draw(t, "calls") {
				f := &fact{tool: pick("get", "act", "undo"), id: pick(ids...), amount: rapid.IntRange(-1, 3).Draw(t, ""), reply: reply}
				f.spelt = spell(f.id)
				facts = append(facts, f)
				calls = append(calls, f)
				waiting = append(waiting, f)
				e.Calls = append(e.Calls, conversation.Call{Tool: f.tool, Arguments: value.NewObject("id", f.spelt, "amount", f.amount)})
			}
			talk.Add(e)
		case role != "result":
			f := &fact{role: role, text: pick("Yes.", "No, don't go ahead.", "It is a-12.", "B7, or A-1")}
			facts = append(facts, f)
			talk.Add(conversation.Event{Kind: map[string]conversation.Kind{"user": conversation.User}[role], Text: f.text})
		case len(waiting) > 0:
			at := rapid.IntRange(0, len(waiting)-1).Draw(t, "answered")
			f := &fact{role: role, call: waiting[at], id: pick(append(ids, waiting[at].id, waiting[at].id)...), status: pick("open", "shut", ""), ok: pick("y", "y", "n") == "y"}
			f.spelt = spell(f.id)
			f.text = value.NewObject("id", f.spelt, "status", value.UnlessZero(f.status), "owner", value.UnlessZero(pick("", "ann"))).JSON()
			if f.lost = !f.ok && pick("y", "n") == "y"; f.lost {
				f.text = `{"error": "timeout"}`
			}
			facts = append(facts, f)
			waiting = slices.Delete(waiting, at, at+1)
			talk.Add(conversation.Event{Kind: conversation.ToolResult, Call: slices.Index(calls, f.call) + 1, Text: f.text, IsError: !f.ok})
		}
	}
	return talk, facts
}

func TestEachKindAgreesWithAReadingThatRescans(t *testing.T) {
	for rule, holds := range naive {
		t.Run(rule, func(t *testing.T) {
			c := contractOf(t, "entities: {thing: {key: id}}\nrules: [{name: r, "+rule+"}]")
			outcomes := map[bool]int{}
			testkit.Property(t, func(t *rapid.T) {
				for range 3 {
					talk, facts := drawConversation(t)
					verdict, _ := judge.Whole(c, talk, judge.Options{}, nil)
					for i, call := range where(facts, func(f *fact) bool { return f.tool != "" }) {
						beside := where(facts, func(f *fact) bool { return f.tool != "" && f.reply == call.reply })
						start := slices.Index(facts, beside[0]) - 1
						call.ok = holds(scene{call, facts[:start], beside, facts[start+1+len(beside):], facts[start].text})
						if outcomes[call.ok]++; call.ok != (verdict.Calls()[i].Bucket == judge.Valid) {
							t.Fatalf("call %d: the naive reading says %v, and the judge %v", i, call.ok, verdict.Calls()[i].Findings)
						}
					}
				}
			})
			if outcomes[true] < 5 || outcomes[false] < 5 {
				t.Errorf("the conversations hardly try this rule: %v", outcomes)
			}
		})
	}
}

func TestAClaimNeedsAnEarlierSuccess(t *testing.T) {
	c := contractOf(t, "tools: [{name: undo, rules: [{claims: /undone/}]}]")
	testkit.Property(t, func(t *rapid.T) {
		talk, facts := drawConversation(t)
		verdict, _ := judge.Whole(c, talk, judge.Options{}, nil)
		for i, reply := range where(facts, func(f *fact) bool { return f.role == "assistant" }) {
			isFalse := strings.Contains(reply.text, "undone") && len(successes(facts[:slices.Index(facts, reply)], "", "undo")) == 0
			if got := verdict.Answers[i].Bucket; isFalse != (got == judge.SemanticViolation) {
				t.Fatalf("reply %d is %s", i, got)
			}
		}
	})
}

// BenchmarkLateCall times ten further turns, under a rule of every kind, after a short and a long conversation.
func BenchmarkLateCall(b *testing.B) {
	c := contractOf(b, `
entities: {order: {key: order_id}}
rules: [{grounded: ids}, {no_repeat: true}, {turn: {max_calls: 1}}, {at_most: 9999}]
tools:
  - name: refund
    rules: [{after: get, same: order_id}, {not_after: cancel, same: order_id}, {state: {order.status: paid}}, {confirmed: true}, {unique: order_id},
      {from: {order_id: [get.order_id, $user]}}, {total: {cents: 1e9}}, {then: mail},
      {name: in-full, assert: "args.cents == order.cents && last.get.order_id in seen.order && messages[size(messages) - 1].role == 'user'"}]`)
	for _, turns := range []int{20, 2000} {
		b.Run(fmt.Sprint("turn-", turns), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				talk := &conversation.Conversation{Logged: true, Events: make([]conversation.Event, 0, 3*turns+30)}
				j := judge.New(c, talk, judge.Options{})
				for turn := 0; turn < turns+10; turn += 2 {
					if turn == turns {
						b.StartTimer()
					}
					id := fmt.Sprint("W", 10000+turn)
					talk.Add(conversation.Event{Kind: conversation.User, Text: "Order " + id + ", please."})
					for _, tool := range []string{"get", "refund"} {
						if tool == "refund" {
							talk.Add(conversation.Event{Kind: conversation.User, Text: "Yes."})
						}
						talk.Add(conversation.Event{Kind: conversation.Assistant, Text: "Shall I?", Calls: []conversation.Call{{Tool: tool, Arguments: value.NewObject("order_id", id, "cents", 5)}}})
						talk.Add(conversation.Event{Kind: conversation.ToolResult, Call: talk.Calls(), Text: `{"order_id": "` + id + `", "status": "paid", "cents": 5}`})
					}
					if answers, _ := j.Advance(); answers[1].Bucket != judge.Valid {
						b.Fatal(answers[1].Calls[0].Findings)
					}
				}
			}
		})
	}
}
