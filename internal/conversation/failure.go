package conversation

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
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
var errorOpenings = dfa.New(`^(?:` + strings.Join(slices.Concat(exceptions, notRun, timeOuts, badCodes()), "|") + `)`)

var exceptions = []string{
	`\[?(?i:error|failed|failure|fatal)(?:\]|:| [-–—] |[.!]$)`,
	`(?:Failed to|(?i:request|call|command|operation) failed)\b`,
	`An error occurred`, // LangGraph, the OpenAI Agents SDK
	`Error (?:when |while )?(?:executing|invoking|calling|running) `, // the MCP SDKs, LangGraph, smolagents
	`MCP error -?\d+:`,
	`Input validation error:`,
	`Unknown tool\b`,
	`<tool_use_error>`,
	`I encountered an error while trying to use the tool`,   // pydantic-ai, CrewAI
	`(?:[\w.]+(?:Error|Exception)|Exception)(?:: |\(['")])`, // an exception, printed
}

const stopped = `(?:cancell?ed|rejected|denied|declined|aborted|interrupted|skipped|blocked|failed|` +
	`not (?:approved|executed|run|processed))\b`

// notRun are the stand-in results for a call that was cancelled or turned down.
var notRun = []string{
	`(?i:\[?(?:the |this )?(?:tool|function)(?: call| execution| use| run)?(?: for)?(?: \S+)?(?: with id \S+)?` +
		`(?: was| is| has been)?(?: manually)? ` + stopped + `)`,
	`(?i:\[?(?:the )?user (?:has )?` + stopped + ` (?:the|this) (?:tool|call|function|execution))`,
	`(?i:\[?(?:the )?(?:call|execution) (?:was )?` + stopped + `)`,
	`(?i:(?:rejected|denied|aborted|cancell?ed) by (?:the )?user\.?$)`,
	`The user doesn't want to (?:proceed with|take) this`,
	`\[Request interrupted by user`,
	`aborted$`,
}

var timeOuts = []string{
	`(?i:(?:the )?(?:tool(?: call)?(?: \S+)? |request |call |operation |connection |read |command )?timed out)\b`,
	`(?i:(?:gateway |request |read )?time-?out(?:$|[:.!]| after\b| while\b| exceeded\b))`,
	`(?i:(?:context )?deadline exceeded|connection (?:reset|refused|lost|aborted|closed|error)|socket hang up)`,
	`(?:\w+ )?E(?:TIMEDOUT|CONNRESET|CONNREFUSED)\b`,
}

// badCodes are an HTTP error or an exit code. A bare number is none, since it may be an answer.
func badCodes() []string {
	var phrases []string
	for code := http.StatusBadRequest; code < 600; code++ {
		if phrase := http.StatusText(code); phrase != "" {
			phrases = append(phrases, regexp.QuoteMeta(phrase))
		}
	}
	return []string{
		`(?i:[45]\d\d\W{1,3}(?:(?:client |server )?error|` + strings.Join(phrases, "|") + `)\b)`,
		`(?i:(?:HTTP(?:/[\d.]+)?(?: error| status)?|status(?:[ _]code)?|error(?: code)?|(?:client|server) error)` +
			`[ :=']{1,3}[45]\d\d\b)`,
		`(?i:(?:(?:process|command) )?exit(?:ed with)?[ _](?:code|status)[ :=]{1,3}-?[1-9])`,
	}
}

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
	if slices.ContainsFunc(data.Members(), statesFailure) || hasFailingCode(data.Get("metadata")) {
		return true
	}
	// Beside other fields these may describe what was looked up, such as a payment that failed.
	isOther := func(field value.Value) bool { return field.Given() && !slices.Contains(errorFields, field.Key) }
	return slices.ContainsFunc(data.Members(), hintsAtFailure) && !slices.ContainsFunc(data.Kids, isOther)
}

func isFalse(v *value.Value) bool { return v.Is(value.Bool) && !v.True() }

func statesFailure(field value.Value) bool {
	switch field.Key {
	case "error":
		return errorClass(&field) != ""
	case "success":
		return isFalse(&field)
	case "timed_out", "timedOut":
		return field.True()
	case "status":
		return strings.EqualFold(field.Str(), "error") || isHTTPError(&field)
	}
	return isFailingCode(field)
}

func hasFailingCode(object *value.Value) bool {
	return slices.ContainsFunc(object.Members(), isFailingCode)
}

func isFailingCode(field value.Value) bool {
	switch field.Key {
	case "statusCode", "status_code", "httpStatus", "http_status", "httpStatusCode", "http_status_code":
		return isHTTPError(&field)
	case "exit_code", "exitCode", "exit_status", "returncode", "return_code":
		code, err := strconv.Atoi(field.Text)
		return err == nil && code != 0
	}
	return false
}

func isHTTPError(v *value.Value) bool {
	code, err := strconv.Atoi(v.Text)
	return err == nil && code >= http.StatusBadRequest && code < 600
}

func hintsAtFailure(field value.Value) bool {
	switch field.Key {
	case "status":
		return slices.Contains(failedStates, strings.ToLower(field.Str()))
	case "ok":
		return isFalse(&field)
	case "errors":
		return len(field.Items()) > 0
	case "code":
		return isHTTPError(&field)
	}
	return false
}

var failedStates = []string{"failed", "failure", "timeout", "timed_out", "denied", "rejected"}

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
	opens := func(text string) bool { return errorOpenings.MatchString(text[:min(opening, len(text))]) }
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
