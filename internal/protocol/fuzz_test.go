package protocol

import (
	"testing"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/anthropic"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/gemini"
	"github.com/callpact/callpact/internal/protocol/interactions"
	"github.com/callpact/callpact/internal/protocol/ollama"
	"github.com/callpact/callpact/internal/protocol/responses"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func FuzzChat(f *testing.F)      { fuzzDecoder(f, chat.Codec{}) }
func FuzzResponses(f *testing.F) { fuzzDecoder(f, responses.Codec{}) }
func FuzzAnthropic(f *testing.F) { fuzzDecoder(f, anthropic.Codec{}) }
func FuzzGemini(f *testing.F)    { fuzzDecoder(f, gemini.Codec{}) }
func FuzzOllama(f *testing.F)    { fuzzDecoder(f, ollama.Codec{}) }

func FuzzInteractions(f *testing.F) { fuzzDecoder(f, interactions.Codec{}) }

func fuzzDecoder(f *testing.F, codec wire.Codec) {
	for _, c := range oddities[codec.Name()] {
		f.Add(c.body)
	}
	f.Add(turns[codec.Name()].body)
	f.Fuzz(func(t *testing.T, body string) {
		reply := wire.Read(codec, wire.Tools, 200, body, false, offersWeather)
		if reply.Error != "" && len(reply.Calls) > 0 || reply.Error == "" && (reply.Broken || reply.Blocked) || !utf8.ValidString(reply.Text+reply.Error) {
			t.Fatalf("the reply contradicts itself: %+v", reply)
		}
		checkCalls(t, reply.Calls)
		checkChunking(t, codec, 200, body, eachByte)
		if problem := checkContinue(codec, reply); problem != "" {
			t.Fatal(problem)
		}
	})
}

func FuzzPromptedCalls(f *testing.F) {
	for _, c := range promptedTexts {
		f.Add(c.text)
	}
	for _, c := range nativeTexts {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		calls := wire.PromptedCalls(text, false)
		if len(calls) == 0 {
			t.Fatal("a first turn has no entry")
		}
		checkCalls(t, calls)
		checkCalls(t, callsLeftIn(text, offersWeather))
	})
}

func checkCalls(t *testing.T, calls []conversation.Call) {
	for _, call := range calls {
		if (call.Fault == nil) == (call.Arguments == nil) || !utf8.ValidString(call.Raw+call.Tool) {
			t.Fatalf("the call contradicts itself: %+v", call)
		}
		if call.Fault != nil {
			continue
		}
		if written, _ := value.Parse(call.Raw); call.Tool == "" || !call.Arguments.Is(value.Object) || len(call.Arguments.Kids) > 0 && !value.Equal(written, call.Arguments) {
			t.Fatalf("the call is not what was written: %+v", call)
		}
	}
}
