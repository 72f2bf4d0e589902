package contract_test

import (
	"reflect"
	"runtime"
	"testing"
	"weak"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
)

// Whole uses its judges again, so what one conversation showed must not pass a call of the next.
func TestConversationsThatAreJudgedInTurnShareNothing(t *testing.T) {
	c := contractOf(t, `
entities: {order: {key: order_id}}
rules: [{grounded: ids}]
tools:
  - name: refund
    rules: [{after: get}, {confirmed: true}, {state: {order.status: paid}}, {unique: order_id},
      {name: told, assert: "size(messages) > 0 && size(history) > 0"}]`)
	calling := func(tool string) conversation.Event {
		call := conversation.Call{Tool: tool, Arguments: value.NewObject("order_id", "W10000")}
		return conversation.Event{Kind: conversation.Assistant, Calls: []conversation.Call{call}}
	}
	whole := func(events ...conversation.Event) *judge.Verdict {
		talk := &conversation.Conversation{Logged: true}
		talk.Add(events...)
		verdict, err := judge.Whole(c, talk, judge.Options{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		fresh, _ := judge.New(c, talk, judge.Options{}).Advance()
		t.Cleanup(func() {
			if !reflect.DeepEqual(verdict.Answers, fresh) {
				t.Errorf("after later conversations the answers are %+v, and a new judge gave %+v", verdict.Answers, fresh)
			}
		})
		return verdict
	}
	for range 10 {
		careful := whole(
			conversation.Event{Kind: conversation.System, Text: "The order is W10000."},
			conversation.Event{Kind: conversation.User, Text: "Refund W10000."},
			calling("get"),
			conversation.Event{Kind: conversation.ToolResult, Call: 1, Text: `{"order_id": "W10000", "status": "paid"}`},
			conversation.Event{Kind: conversation.Assistant, Text: "Shall I refund it?"},
			conversation.Event{Kind: conversation.User, Text: "Yes."},
			calling("refund"),
		)
		if careful.Bucket != judge.Valid {
			t.Fatalf("the careful conversation is %s: %v", careful.Bucket, careful.Calls())
		}
		if findings := whole(calling("refund")).Calls()[0].Findings; len(findings) != 5 {
			t.Fatalf("a refund out of the blue should break all rules but `unique`: %v", findings)
		}
	}
}

// The gateway keeps a judge for long, and counts only the bytes of what it has added.
func TestAJudgeKeepsNothingOfAReplyThatWasOnlyTried(t *testing.T) {
	j := judge.New(contractOf(t, "rules: [{after: get}]"), &conversation.Conversation{Logged: true}, judge.Options{})
	arguments := value.NewObject("order_id", "W10000")
	tried := weak.Make(arguments)
	reply := conversation.Event{Kind: conversation.Assistant, Calls: []conversation.Call{{Tool: "refund", Arguments: arguments}}}
	if answer, err := j.Try(reply); err != nil || answer.Bucket != judge.SemanticViolation {
		t.Fatalf("the reply is %s: %v", answer.Bucket, err)
	}
	runtime.GC()
	if tried.Value() != nil {
		t.Error("its arguments are still in memory")
	}
	runtime.KeepAlive(j)
}
