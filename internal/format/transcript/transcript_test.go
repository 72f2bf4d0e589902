package transcript

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

var bare = BareContext(AuthoredProtocol, "m", wire.Tools).named()

func decode(text string) (*Transcript, error) {
	file, err := source.Decode("f", text)
	if err != nil {
		return nil, err
	}
	return Decode(file, func(string) (*Context, error) { return bare, nil })
}

func withBody(body string) *Transcript {
	return &Transcript{Model: "m", Origin: Direct, Task: value.NewObject(), Turns: []Turn{{Context: bare, Response: wire.Response{Status: 200, Body: body}}}}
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

func TestRequestsAreRebuiltFromWhatEachAdds(t *testing.T) {
	item := rapid.SampledFrom([]string{`{"role":"system","content":"s"}`, `{"role":"user","content":"a"}`, `{"content":"a","role":"user"}`, `"a"`, `1`})
	testkit.Property(t, func(t *rapid.T) {
		var observed Transcript
		var requests []string
		for _, items := range rapid.SliceOfN(rapid.SliceOfN(item, 0, 4), 1, 6).Draw(t, "requests") {
			requests = append(requests, `{"messages":[`+strings.Join(items, ",")+`]}`)
			observed.Observe(wire.Exchange{Codec: protocol.ByName("openai-chat"), Request: value.MustParse(requests[len(requests)-1])}, "native")
		}
		for i, request := range requests {
			if got := observed.Request(i).JSON(); got != request || slices.Contains(requests[:i], request) && len(observed.Turns[i].Add) > 0 {
				t.Fatalf("turn %d adds %d items, and is rebuilt as %s", i+1, len(observed.Turns[i].Add), got)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	long := withBody("data: x\n\n")
	long.Append(bare, value.MustParse(`[1]`).Kids, wire.Response{Status: 200, Body: "{}"})
	long.Append(bare, value.MustParse(`[1, 2]`).Kids, wire.Response{Status: 200, Body: "\xff"}).Runs = []ToolRun{{1, FromServer, value.MustParse(`[{}]`).Kids, 5}}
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
