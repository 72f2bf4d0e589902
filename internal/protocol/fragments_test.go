package protocol

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/protocol/anthropic"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/gemini"
	"github.com/callpact/callpact/internal/protocol/responses"
	"github.com/callpact/callpact/internal/protocol/wire"
)

type madeCall struct{ tool, arguments string }

var awkwardText = rapid.StringOfN(rapid.RuneFrom([]rune("a {}[]\":,\\\n🌍é")), 0, 8, -1)

// drawCalls makes calls whose arguments are whole, or else may be cut short or doubled.
func drawCalls(t *rapid.T, whole bool) []madeCall {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) madeCall {
		arguments := value.NewObject("a", awkwardText.Draw(t, "a"), "b", value.NewObject("c", []string{awkwardText.Draw(t, "c")})).JSON()
		if !whole {
			arguments = rapid.SampledFrom([]string{arguments, arguments, "", arguments[:len(arguments)-2], arguments + arguments}).Draw(t, "mistake")
		}
		return madeCall{rapid.SampledFrom([]string{"weather", "cities"}).Draw(t, "tool"), arguments}
	}), 1, 3).Draw(t, "calls")
}

// cut returns JSON strings that join to the text. A cut may fall inside a character.
func cut(t *rapid.T, text string) (pieces []string) {
	for text != "" {
		n := rapid.IntRange(1, len(text)).Draw(t, "length")
		pieces = append(pieces, `"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text[:n])+`"`)
		text = text[n:]
	}
	return pieces
}

func sameCalls(t *rapid.T, codec wire.Codec, plain []string, wrapping string, events []string) {
	want := codec.Decode(200, fmt.Sprintf(wrapping, strings.Join(plain, ",")))
	if got := codec.Decode(200, sse(events...)); summary(got) != summary(want) || len(got.Calls) != len(plain) {
		t.Fatalf("got %s, want %s, from\n%s", summary(got), summary(want), sse(events...))
	}
}

func TestChatFragments(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		ids := rapid.SampledFrom([]string{"first", "every", "none", "one for all", "changing"}).Draw(t, "ids")
		indexes := rapid.SampledFrom([]string{"counted", "zero", "none"}).Draw(t, "indexes")
		namesRepeat := rapid.Bool().Draw(t, "names repeat")
		var plain, events []string
		// Where only the arguments show that a call has ended, they must be whole.
		for i, call := range drawCalls(t, indexes != "counted" || namesRepeat) {
			plain = append(plain, fmt.Sprintf(`{"function":{"name":%q,"arguments":%s}}`, call.tool, value.Quote(call.arguments)))
			pieces := cut(t, call.arguments)
			if pieces == nil || rapid.Bool().Draw(t, "a head alone") {
				pieces = append([]string{`""`}, pieces...)
			}
			for j, arguments := range pieces {
				id := map[string]string{"every": strconv.Itoa(i), "one for all": "a", "changing": fmt.Sprint(i, j)}[ids]
				index := map[string]string{"counted": strconv.Itoa(i), "zero": "0", "none": "null"}[indexes]
				if ids == "first" && j == 0 {
					id = strconv.Itoa(i)
				}
				name := call.tool
				if j > 0 && !namesRepeat {
					name = ""
				}
				events = append(events, chunk(fmt.Sprintf(`{"tool_calls":[{"id":%q,"index":%s,"function":{"name":%q,"arguments":%s}}]}`, id, index, name, arguments)))
			}
		}
		sameCalls(t, chat.Codec{}, plain, chatBody(`{"tool_calls":[%s]}`), append(events, finish))
	})
}

func TestResponsesFragments(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var plain, events []string
		for i, call := range drawCalls(t, false) {
			item := value.NewObject("type", "function_call", "id", strconv.Itoa(i), "name", call.tool)
			plain = append(plain, item.With("arguments", value.NewString(call.arguments)).JSON())
			events = append(events, fmt.Sprintf(`{"type":"response.output_item.added","output_index":%d,"item":%s}`, i, item.JSON()))
			for _, delta := range cut(t, call.arguments) {
				events = append(events, fmt.Sprintf(`{"type":"response.function_call_arguments.delta","output_index":%d,"delta":%s}`, i, delta))
			}
		}
		sameCalls(t, responses.Codec{}, plain, `{"output":[%s]}`, append(events, `{"type":"response.completed","response":{"output":[]}}`))
	})
}

func TestAnthropicFragments(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var plain, events []string
		for i, call := range drawCalls(t, false) {
			block := value.NewObject("type", "tool_use", "name", call.tool, "input", value.NewObject())
			plain = append(plain, block.With("input", value.NewString(call.arguments)).JSON())
			events = append(events, fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, i, block.JSON()))
			for _, delta := range cut(t, call.arguments) {
				events = append(events, fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":{"type":"input_json_delta","partial_json":%s}}`, i, delta))
			}
		}
		sameCalls(t, anthropic.Codec{}, plain, `{"content":[%s]}`, append(events, `{"type":"message_stop"}`))
	})
}

func TestGeminiFragments(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var plain, events []string
		send := func(format string, args ...any) {
			events = append(events, candidate(`{"functionCall":{`+fmt.Sprintf(format, args...)+`}}`, ""))
		}
		for _, call := range drawCalls(t, true) {
			arguments := value.MustParse(call.arguments)
			plain = append(plain, fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.tool, call.arguments))
			send(`"name":%q,"willContinue":true`, call.tool)
			for _, leaf := range [][2]string{{"$.a", arguments.Get("a").Str()}, {"$.b.c[0]", arguments.Get("b").Get("c").At(0).Str()}} {
				for _, text := range append(cut(t, leaf[1]), `""`) {
					send(`"partialArgs":[{"jsonPath":%q,"stringValue":%s}],"willContinue":true`, leaf[0], text)
				}
			}
			send("")
		}
		sameCalls(t, gemini.Codec{}, plain, candidate("%s", stop), append(events, candidate("", stop)))
	})
}
