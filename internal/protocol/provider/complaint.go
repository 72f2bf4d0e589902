package provider

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// complaint is what a server said was wrong, apart from anything that the model wrote.
type complaint struct {
	// status is the response's, or the one that an error in a 2xx body stands for.
	status  int
	message string
	// report is the server's error object, if it sent one.
	report *value.Value
	// words are all the texts of the error, in lower case, for matching.
	words string
}

// longestComplaint bounds the text that is searched for known wordings.
const longestComplaint = 16 << 10

func readComplaint(codec wire.Codec, r wire.Response, message string) complaint {
	c := complaint{status: r.Status, message: message}
	whole, _ := value.ParseLenient(r.Body)
	if isSuccess(r.Status) {
		c.report = errorEvent(codec, whole, r.Body)
		whole = c.report
	} else {
		c.report = cmp.Or(errorEvent(codec, whole, r.Body), whole)
	}
	texts := appendTexts(nil, cmp.Or(whole, c.report))
	if !strings.HasPrefix(message, "{") && !strings.HasPrefix(message, "[") { // raw JSON would bring back the echoes
		texts = slices.Insert(texts, 0, message)
	}
	c.words = strings.ToLower(value.Shorten(strings.Join(texts, "\n"), longestComplaint))
	if isSuccess(r.Status) {
		c.status = impliedStatus(c.report, c.words)
	}
	return c
}

// errorEvent returns the last error object of a plain or streamed body.
func errorEvent(codec wire.Codec, whole *value.Value, body string) *value.Value {
	var events []value.Value
	switch {
	case whole.Is(value.Array):
		events = whole.Items()
	case whole != nil:
		events = []value.Value{*whole}
	default:
		for line := range strings.Lines(body) {
			if start := strings.IndexByte(line, '{'); start >= 0 && strings.Contains(line, "error") {
				if event, err := value.ParseLenient(line[start:]); err == nil {
					events = append(events, *event)
				}
			}
		}
	}
	for _, event := range slices.Backward(events) {
		for _, report := range []*value.Value{event.Get("error"), codec.NestedError(&event)} {
			if report.Is(value.Object) {
				return report
			}
		}
		if event.Get("error").Given() || event.Get("message").Is(value.String) {
			return &event
		}
	}
	return nil
}

// echoKeys hold a copy of the prompt or of the model's answer, which could say anything.
var echoKeys = []string{"input", "flagged_input", "failed_generation", "choices"}

func appendTexts(texts []string, v *value.Value) []string {
	if v == nil || slices.Contains(echoKeys, v.Key) {
		return texts
	}
	if v.Kind == value.String {
		return append(texts, v.Text)
	}
	for i := range v.Kids {
		texts = appendTexts(texts, &v.Kids[i])
	}
	return texts
}

// impliedStatus is for an error that came after a 2xx header. Unless it says otherwise, the server
// accepted the request and then failed.
func impliedStatus(report *value.Value, words string) int {
	if code := report.Get("code").IntOr(0); code >= 400 && code < 600 {
		return code
	}
	switch {
	case strings.Contains(words, "rate_limit"):
		return http.StatusTooManyRequests
	case strings.Contains(words, "authentication_error"):
		return http.StatusUnauthorized
	case strings.Contains(words, "invalid_request"):
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

func isSuccess(status int) bool  { return status/100 == 2 }
func isRedirect(status int) bool { return status/100 == 3 }

// isWebPage goes by the body, since some servers label JSON as HTML.
func isWebPage(body string) bool {
	return strings.HasPrefix(strings.TrimLeft(body, "\ufeff \t\r\n"), "<")
}
