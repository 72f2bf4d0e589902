package recorder

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// A step is a thread's letter and its turn: the first calls a tool, and the second answers. Capitals are another model's.
// Steps that are joined by + are under way at once.
func TestThreadsAreOrderedByContentUnlessOneWaitedForAnother(t *testing.T) {
	for arrival, want := range map[string]string{
		"b1 a1 b2 a2": "a1 a2 b1 b2",
		"b1 b2 a1 a2": "a1 a2 b1 b2",
		"b1 a1 a2 b2": "a1 a2 b1 b2",
		"b1+A1 b2 A2": "A1 A2 b1 b2",
		"b1 b2 A1 A2": "b1 b2 A1 A2",
		"b1 A1 A2 b2": "b1 A1 A2 b2",
		"c1 B1+A1 c2": "c1 A1 B1 c2",
	} {
		var exchanges []*exchange
		names := map[*exchange]string{}
		for moment, steps := range strings.Fields(arrival) {
			for i, step := range strings.Split(steps, "+") {
				x := stepOf(step)
				x.began, x.answered = 10*moment+i, 10*moment+5+i
				exchanges = append(exchanges, x)
				names[x] = step
			}
		}
		var got []string
		for _, x := range inOrder(findThreads(exchanges, volatile.Set{}), true) {
			got = append(got, names[x])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %v, want %s", arrival, got, want)
		}
	}
}

func stepOf(step string) *exchange {
	messages := fmt.Sprintf(`{"role":"user","content":%q}`, strings.ToLower(step[:1]))
	reply := `[{"tool":"find"}]`
	if step[1] == '2' {
		messages += `,{"role":"assistant","tool_calls":[{"function":{"name":"find"}}]},{"role":"tool","content":"7"}`
		reply = `[{"text":"Seven."}]`
	}
	return &exchange{Exchange: wire.Exchange{
		Codec: protocol.ByName(transcript.AuthoredProtocol), Model: fmt.Sprint(step[0] < 'a'), Request: value.MustParse(`{"messages":[` + messages + `]}`),
		Response: transcript.Authored("m", value.MustParse(reply).Kids),
	}}
}
