package transcript

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/protocol/wire"
)

var bare = BareContext(AuthoredProtocol, "m", wire.Tools)

func decode(text string) (*Transcript, error) {
	file, err := source.Decode("f", text)
	if err != nil {
		return nil, err
	}
	return Decode(file, func(string) (*Context, error) { return bare, nil })
}

func withBody(body string) *Transcript {
	return &Transcript{Model: "m", Origin: Direct, Task: value.NewObject(), Turns: []Turn{{Context: bare, Status: 200, Body: body}}}
}

func TestABodyKeepsItsExactBytesThroughACRLFCheckout(t *testing.T) {
	piece := rapid.SampledFrom([]string{`{"a": 1.50}`, `{"a":1,"a":2}`, `{"s":"\ud800"}`, "data: ", "\n", "\r\n", "\r", " ", "\xff", "\x00", "é", "\uFEFF", "<<<<<<< "})
	testkit.Property(t, func(t *rapid.T) {
		body := strings.Join(rapid.SliceOfN(piece, 0, 4).Draw(t, "pieces"), "")
		read, err := decode(strings.ReplaceAll(withBody(body).Encode(), "\n", "\r\n"))
		if err != nil || read.Turns[0].Body != body {
			t.Fatalf("%q: %v", body, err)
		}
	})
}

func TestObserveRebuildsRequestsAndAttachesResults(t *testing.T) {
	const ask = `{"choices":[{"message":{"tool_calls":[{"id":"same","function":{"name":"t","arguments":"{}"}}]}}]}`
	requests := []string{
		`{"messages":[{"role":"system","content":"s"},{"role":"user","content":"one"}]}`,
		`{"messages":[{"role":"user","content":"two"}],"n":1}`,
		`{"messages":[{"role":"system","content":"s"},{"role":"user","content":"one"},{"role":"tool","tool_call_id":"same","content":"1"}]}`,
		`{"messages":[{"role":"user","content":"two"},{"role":"tool","tool_call_id":"same","content":"2"}],"n":1}`,
		`{"messages":"bare"}`,
	}
	var observed Transcript
	for _, request := range requests {
		observed.Observe(Exchange{Codec: wire.ByName("openai-chat"), Request: value.MustParse(request), Status: 200, Body: ask})
	}
	for i, request := range requests {
		if got := observed.Request(i).JSON(); got != request || len(observed.Turns[i].Add) != 1 {
			t.Errorf("turn %d adds %d items, and is rebuilt as %s", i+1, len(observed.Turns[i].Add), got)
		}
	}
	for turn, payload := range []string{"1", "2"} {
		if runs := observed.Turns[turn].Runs; len(runs) != 1 || runs[0].Attempts[0].Get("payload").JSON() != payload {
			t.Errorf("turn %d has the results %v", turn+1, runs)
		}
	}
}

func FuzzDecode(f *testing.F) {
	long := withBody("data: x\n\n")
	long.Append(Turn{Context: bare, Status: 200, Body: "{}"}, value.MustParse(`[1]`).Kids)
	long.Append(Turn{Context: bare, Status: 200, Body: "\xff", Runs: []ToolRun{{1, FromServer, value.MustParse(`[{}]`).Kids, 5}}}, value.MustParse(`[1, 2]`).Kids)
	f.Add(long.Encode())
	f.Add(bare.Encode())
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = DecodeContext(&source.File{Text: text}, bare.Hash)
		read, err := decode(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		again, err := decode(read.Encode())
		if err != nil {
			t.Fatal(err)
		}
		for i := range read.Turns {
			if again.Request(i).JSON() != read.Request(i).JSON() || again.Turns[i].Body != read.Turns[i].Body {
				t.Fatalf("turn %d changed", i+1)
			}
		}
	})
}
