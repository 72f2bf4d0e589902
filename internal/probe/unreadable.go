package probe

import (
	"net/http"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
)

func unparsable(code string) Label {
	return Label{Bucket: judge.ParseFailure, Clauses: []string{"parse:" + code}}
}

// addUnreadable spoils the text of a call's arguments in each way, and then the tool's name.
func (t *tool) addUnreadable(s scene) {
	args := s.roots.Get(arguments)
	line, _ := t.line(scene{roots: s.roots})
	text, first := args.JSON(), "a"
	if len(args.Kids) > 0 {
		first = args.Kids[0].Key
	}
	holding := func(json string) string { return args.With(first, value.Verbatim(json)).JSON() }
	whole := strings.TrimSuffix(holding(args.Get(first).JSON()), "}")
	for _, spoilt := range []struct{ name, code, text string }{
		{"truncated", "truncated", whole + ","},
		{"concatenated", "trailing", text + text},
		{"fenced", "syntax", "```json\n" + text + "\n```"},
		{"trailing-comma", "syntax", whole + ",}"},
		{"nan", "syntax", holding("NaN")},
		{"double-encoded", "not_object", value.Quote(text)},
		{"array", "not_object", "[" + text + "]"},
		{"duplicate-key", "duplicate_key", whole + "," + value.Quote(first) + ":" + args.Get(first).JSON() + "}"},
		{"lone-surrogate", "unicode", holding(`"\ud83d"`)},
		{"too-deep", "limit", holding(strings.Repeat("[", limits.Depth) + strings.Repeat("]", limits.Depth))},
	} {
		t.set.add(
			t.name+"/parse/"+spoilt.name,
			line.With("arguments", value.NewString(spoilt.text)),
			unparsable(spoilt.code),
		)
	}
	for _, misnamed := range [][2]string{{"suffixed", t.name + "_v2"}, {"upper-case", strings.ToUpper(t.name)}, {"prefixed", "functions." + t.name}} {
		if t.peers[misnamed[1]] == nil {
			want := Label{Bucket: judge.UnknownTool, Clauses: []string{"tool:unknown"}}
			t.set.add(t.name+"/unknown-tool/"+misnamed[0], line.With("tool", value.NewString(misnamed[1])), want)
		}
	}
}

// addExchanges adds the faults that only a whole response can have. They state their mode, so they hold in any suite.
func (s *Set) addExchanges(tools []*tool) {
	if len(tools) == 0 {
		return
	}
	t := tools[0]
	add := func(name string, status int, body string, want Label) {
		s.add(
			"exchange/"+name,
			t.offer(value.NewObject("protocol", "openai-chat", "mode", suite.Native, "status", status, "body", body)),
			want,
		)
	}
	answer := func(content, finish string) string {
		choice := value.NewObject(
			"message", value.NewObject("role", "assistant", "content", content),
			"finish_reason", finish,
		)
		return value.NewObject("choices", value.NewArray(choice)).JSON()
	}
	const prose, piece = "I cannot do that.", `data: {"choices":[{"delta":{"content":"I can"}}]}` + "\n\n"
	noCall := Label{Bucket: judge.NoCall}
	providerError := Label{Bucket: judge.ProviderError}
	add("no-call/prose", http.StatusOK, answer(prose, "stop"), noCall)
	add("no-call/streamed-prose", http.StatusOK, piece+"data: [DONE]\n\n", noCall)
	add(
		"provider-error/status",
		http.StatusTooManyRequests,
		`{"error":{"message":"Too many requests."}}`,
		providerError,
	)
	add("provider-error/body", http.StatusOK, `{"error":{"message":"The model is overloaded."}}`, providerError)
	add("provider-error/stream-cut-off", http.StatusOK, piece, providerError)

	written := value.NewObject("name", t.name, "arguments", value.NewObject()).JSON()
	add(
		"parse/call-left-in-text",
		http.StatusOK,
		answer("<tool_call>\n"+written+"\n</tool_call>", "stop"),
		unparsable("in_text"),
	)
	add("parse/call-announced-only", http.StatusOK, answer("", "tool_calls"), unparsable("missing"))
	add(
		"parse/reported-by-server",
		http.StatusBadRequest,
		`{"error":{"message":"Failed to call a function.","code":"tool_use_failed"}}`,
		unparsable("reported"),
	)
	s.add("prompted/parse/no-call-object", t.offer(value.NewObject("text", prose)), unparsable("no_call_object"))
	s.add(
		"prompted/parse/no-arguments",
		t.offer(value.NewObject("text", value.NewObject("tool", t.name).JSON())),
		unparsable("missing"),
	)
}
