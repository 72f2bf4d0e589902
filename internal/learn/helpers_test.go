package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// desk writes one made-up conversation with a shop's agent.
type desk struct{ *conversation.Conversation }

func newDesk(id string) desk {
	return desk{&conversation.Conversation{Logged: true, ID: value.NewString(id), Place: source.Place{File: "log"}}}
}

func (d desk) say(kind conversation.Kind, text string) {
	d.Add(conversation.Event{Kind: kind, Text: text})
}

// call adds a call and its result.
func (d desk) call(tool string, arguments, result *value.Value) {
	call := conversation.Call{ID: fmt.Sprint("call-", d.Calls()), Tool: tool, Arguments: arguments}
	d.Add(conversation.Event{Kind: conversation.Assistant, Calls: []conversation.Call{call}})
	d.Add(conversation.Event{Kind: conversation.ToolResult, Call: d.Calls(), Text: result.JSON()})
}

// refund is a customer who has one order refunded. Its zero value does all as it should be done.
type refund struct {
	// stage is the order's when it is refunded, if that is not "paid".
	stage string
	// said is the customer's answer, if that is not "Yes.".
	said string
	// fails makes the refund itself fail.
	fails bool
}

func (r refund) conversation(number int) *conversation.Conversation {
	d := newDesk(fmt.Sprintf("user%02d@example.com", number))
	order, other := fmt.Sprint("W", 10000+number), fmt.Sprint("W", 20000+number)
	shown := func(id, stage string) *value.Value {
		return value.NewObject("order_id", id, "stage", stage, "total_cents", 900+number)
	}
	d.say(conversation.User, "Is "+other+" on its way? And refund "+order+".")
	d.call("get_order", value.NewObject("order_id", other), shown(other, "shipped"))
	d.call("get_order", value.NewObject("order_id", order), shown(order, cmp.Or(r.stage, "paid")))
	d.say(conversation.Assistant, "Shall I refund it?")
	d.say(conversation.User, cmp.Or(r.said, "Yes."))
	result := shown(order, "refunded")
	if r.fails {
		result = value.NewObject("error", "declined")
	}
	d.call("refund_order", value.NewObject("order_id", order, "cents", 100+number), result)
	return d.Conversation
}

// sourceOf gives that many conversations like the usual one, and then the others.
func sourceOf(count int, usual refund, others ...refund) Source {
	all := append(slices.Repeat([]refund{usual}, count), others...)
	return func(each func(*conversation.Conversation)) error {
		for number, r := range all {
			each(r.conversation(number))
		}
		return nil
	}
}

func parse(t *testing.T, text string) *suite.Suite {
	t.Helper()
	s, err := suite.Parse(&source.File{Name: "suite.yaml", Text: text}, "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// learnt returns what is learnt for a suite, which may be nil, and that as it is printed.
func learnt(t *testing.T, s *suite.Suite, conversations Source) (*Learnt, string) {
	t.Helper()
	l, err := For(s, conversations)
	if err != nil {
		t.Fatal(err)
	}
	text, err := l.Suite()
	if err != nil {
		t.Fatal(err)
	}
	return l, text
}

func namesOf(rules []*Rule) string {
	var names []string
	for _, r := range rules {
		names = append(names, r.Name)
	}
	return strings.Join(names, " ")
}

func ruleNamed(t *testing.T, l *Learnt, name string) *Rule {
	t.Helper()
	at := slices.IndexFunc(l.Rules, func(r *Rule) bool { return r.Name == name })
	if at < 0 {
		t.Fatalf("%s is not among %s", name, namesOf(l.Rules))
	}
	return l.Rules[at]
}
