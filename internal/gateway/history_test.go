package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/guard/journal"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

const eighty, more = `{"order":"A-100","cents":80}`, `{"order":"B-200","cents":80}`

func TestTrimmedHistoryIsKeptUnderTheHeader(t *testing.T) {
	w, codec := newWorld(t), protocol.ByName("openai-chat")
	summarised := requestIn(codec, false).With("messages", value.NewArray(codec.Message("user", "So far: one refund.")))
	for name, calls := range map[string]int{"one": 0, "": 1} {
		w.answers(calling("", eighty))
		w.ask(codec, requestIn(codec, false), false, "Callpact-Conversation", name)
		w.must(os.WriteFile(w.suite, []byte(shop+"# "+name), 0o600)) // and through an edit
		w.answers(calling("", more))
		if reply, body := w.ask(codec, summarised, false, "Callpact-Conversation", name); len(reply.Calls) != calls {
			t.Errorf("under %q, the client got %s", name, body)
		}
	}
}

func goingOn(previous, callID string) *value.Value {
	result := value.NewObject("type", "function_call_output", "call_id", callID, "output", "done")
	return value.NewObject("model", "m", "previous_response_id", previous, "input", value.NewArray(result))
}

func TestAProvidersOwnStateIsFollowed(t *testing.T) {
	w, codec := newWorld(t), protocol.ByName("openai-responses")
	first := calling("", eighty)
	requests := w.answers(calling("Hm.", bad), first, calling("", more))
	w.ask(codec, requestIn(codec, true).Without("store"), true)

	// The client saw the first attempt's id first, and the provider must go on from the second.
	reply, body := w.ask(codec, goingOn("resp_1", first.Calls[0].ID), false)
	if reply.Calls != nil || requests()[2].Get("previous_response_id").Str() != "resp_2" {
		t.Errorf("the client got %s, and the provider %s", body, requests()[2].JSON())
	}

	// The provider still waits for the result of the call that was dropped.
	requests = w.answers(calling("Bye."))
	next := value.NewObject("previous_response_id", value.MustParse(body).Get("id"), "input", "Thanks.")
	w.ask(codec, next, false)
	if sent := requests()[0]; sent.Get("previous_response_id").Str() != "resp_6" || !strings.Contains(sent.JSON(), "- cap:") {
		t.Errorf("the provider got %s", sent.JSON())
	}

	w.answers(calling("", `{"order":"A-100","cents":1}`))
	if reply, body := w.ask(codec, goingOn("resp_elsewhere", "c"), false); reply.Calls != nil {
		t.Errorf("a rule that looks back passed without the past: %s", body)
	}
}

func TestTheLogHasEachAttemptOnceAndNoSecret(t *testing.T) {
	for _, name := range []string{"", "talk"} {
		eachForm(t, func(w *world, codec wire.Codec, stream bool) {
			path := filepath.Join(w.TempDir(), "log.jsonl")
			log, err := journal.Open(path)
			w.must(err)
			defer log.Close()
			w.gateway.Journal = log
			inText := wire.Answer{Text: `{"name": "refund", "arguments": {}}`}
			w.answers(calling("", bad), inText, calling("", `{"order":"card-1234"}`))
			w.ask(codec, requestIn(codec, stream), stream, "Authorization", "Bearer sk-the-key", "Callpact-Conversation", name)
			s, err := w.gateway.Load()
			w.must(err)
			var buckets []string
			reader := check.Reader{Batch: func(items []check.Item) error {
				for _, item := range items {
					verdicts, err := check.Checker{Suite: s}.Check(item)
					if err != nil {
						return err
					}
					for _, call := range verdicts[0].Calls {
						buckets = append(buckets, call.Bucket)
					}
					// Some protocols' responses are read as messages, where a call in the text fails the reply.
					if reply := verdicts[0].Structured; reply != nil {
						buckets = append(buckets, reply.Bucket)
					}
				}
				return nil
			}}
			w.must(reader.Read([]string{path}))
			text, _ := os.ReadFile(path)
			if slices.Sort(buckets); fmt.Sprint(buckets) != "[parse_failure semantic_violation valid]" || regexp.MustCompile("card-1234|sk-the-key").Match(text) {
				w.Errorf("check gives %v for %s", buckets, text)
			}
		})
	}
}

func TestAThousandStreamsAtOnceLoseNothing(t *testing.T) {
	const streams = 1000
	w, codec := newWorld(t), protocol.ByName("anthropic")
	var allOpen, done sync.WaitGroup
	allOpen.Add(streams)
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		io.ReadAll(r.Body)
		for i, frame := range codec.Render(calling("Hi", `{"order":"`+r.Header.Get("Order")+`"}`)).Frames {
			io.WriteString(out, frame)
			if http.NewResponseController(out).Flush(); i == 2 {
				allOpen.Done()
				allOpen.Wait()
			}
		}
	})
	for i := range streams {
		done.Go(func() {
			reply, body := w.ask(codec, requestIn(codec, true), true, "Order", fmt.Sprint(i))
			if len(reply.Calls) != 1 || reply.Calls[0].Arguments.Get("order").Str() != fmt.Sprint(i) {
				t.Errorf("stream %d got %s", i, body)
			}
		})
	}
	done.Wait()
}
