package gateway_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/gateway"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
	"pgregory.net/rapid"
)

func TestASoundReplyKeepsItsBytes(t *testing.T) {
	eachForm(t, func(w *world, codec wire.Codec, stream bool) {
		answer := calling("One moment.", good)
		w.answers(answer)
		_, want := codec.Render(answer).Body(stream)
		if _, got := w.ask(codec, requestIn(codec, stream), stream); got != want {
			w.Errorf("got\n%q, want\n%q", got, want)
		}
	})
}

func TestARefusedReplyIsAskedForAgain(t *testing.T) {
	eachForm(t, func(w *world, codec wire.Codec, stream bool) {
		requests := w.answers(calling("First.", `{"order":"SIBLING"}`, bad), calling("Second.", good))
		reply, body := w.ask(codec, requestIn(codec, stream), stream)
		if len(reply.Calls) != 1 || reply.Calls[0].Arguments.JSON() != good || !strings.HasSuffix(reply.Text, "Second.") {
			w.Errorf("the client got %s", body)
		}
		if strings.Contains(body, "FORBIDDEN") || strings.Contains(body, "SIBLING") {
			w.Errorf("a refused reply's call got out: %s", body)
		}
		if reply.InputTokens != 20 || reply.OutputTokens != 6 {
			w.Errorf("the tokens are %d+%d: %s", reply.InputTokens, reply.OutputTokens, body)
		}
		told := wire.Messages(codec, requests()[1])
		if !strings.Contains(told[len(told)-1].Text, "- real:") || !strings.Contains(told[len(told)-2].Text, "Another call") {
			w.Errorf("the model was told %s", requests()[1].JSON())
		}
		for _, line := range []string{`calls_total{model="m",outcome="held_back",tool="refund"} 1`, `outcome="refused",rule="real",tool="refund"} 1`, `outcome="corrected"`} {
			if !strings.Contains(w.metrics(), line) {
				w.Errorf("the metrics lack %s", line)
			}
		}
	})
}

func TestAModelThatNeverGivesInEndsInProse(t *testing.T) {
	eachForm(t, func(w *world, codec wire.Codec, stream bool) {
		requests := w.answers(calling("", bad))
		reply, body := w.ask(codec, requestIn(codec, stream), stream)
		if reply.Error != "" || reply.Calls != nil || reply.Announced || reply.Text != "I could not do that." || reply.OutputTokens != 12 {
			w.Errorf("the client got %s", body)
		}
		if sent := requests(); len(sent) != 4 || !value.Equal(sent[3], codec.WithoutCalls(sent[3])) {
			w.Errorf("the provider got %d requests, and last %s", len(sent), sent[len(sent)-1].JSON())
		}
	})
}

// firstReplies are refused replies, with the call in its own place and in the text.
var firstReplies = []wire.Answer{
	calling("Let me see.", bad),
	calling(`Let me see. <tool_call>{"name":"refund","arguments":` + bad + `}</tool_call>`),
}

func TestNoPartOfARefusedCallGetsOutOfAStreamThatIsCutAnywhere(t *testing.T) {
	w := newWorld(t)
	for _, codec := range protocol.All() {
		for _, answer := range firstReplies {
			answer.Cut = func(text string) []string { return []string{text[:len(text)/4], text[len(text)/4:]} }
			contentType, whole := codec.Render(answer).Body(true)
			for size := range len(whole) + 1 {
				w.serve(func(out http.ResponseWriter, _ *http.Request) {
					out.Header().Set("Content-Type", contentType)
					io.WriteString(out, whole[:size])
				})
				reply, body := w.ask(codec, requestIn(codec, true), true)
				if strings.Contains(body, "FORB") || strings.Contains(body, `refund`) || reply.Error == "" && !strings.HasSuffix(reply.Text, "could not do that.") {
					t.Fatalf("%s, cut at %d: the client got %s", codec.Name(), size, body)
				}
			}
		}
	}
}

func TestHowAStreamArrivesChangesNothing(t *testing.T) {
	w := newWorld(t)
	testkit.Property(t, func(t *rapid.T) {
		codec := rapid.SampledFrom(protocol.All()).Draw(t, "codec")
		first := rapid.SampledFrom(firstReplies).Draw(t, "reply")
		width, piece := rapid.IntRange(1, 9).Draw(t, "width"), rapid.IntRange(20, 300).Draw(t, "piece")
		first.Cut = func(text string) (pieces []string) {
			for part := range slices.Chunk([]byte(text), width) {
				pieces = append(pieces, string(part))
			}
			return pieces
		}
		var asked atomic.Bool
		w.serve(func(out http.ResponseWriter, _ *http.Request) {
			answer := calling("", good)
			if !asked.Swap(true) {
				answer = first
			}
			contentType, whole := codec.Render(answer).Body(true)
			out.Header().Set("Content-Type", contentType)
			for part := range slices.Chunk([]byte(whole), piece) {
				out.Write(part)
				http.NewResponseController(out).Flush()
			}
		})
		reply, body := w.ask(codec, requestIn(codec, true), true)
		if len(reply.Calls) != 1 || reply.Calls[0].Arguments.JSON() != good || strings.Contains(reply.Text, "<") {
			t.Fatalf("the client got %s", body)
		}
	})
}

func TestTextStreamsBeforeTheReplyHasEnded(t *testing.T) {
	w, codec := newWorld(t), protocol.ByName("openai-chat")
	hungUp := make(chan bool)
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		io.ReadAll(r.Body)
		io.WriteString(out, codec.Render(calling("Hello")).Frames[0])
		http.NewResponseController(out).Flush()
		<-r.Context().Done()
		close(hungUp)
	})
	response, err := http.Post(w.url+pathOf(codec, true), "", strings.NewReader(requestIn(codec, true).JSON()))
	w.must(err)
	if line, _ := bufio.NewReader(response.Body).ReadString('\n'); !strings.Contains(line, "Hello") {
		t.Errorf("the first line is %q", line)
	}
	response.Body.Close()
	<-hungUp
}

func TestAProviderThatStallsGivesAnErrorInItsOwnForm(t *testing.T) {
	w := newWorld(t, func(o *gateway.Options) { o.Timeout = 20 * time.Millisecond })
	for _, codec := range protocol.All() {
		for _, stream := range []bool{false, true} {
			w.serve(func(out http.ResponseWriter, r *http.Request) {
				if io.ReadAll(r.Body); stream {
					io.WriteString(out, codec.Render(calling("Hello", good)).Frames[0])
					http.NewResponseController(out).Flush()
				}
				<-r.Context().Done()
			})
			if reply, body := w.ask(codec, requestIn(codec, stream), stream); !strings.Contains(reply.Error, "was silent for 20ms") {
				t.Errorf("%s: the client got %s", codec.Name(), body)
			}
		}
	}
}

func TestWhatCannotBeJudgedDoesNotPass(t *testing.T) {
	w, codec := newWorld(t), protocol.ByName("openai-chat")
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer mine" {
			out.WriteHeader(http.StatusUnauthorized)
		}
		io.WriteString(out, `{"output":[{"type":"future_call","name":"refund","arguments":"FORBIDDEN"}],"object":"response"}`)
	})
	for _, row := range []struct {
		path, body string
		status     int
	}{
		{"/openai/v1/embeddings", "{}", 200},
		{"/openai/v1/responses", `{"input":"Hi"}`, 502},
		{"/openai/v1/responses", `{"input":"Hi","background":true}`, 400},
		{"/openai/v1/responses/resp_1", "", 403},
		{"/gemini/v1beta/models/m:batchGenerateContent", "{}", 403},
		{"/openai/v1/chat/completions", requestIn(codec, false).With("n", value.NewInt(2)).JSON(), 400},
		{"/openai/v1/chat/completions", "{", 400},
		{"/elsewhere/v1/chat/completions", "{}", 404},
	} {
		status, body := w.post(row.path, row.body, "Authorization", "Bearer mine")
		if status != row.status || status != 200 && strings.Contains(body, "FORBIDDEN") {
			t.Errorf("%s %s gave %d: %s", row.path, row.body, status, body)
		}
	}
}

func TestObservingChangesNothing(t *testing.T) {
	w := newWorld(t, func(o *gateway.Options) { o.Observe = true })
	codec, answer := protocol.ByName("anthropic"), calling("Hi", bad)
	w.answers(answer)
	_, want := codec.Render(answer).Body(true)
	if _, got := w.ask(codec, requestIn(codec, true), true); got != want || !strings.Contains(w.metrics(), `outcome="observed",rule="real"`) {
		t.Errorf("got %s", got)
	}
}

func TestAnEditIsInForceUnlessItIsBroken(t *testing.T) {
	w, codec := newWorld(t), protocol.ByName("ollama")
	w.answers(calling("", bad))
	for _, edit := range []struct {
		text  string
		calls int
	}{{strings.Replace(shop, "FORBIDDEN", "OTHER", 1), 1}, {"tools: [", 1}, {shop, 0}} {
		w.must(os.WriteFile(w.suite, []byte(edit.text), 0o600))
		if reply, body := w.ask(codec, requestIn(codec, false), false); len(reply.Calls) != edit.calls {
			t.Errorf("under %s, the client got %s", edit.text, body)
		}
	}
	if !strings.Contains(w.notices[1], "not in force") {
		t.Errorf("the notices are %q", w.notices)
	}
}
