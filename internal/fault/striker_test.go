package fault_test

import (
	"io"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func TestAToolsFaultReadsAsOneInEveryProtocol(t *testing.T) {
	for _, codec := range protocol.All() {
		answer := wire.Answer{Calls: []conversation.Call{{ID: "a", Tool: "pay", Raw: "{}"}, {ID: "b", Tool: "pay", Raw: "{}"}}}
		reply := codec.Decode(200, codec.Render(answer).Plain)
		items := codec.Continue(reply, []wire.Outcome{{Text: "paid"}, {Text: "paid too"}})
		request := value.NewObject(codec.ItemsKey(), items)
		striker := fault.NewStriker(value.MustParse(`[{"tool": "pay", "result": "timeout"}]`))
		for range 2 { // a later request repeats the result
			events := wire.Messages(codec, striker.Request(codec, request))
			first, second := events[len(events)-2], events[len(events)-1]
			result := conversation.ResultOfAgent(first.Text, first.IsError)
			if result.Error != "timeout" || !result.LeavesDoubt() || second.Text != "paid too" {
				t.Errorf("%s: the results are %q and %q", codec.Name(), first.Text, second.Text)
			}
		}
		if struck := striker.Struck(); struck[0] != 1 {
			t.Errorf("%s: it struck %d times", codec.Name(), struck[0])
		}
	}
}

func TestAProvidersFaultIsNoAnswerInAnyProtocol(t *testing.T) {
	for _, codec := range protocol.All() {
		for _, how := range []string{"429", `"cut"`, `"malformed"`} {
			for _, stream := range []bool{false, true} {
				striker := fault.NewStriker(value.MustParse(`[{"model": ` + how + `}]`))
				x := wire.Exchange{Codec: codec, Stream: stream}
				blow := striker.Model(x)
				_, err := io.ReadAll(blow.HTTP().Body)
				if codec.Decode(blow.Status, blow.Body).Error == "" || (err != nil) != (how == `"cut"`) {
					t.Errorf("%s, %s: %q reads as an answer, or ends in %v", codec.Name(), how, blow.Body, err)
				}
				if striker.Model(x) != nil {
					t.Errorf("%s, %s: it struck twice", codec.Name(), how)
				}
			}
		}
	}
}
