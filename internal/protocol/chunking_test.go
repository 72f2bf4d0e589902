package protocol

import (
	"encoding/binary"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/wire"
)

type failer interface{ Fatalf(string, ...any) }

func eachByte(int) int    { return 1 }
func atOnce(rest int) int { return rest }

// feed gives a decoder the body in chunks of the sizes that size picks, through one buffer.
func feed(codec wire.Codec, status int, body string, size func(rest int) int) ([]wire.Frame, wire.Reply) {
	decoder := wire.NewDecoder(codec, status)
	var frames []wire.Frame
	var buffer []byte
	for body != "" {
		buffer = append(buffer[:0], body[:size(len(body))]...)
		frames = append(frames, decoder.Feed(buffer)...)
		body = body[len(buffer):]
	}
	last, reply := decoder.End()
	return append(frames, last...), reply
}

// checkChunking holds a chunking to the frames and the reply of the whole body.
func checkChunking(t failer, codec wire.Codec, status int, body string, size func(int) int) ([]wire.Frame, wire.Reply) {
	frames, reply := feed(codec, status, body, size)
	if want := codec.Decode(status, body); !reflect.DeepEqual(reply, want) {
		t.Fatalf("%s: %q gives\n%+v\nand whole\n%+v", codec.Name(), body, reply, want)
	}
	if want, _ := feed(codec, status, body, atOnce); !reflect.DeepEqual(frames, want) {
		t.Fatalf("%s: %q has the frames\n%+v\nand whole\n%+v", codec.Name(), body, frames, want)
	}
	var raw strings.Builder
	for _, frame := range frames {
		raw.WriteString(frame.Raw)
	}
	if raw.String() != body {
		t.Fatalf("%s: the frames of %q join to %q", codec.Name(), body, raw.String())
	}
	if len(reply.Calls) > 0 && !slices.ContainsFunc(frames, mustBeHeld) {
		t.Fatalf("%s: no frame of %q owns up to %s", codec.Name(), body, summary(reply))
	}
	return frames, reply
}

func mustBeHeld(frame wire.Frame) bool {
	return frame.Call || frame.Error || frame.Unknown || frame.End
}

func textIn(frames []wire.Frame) string {
	var text wire.Fragments
	for _, frame := range frames {
		text.Add(frame.Text)
	}
	return wire.ValidUnicode(text.String())
}

func drawSizes(t *rapid.T) func(int) int {
	sizes := rapid.SliceOfN(rapid.IntRange(1, 200), 1, 8).Draw(t, "sizes")
	return func(rest int) int {
		sizes = append(sizes[1:], sizes[0])
		return min(rest, sizes[0])
	}
}

func drawAnswer(t *rapid.T) wire.Answer {
	answer := wire.Answer{Model: "m", Text: awkwardText.Draw(t, "text"), InputTokens: 7, OutputTokens: 3}
	answer.Cut = func(text string) []string { return append(strings.SplitAfter(text, "a"), "") }
	for _, call := range drawCalls(t, true)[rapid.IntRange(0, 1).Draw(t, "calls left out"):] {
		answer.Calls = append(answer.Calls, conversation.Call{ID: "id" + call.tool + value.Hash(call.arguments), Tool: call.tool, Raw: call.arguments})
		answer.Calls[len(answer.Calls)-1].ID += strings.Repeat("x", len(answer.Calls))
	}
	return answer
}

// drawBody writes an answer plain, or streamed in one of the ways that servers have.
func drawBody(t *rapid.T, rendering wire.Rendering) string {
	var events []string
	for _, frame := range rendering.Frames {
		if start := strings.IndexByte(frame, '{'); start >= 0 {
			events = append(events, strings.TrimSpace(frame[start:]))
		}
	}
	body := rapid.SampledFrom([]string{
		strings.Join(rendering.Frames, ""),
		rendering.Plain,
		value.MustParse(rendering.Plain).Indented(3),
		": busy\n\n" + sse(events...),
		strings.Join(events, "\n"),
		"[" + strings.Join(events, "\n,\n") + "]",
	}).Draw(t, "body")
	lineEnd := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end")
	return rapid.SampledFrom([]string{"", "\uFEFF", " \n"}).Draw(t, "start") + strings.ReplaceAll(body, "\n", lineEnd)
}

func TestAnyChunkingGivesWhatWasAnswered(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		answer := drawAnswer(t)
		for _, codec := range codecs {
			body := drawBody(t, codec.Render(answer))
			checkChunking(t, codec, 200, body, eachByte)
			frames, reply := checkChunking(t, codec, 200, body, drawSizes(t))
			sameCall := func(a, b conversation.Call) bool {
				return a.Tool == b.Tool && value.Equal(a.Arguments, value.MustParse(b.Raw))
			}
			if reply.Error != "" || reply.Text != answer.Text || !slices.EqualFunc(reply.Calls, answer.Calls, sameCall) {
				t.Fatalf("%s: %q gives %+v", codec.Name(), body, reply)
			}
			var all wire.Content
			for _, frame := range frames {
				all.Merge(frame.Content)
			}
			if want := (wire.Content{Text: answer.Text, Call: len(answer.Calls) > 0, End: true, Usage: true}); all != want {
				t.Fatalf("%s: the frames of %q hold %+v", codec.Name(), body, all)
			}
		}
	})
}

func TestAnyChunkingOfADamagedBodyGivesOneReply(t *testing.T) {
	litter := []string{"", "\n", "\r", "\n\n", "{", "}", "[", "]", ",", `"`, "data:", "\nerror: x\n", "[DONE]", "\xef\xbb"}
	testkit.Property(t, func(t *rapid.T) {
		answer := drawAnswer(t)
		for _, codec := range codecs {
			body := drawBody(t, codec.Render(answer))
			from := rapid.IntRange(0, len(body)).Draw(t, "from")
			to := rapid.SampledFrom([]int{from, min(from+5, len(body)), len(body)}).Draw(t, "to")
			body = body[:from] + rapid.SampledFrom(litter).Draw(t, "litter") + body[to:]
			status := rapid.SampledFrom([]int{200, 200, 500}).Draw(t, "status")
			checkChunking(t, codec, status, body, eachByte)
			checkChunking(t, codec, status, body, drawSizes(t))
		}
	})
}

func TestOdditiesAreReadByteByByte(t *testing.T) {
	for name, cases := range oddities {
		for _, c := range cases {
			checkChunking(t, ByName(name), c.status, c.body, eachByte)
		}
	}
}

func TestRealResponsesAreReadByteByByte(t *testing.T) {
	for _, line := range sharedLines(t, "traffic/exchanges.jsonl") {
		codec, id := ByName(line.Get("protocol").Str()), line.Get("id").Str()
		frames, reply := checkChunking(t, codec, line.Get("status").IntOr(200), line.Get("body").Str(), eachByte)
		failed := slices.ContainsFunc(frames, func(frame wire.Frame) bool { return frame.Error })
		if !failed && textIn(frames) != reply.Text {
			t.Errorf("%s: the frames say %q, and the reply %q", id, textIn(frames), reply.Text)
		}
		for _, frame := range frames {
			names := func(call conversation.Call) bool {
				return call.ID != "" && strings.Contains(frame.Raw, value.Quote(call.ID))
			}
			if !frame.Call && slices.ContainsFunc(reply.Calls, names) {
				t.Errorf("%s: a call is in the unmarked frame %s", id, frame.Raw)
			}
			if frame.Unknown && reply.Error == "" {
				t.Errorf("%s: unknown frame %.200s", id, frame.Raw)
			}
		}
	}
}

func TestEachFrameComesAtOnceAndOnlyThoseOfCallsShowThem(t *testing.T) {
	answer := wire.Answer{
		Text:  "One. Two.",
		Calls: []conversation.Call{{ID: "QQ", Tool: "QQ", Raw: `{"QQ": "QQ QQ"}`}},
		Cut:   func(text string) []string { return strings.SplitAfter(text, " ") },
	}
	for _, codec := range codecs {
		decoder := wire.NewDecoder(codec, 200)
		for _, sent := range codec.Render(answer).Frames {
			frames := decoder.Feed([]byte(sent))
			if len(frames) != 1 || frames[0].Raw != sent {
				t.Fatalf("%s: %q gives %+v", codec.Name(), sent, frames)
			}
			// Some protocols close a call with an event that has only its index.
			closes := strings.Contains(sent, `stop","index":1`) || strings.Contains(sent, `Stop":{"contentBlockIndex":1`)
			if shows := strings.Contains(sent, "QQ"); shows != frames[0].Call && (shows || !closes) {
				t.Errorf("%s: %q holds %+v", codec.Name(), sent, frames[0].Content)
			}
		}
	}
}

func TestWhatIsNotKnownIsMarked(t *testing.T) {
	for _, codec := range codecs {
		for _, body := range []string{sse(`{"type":"new","event_type":"new"}`), sse(`{"cut`), sse("words"), `{"a":`} {
			if frames, _ := feed(codec, 200, body, atOnce); len(frames) != 1 || !frames[0].Unknown {
				t.Errorf("%s: %q gives %+v", codec.Name(), body, frames)
			}
		}
	}
	item := sse(`{"type":"response.output_item.added","item":{"type":"robot_call"}}`)
	if frames, _ := feed(ByName("openai-responses"), 200, item, atOnce); !frames[0].Unknown {
		t.Errorf("a call of another kind holds %+v", frames[0].Content)
	}
}

// binaryChat is a protocol whose events each follow their length, and that brings its own splitter for that.
type binaryChat struct{ chat.Codec }

func (c binaryChat) Decode(status int, body string) wire.Reply { return wire.Decode(c, status, body) }
func (c binaryChat) NewSplitter() wire.Splitter                { return c }

func (binaryChat) Split(pending string, atEnd bool) wire.Packet {
	if len(pending) >= 2 {
		if end := 2 + int(binary.BigEndian.Uint16([]byte(pending[:2]))); end <= len(pending) {
			return wire.Packet{Size: end, Events: []value.Value{*value.MustParse(pending[2:end])}, Streamed: true}
		}
	}
	if atEnd && pending != "" {
		return wire.Packet{Size: len(pending), Damaged: true}
	}
	return wire.Packet{}
}

func TestAProtocolMayBringItsOwnFraming(t *testing.T) {
	var body []byte
	for _, event := range []string{chunk(`{"content":"Hi"}`), wholePiece, finish} {
		body = append(binary.BigEndian.AppendUint16(body, uint16(len(event))), event...)
	}
	frames, reply := checkChunking(t, binaryChat{}, 200, string(body), eachByte)
	if summary(reply) != "weather"+oslo || len(frames) != 3 || frames[0].Text != "Hi" || !frames[1].Call {
		t.Errorf("got %s from %+v", summary(reply), frames)
	}
	if _, cut := checkChunking(t, binaryChat{}, 200, string(body[:len(body)-1]), eachByte); !cut.Broken {
		t.Errorf("a cut stream gives %+v", cut)
	}
}

func longStream(codec wire.Codec) string {
	answer := wire.Answer{
		Text:  strings.Repeat("a word ", 100),
		Calls: []conversation.Call{{ID: "a", Tool: "weather", Raw: `{"city": "Oslo", "days": 3}`}},
		Cut:   func(text string) []string { return strings.SplitAfter(text, " ") },
	}
	return strings.Join(codec.Render(answer).Frames, "")
}

func BenchmarkDecodeStream(b *testing.B) {
	for _, codec := range codecs {
		body := longStream(codec)
		b.Run(codec.Name(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				codec.Decode(200, body)
			}
		})
	}
}
