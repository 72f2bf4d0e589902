package replay

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// conversationOf returns the recording and the requests of an agent with ten tools, whose results have 1 KB each.
func conversationOf(turns int) (t *transcript.Transcript, requests []string) {
	t = &transcript.Transcript{}
	tool := `{"type":"function","function":{"name":"find%d","description":"Find a thing.","parameters":{"type":"object","required":["id"],"properties":{"id":{"type":"string"}}}}}`
	var tools []string
	for i := range 10 {
		tools = append(tools, fmt.Sprintf(tool, i))
	}
	messages := `{"role":"system","content":"Help."},{"role":"user","content":"Find it all."}`
	for i := range turns {
		requests = append(requests, `{"model":"m","tools":[`+strings.Join(tools, ",")+`],"messages":[`+messages+`]}`)
		reply := transcript.Authored("m", value.MustParse(`[{"tool":"find1","arguments":{"id":"7"}}]`).Kids)
		t.Observe(wire.Exchange{Codec: protocol.ByName(transcript.AuthoredProtocol), Request: value.MustParse(requests[i]), Response: reply}, suite.Native)
		messages += fmt.Sprintf(`,{"role":"assistant","tool_calls":[{"id":"c%d","function":{"name":"find1","arguments":"{}"}}]},{"role":"tool","tool_call_id":"c%[1]d","content":%q}`, i, strings.Repeat("x", 1000))
	}
	return t, requests
}

type currentPlayer struct{ atomic.Pointer[player] }

func (c *currentPlayer) RoundTrip(r *http.Request) (*http.Response, error) {
	return c.Load().RoundTrip(r)
}

// BenchmarkReplayedRequest times whole round trips through the proxy, the client's work and the reading of the recording included.
func BenchmarkReplayedRequest(b *testing.B) {
	recording, requests := conversationOf(10)
	var current currentPlayer
	p, err := proxy.Start(&current, nil, time.Minute)
	if err != nil {
		b.Fatal(err)
	}
	defer p.Close()
	var base string
	for _, entry := range p.Environment() {
		if url, found := strings.CutPrefix(entry, "OPENAI_BASE_URL="); found {
			base = url
		}
	}
	for i := 0; b.Loop(); i++ {
		if i%len(requests) == 0 {
			current.Store(newPlayer(&playback.Suite{Suite: &suite.Suite{}}, recording))
		}
		response, err := http.Post(base+"/chat/completions", "application/json", strings.NewReader(requests[i%len(requests)]))
		if err != nil || response.StatusCode != http.StatusOK {
			b.Fatal(response, err)
		}
		io.Copy(io.Discard, response.Body)
		response.Body.Close()
	}
}
