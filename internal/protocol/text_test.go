package protocol

import (
	"strings"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/wire"
)

const (
	bareCall  = `{"name": "weather", "arguments": {"city": "Oslo"}}`
	osloCall  = `{"tool": "weather", "arguments": {"city": "Oslo"}}`
	limaCall  = `{"arguments": {"city": "Lima"}, "tool": "weather"}`
	leftInIt  = "weather!in_text"
	noCallYet = "!no_call_object"
)

func readText(style wire.Style, text string, later bool) string {
	return summary(wire.Read(chat.Codec{}, style, 200, chatBody(value.NewObject("content", text).JSON()), later, offersWeather))
}

var nativeTexts = []struct{ kind, text, want string }{
	{"Hermes", "Sure.\n<tool_call>\n" + bareCall + "\n</tool_call>", leftInIt},
	{"Hermes, twice", strings.Repeat("<tool_call>"+bareCall+"</tool_call>", 2), leftInIt + " " + leftInIt},
	{"Hermes, an unknown tool", `<tool_call>{"name": "fly"}`, "fly!in_text"},
	{"Hermes, cut off", "<tool_call>", "!in_text"},
	{"Hermes, only the closing tag", bareCall + "\n</tool_call>", leftInIt},
	{"Qwen's XML", "<tool_call>\n<function=weather>\n<parameter=city>\nOslo\n</parameter>\n</function>\n</tool_call>", leftInIt},
	{"GLM", "<tool_call>weather\n<arg_key>city</arg_key>", leftInIt},
	{"Llama's built-in form", `<|python_tag|>brave_search.call(query="Oslo")`, "brave_search.call!in_text"},
	{"Llama's Python form", `[weather(city="Oslo")]`, leftInIt},
	{"Mistral's list", "[TOOL_CALLS] [" + bareCall + "," + bareCall + "]", leftInIt + " " + leftInIt},
	{"Mistral's newer form", `[TOOL_CALLS]weather[ARGS]{"name": "x"}`, leftInIt},
	{"gpt-oss", "<|channel|>commentary to=functions.weather <|constrain|>json<|message|>{}<|call|>", leftInIt},
	{"DeepSeek V3", "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>weather\n```json\n{}\n```", leftInIt},
	{"DeepSeek V3.1", "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>weather<｜tool▁sep｜>{}", leftInIt},
	{"DeepSeek's DSML", `<｜DSML｜function_calls><｜DSML｜invoke name="weather">`, leftInIt},
	{"Kimi", "<|tool_call_begin|>functions.weather:0<|tool_call_argument_begin|>{}", leftInIt},
	{"fenced", "Here:\n```json\n" + bareCall + "\n```", leftInIt},
	{"in OpenAI's wrapping", `{"tool_calls": [{"type": "function", "function": ` + bareCall + `}]}`, leftInIt},
	{"cut off", bareCall[:40], leftInIt},
	{"an unknown tool, and nothing else", `{"name": "fly", "arguments": {}}`, "fly!in_text"},
	{"ReAct", "Thought: I need the forecast.\nAction: weather\nAction Input: Oslo", leftInIt},
	{"ReAct, in bold and with CRLF", "**Action:** `weather`\r\n\r\n**Action Input:** {\"city\": \"Oslo\"}", leftInIt},
	{"ReAct, on one line", "I will look. Action: weather, Action Input: Oslo", leftInIt},
	{"ReAct, twice", strings.Repeat("Action 1: [weather]\nAction 1 Input: Oslo\nObservation: rain\n", 2), leftInIt + " " + leftInIt},
	{"ReAct, in JSON", "Action:\n```\n{\"action\": \"weather\", \"action_input\": \"Oslo\"}\n```", leftInIt},
	{"Gemini's block", "One moment.\n```tool_code\nprint(default_api.weather(city='Oslo'))\n```", leftInIt},
	{"Gemma's block", "One moment.\n```tool_code\nweather()\n```", leftInIt},
	{"Gemini's Python, bare", "I will look: print(default_api.weather())", leftInIt},

	{"ReAct's last step", `{"action": "Final Answer", "action_input": "It rains."}`, ""},
	{"a list of actions", "Action: weather\nOwner: Ann", ""},
	{"ReAct for a tool that is not on offer", "Action: fly\nAction Input: Oslo", ""},
	{"code for Gemini's own runner", "```tool_code\nprint(2 + 2)\n```", ""},
	{"a JSON answer", `{"name": "Ada", "age": 36}`, ""},
	{"a JSON answer with parameters", `{"name": "resnet", "parameters": 25000000}`, ""},
	{"a tool's definition", `{"name": "weather", "description": "Forecasts", "parameters": {}}`, ""},
	{"an example in prose", `A request looks like {"name": "fly", "arguments": {}}.`, ""},
	{"a marker in a sentence", "Models wrap calls in <tool_call> tags, or write [TOOL_CALLS].", ""},
	{"a pair of markers in a sentence", "They use <tool_call></tool_call> for that.", ""},
	{"a marker as inline code", "Write `<function=name>` or `<tool_call>{}`.", ""},
	{"only while reasoning", "<think><tool_call>" + bareCall + "</tool_call></think>Which city?", ""},
	{"only while reasoning, never finished", "<think>I could say " + bareCall, ""},
}

func TestCallsLeftInText(t *testing.T) {
	for _, c := range nativeTexts {
		if got := readText(wire.Tools, c.text, false); got != c.want {
			t.Errorf("%s: got %q, want %q", c.kind, got, c.want)
		}
	}
}

var promptedTexts = []struct{ kind, text, first, later string }{
	{"two among prose", "First " + osloCall + " and {then}\n```json\n" + limaCall + "\n```", "weather" + oslo + " weather" + lima, "="},
	{"in a list", "[" + osloCall + ", " + limaCall + "]", "weather" + oslo + " weather" + lima, "="},
	{"after other JSON", `Given {"a": [1]}: ` + osloCall, "weather" + oslo, "="},
	{"after an open brace", `Use { or {"note": 1 and then: ` + osloCall, "weather" + oslo, "="},
	{"after an open string", `{"note": "so ` + osloCall, "weather" + oslo, "="},
	{"after a broken call", osloCall[:len(osloCall)-1] + "\n" + limaCall, "weather!truncated weather" + lima, "="},
	{"not at the top level", `{"plan": ` + osloCall + `}`, noCallYet, ""},
	{"reasoning that a template opened", osloCall + "? No.</think>" + limaCall, "weather" + lima, "="},
	{"reasoning between calls", osloCall + "[THINK]" + osloCall + "[/THINK]" + limaCall, "weather" + oslo + " weather" + lima, "="},
	{"a tag that is data", `{"tool": "t", "arguments": {"a": "</think> }"}}`, `t{"a":"</think> }"}`, "="},
	{"reasoning that never ends", "<think>" + osloCall, noCallYet, ""},
	{"prose", "It is sunny.", noCallYet, ""},
	{"no arguments", `{"tool": "weather"}`, "weather!missing", "="},
	{"arguments as a string", `{"tool": "weather", "arguments": "{}"}`, "weather!not_object", "="},
	{"Python's quotes", `{'tool': 'weather', 'arguments': {}}`, "weather!syntax", "="},
	{"a duplicate key", `{"tool": "weather", "arguments": {"a": 1, "a": 2}}`, "weather!duplicate_key", "="},
	{"nothing readable is one entry", strings.Repeat(`{"tool": "weather"} `, 3), "weather!missing", "="},
}

func TestPromptedCalls(t *testing.T) {
	for _, c := range promptedTexts {
		if c.later == "=" {
			c.later = c.first
		}
		if first, later := readText(wire.Text, c.text, false), readText(wire.Text, c.text, true); first != c.first || later != c.later {
			t.Errorf("%s: got %q and later %q, want %q and %q", c.kind, first, later, c.first, c.later)
		}
	}
}

func TestAnAnswerIsProseOnlyUnderSchemaText(t *testing.T) {
	const answer = `{"answer": "No tool fits."}`
	if constrained, prompted := readText(wire.SchemaText, answer, false), readText(wire.Text, answer, false); constrained != "" || prompted != noCallYet {
		t.Errorf("got %q under wire.SchemaText and %q under Text", constrained, prompted)
	}
}

func TestThePreambleTeachesWhatIsRead(t *testing.T) {
	for _, style := range []wire.Style{wire.Text, wire.SchemaText} {
		text := wire.Preamble([]conversation.Tool{weather}, style, nil)
		if !strings.Contains(text, "weather: Forecasts\narguments: "+weather.Parameters.JSON()) || !strings.Contains(text, `{"tool": "NAME", "arguments": {...}}`) ||
			strings.Contains(text, `{"answer"`) != (style == wire.SchemaText) {
			t.Errorf("%s:\n%s", style, text)
		}
	}
}

// Reading any of these in quadratic time would take minutes.
func TestRunawayTextsAreReadInLinearTime(t *testing.T) {
	for _, unit := range []string{"[", "{", "{ ", `{"`, `{"a":`, `{"a": "`, `{"tool": "weather" `, `{"name": "weather", `, "x<think>", "<tool_call> ", "`<function="} {
		text, start := "So: "+strings.Repeat(unit, 400_000), time.Now()
		if calls := wire.PromptedCalls(text, false); len(calls) != 1 || calls[0].Fault == nil {
			t.Errorf("%s: got %d prompted calls, want one fault", unit, len(calls))
		}
		if calls := callsLeftIn(text, offersWeather); len(calls) > 32 {
			t.Errorf("%s: got %d calls left in the text", unit, len(calls))
		}
		if took := time.Since(start); took > 30*time.Second {
			t.Errorf("%s: took %v", unit, took)
		}
	}
}
