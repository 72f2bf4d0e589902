package recorded

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// message expands u:TEXT, a:TEXT, c:ID:TOOL and r:ID:TEXT.
func message(short string) string {
	switch parts := strings.Split(short, ":"); parts[0] {
	case "c":
		return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":%q,"function":{"name":%q,"arguments":"{}"}}]}`, parts[1], parts[2])
	case "r":
		return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":%q}`, parts[1], parts[2])
	default:
		return fmt.Sprintf(`{"role":%q,"content":%q}`, map[string]string{"u": "user", "a": "assistant"}[parts[0]], parts[1])
	}
}

// observe takes exchanges as "REQUEST... > REPLY".
func observe(exchanges ...string) *transcript.Transcript {
	t := &transcript.Transcript{}
	for _, exchange := range exchanges {
		request, reply, _ := strings.Cut(exchange, " > ")
		var messages []string
		for _, short := range strings.Fields(request) {
			messages = append(messages, message(short))
		}
		t.Observe(wire.Exchange{
			Codec:    protocol.ByName("openai-chat"),
			Request:  value.MustParse(`{"tools":[{"function":{"name":"quote"}},{"function":{"name":"book"}}],"messages":[` + strings.Join(messages, ",") + `]}`),
			Response: wire.Response{Status: 200, Body: `{"choices":[{"message":` + message(reply) + `}]}`},
		}, suite.Native)
	}
	return t
}

func outline(talk *conversation.Conversation) string {
	var words []string
	for _, e := range talk.Events {
		word := e.Text
		if e.Kind == conversation.ToolResult {
			word = fmt.Sprint(e.Call, "=", e.Text)
		} else if len(e.Calls) > 0 {
			word = e.Calls[0].Tool
		}
		if e.History {
			word = "(" + word + ")"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestWhatRequestsRepeatCountsOnce(t *testing.T) {
	for name, row := range map[string]struct {
		exchanges []string
		want      string
	}{
		"growing":              {[]string{"u:hi > c:1:quote", "u:hi c:1:quote r:1:x > a:ok"}, "hi quote 1=x ok"},
		"only the last":        {[]string{"u:hi c:1:quote r:1:x > c:2:book"}, "hi (quote) 1=x book"},
		"a gap":                {[]string{"u:hi > c:1:quote", "u:hi c:1:quote r:1:x c:2:book r:2:y > a:ok"}, "hi quote 1=x (book) 2=y ok"},
		"the client's own ids": {[]string{"u:hi > c:1:quote", "u:hi c:k:quote r:k:x > a:ok"}, "hi quote 1=x ok"},
		"state on the server":  {[]string{"u:hi > c:1:quote", "r:1:x > a:ok"}, "hi quote 1=x ok"},
		"a trimmed window":     {[]string{"u:yes > a:sure?", "u:yes a:sure? u:yes > a:really?", "a:really? u:yes > c:1:book"}, "yes sure? yes really? yes book"},
		"a rewritten result": {
			[]string{"u:hi > c::quote", "u:hi c::quote r::x > c::quote", "u:hi c::quote r::cleared c::quote r::y > a:ok"}, "hi quote 1=x quote 2=y ok",
		},
		"a rewritten start": {
			[]string{"u:hi > c::quote", "u:hi c::quote r::x > c::quote", "u:summary c::quote r::x c::quote r::y > a:ok"}, "hi quote 1=x quote summary 2=y ok",
		},
		"two threads with one id": {
			[]string{"u:one > c:0:quote", "u:two > c:0:quote", "u:one c:0:quote r:0:x > a:ok", "u:two c:0:quote r:0:y > a:ok"}, "one quote two quote 1=x ok 2=y ok",
		},
	} {
		if talk, err := Conversation(observe(row.exchanges...), nil); err != nil || outline(talk) != row.want {
			t.Errorf("%s: got %q, want %q (%v)", name, outline(talk), row.want, err)
		}
	}
}

func TestAResultCountsOnlyFromTheRequestThatCarriesIt(t *testing.T) {
	s, err := suite.Parse(&source.File{Text: "callpact: 1\nagent: [a]\ntools: [{name: book, rules: [{after: quote}]}]"}, "")
	if err != nil {
		t.Fatal(err)
	}
	recording := observe("u:one > c:1:quote", "u:two > c:2:book", "u:one c:1:quote r:1:7 > c:3:book")
	judged, err := Judge(recording, s, nil)
	if err != nil || judged.Answers[1].Bucket != judge.SemanticViolation || judged.Answers[2].Bucket != judge.Valid {
		t.Errorf("got %+v, %v", judged, err)
	}
	Finish(recording, nil)
	if runs := recording.Turns[0].Runs; len(runs) != 1 || runs[0].Seen != 3 || runs[0].Attempts[0].JSON() != `{"status":"ok","payload":7}` {
		t.Errorf("stored %+v", runs)
	}
}
