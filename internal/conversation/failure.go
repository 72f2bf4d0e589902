package conversation

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
)

// ResultOfAgent is ResultOfText for an agent's tool, with LooksFailed where the protocol has no flag.
func ResultOfAgent(text string, isError bool) *Result {
	result := ResultOfText(text, isError)
	if isError || result.LooksFailed() {
		return result.AsFailure()
	}
	return result
}

// errorOpenings start what frameworks tell a model of an exception, a refusal or a time-out.
var errorOpenings = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?i:error:)`,
		`An error occurred`, // LangGraph, the OpenAI Agents SDK
		`Error (?:when |while )?(?:executing|invoking|calling|running) `, // the MCP SDKs, LangGraph, smolagents
		`MCP error -?\d+:`,
		`Input validation error:`,
		`Unknown tool\b`,
		`<tool_use_error>`,
		`Tool execution (?:failed|was not approved|rejected|cancelled|for \S+ was manually rejected)`,
		`Tool '[^']+' timed out`,
		`The tool call was denied`,
		`I encountered an error while trying to use the tool`,   // pydantic-ai, CrewAI
		`(?:[\w.]+(?:Error|Exception)|Exception)(?:: |\(['")])`, // an exception, printed
	}, "|") + `)`)
})

// errorEndings close the texts that start with the tool's own words.
var errorEndings = []string{
	"Fix the errors and try again.",
	"Please fix your mistakes.",
	"Please fix the error and try again.",
}

// LooksFailed reports whether the payload has a shape or a wording that frameworks give an error.
func (r *Result) LooksFailed() bool {
	data := r.Data()
	if data.Get("isError").True() || data.Get("is_error").True() {
		return true
	}
	data = unwrap(data)
	if data.Is(value.String) {
		return soundsFailed(strings.TrimSpace(data.Text))
	}
	isFalse := func(key string) bool { return data.Get(key).Is(value.Bool) && !data.Get(key).True() }
	status := strings.ToLower(data.Get("status").Str())
	if errorClass(data.Get("error")) != "" || status == "error" || isFalse("success") {
		return true
	}
	// Beside other fields these may describe what was looked up, such as a payment that failed.
	doubtful := status == "failed" || status == "failure" || isFalse("ok") || len(data.Get("errors").Items()) > 0
	return doubtful &&
		!slices.ContainsFunc(data.Kids, func(field value.Value) bool {
			return field.Given() && !slices.Contains(errorFields, field.Key)
		})
}

var errorFields = []string{
	"status",
	"ok",
	"errors",
	"code",
	"message",
	"reason",
	"detail",
	"details",
	"error_code",
	"error_message",
}

func soundsFailed(text string) bool {
	const traceback, opening = "Traceback (most recent call last):", 200
	opens := func(text string) bool { return errorOpenings().MatchString(text[:min(opening, len(text))]) }
	if strings.HasPrefix(text, traceback) ||
		strings.Contains(text, "\n"+traceback) && opens(text[strings.LastIndexByte(text, '\n')+1:]) {
		return true
	}
	return opens(text) ||
		slices.ContainsFunc(errorEndings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// unwrap returns what an MCP text block says, where an agent passed the block on whole.
func unwrap(data *value.Value) *value.Value {
	block := data
	if blocks := cmp.Or(data.Get("content"), data).Items(); len(blocks) == 1 {
		block = &blocks[0]
	}
	if block.Get("type").Str() == "text" && block.Get("text").Is(value.String) {
		return ResultOfText(block.Get("text").Text, false).Data()
	}
	return data
}

// AsFailure returns a failed copy. Its class is the data's code, or its `error` if that is a single word.
func (r *Result) AsFailure() *Result {
	failed, data := *r, unwrap(r.Data())
	data = cmp.Or(behindOpening(data.Str()), data)
	failed.Status, failed.Error = "error", codeOf(data)
	if word := errorClass(data.Get("error")); failed.Error == "" && !strings.Contains(word, " ") {
		failed.Error = word
	}
	return &failed
}

// WithHiddenCode gives a failure without a class the code that stands behind a framework's opening,
// as in `Error executing tool book: {"code": "taken"}`.
func (r *Result) WithHiddenCode() *Result {
	classed := *r
	classed.Error = cmp.Or(r.Error, codeOf(behindOpening(r.Payload.Str())))
	return &classed
}

func behindOpening(text string) *value.Value {
	if _, rest, found := strings.Cut(text, ": {"); found && soundsFailed(text) {
		return ResultOfText("{"+rest, false).Data()
	}
	return nil
}

func codeOf(data *value.Value) string {
	return cmp.Or(errorClass(data.Get("code")), errorClass(data.Get("error").Get("code")))
}
