package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
)

var (
	errorText  = pattern(`^\s*(\w*error|\w*exception|traceback)\b( \d+)? ?[:(]`)
	stackTrace = pattern(`traceback \(most recent|goroutine \d+ \[|\n\s+at \S+.*:\d+|\bfile "[^"]+", line \d+`)
	remedy     = pattern(
		`\b(must|should|needs?|expected|requires?|required|instead|did you mean|one of|at (least|most)|between|` +
			`(valid|allowed|available|supported|known|accepted)( \w+)?( are| is|:))` +
			`|(^|[.;:,!?—–-] |please |then |or )(ask|call|cancel|change|check|choose|create|give|include|leave|list|look|lower|make|omit|pass|pick|` +
			`provide|reduce|remove|retry|search|select|send|set|shorten|specify|split|supply|tell|try|use|wait|write) `,
	)
	// These sound like advice, and change nothing about the next call.
	emptyAdvice = pattern(`\b(please )?(try again( later)?|contact support|check the logs)\s*([.!]|$)`)
)

func checkTeachableErrors(t *subject) {
	reported := map[string]bool{}
	for _, r := range t.results {
		if !r.failed() || t.Result != nil && t.Result.Failures[r.Error].Action == "retry" {
			continue // the harness retries those, with nothing for the model to change
		}
		if r.Error == "timeout" && r.Payload == nil {
			continue // the tool said nothing: this is callpact's word for its silence
		}
		said := sentences(r.Payload)
		if r.Error != "error" && !slices.Contains(said, r.Error) {
			said = append(said, r.Error)
		}
		text := strings.Trim(strings.Join(said, "; "), "; ")
		// A recording of a fixture repeats it, and one class of error has one wording to mend.
		class := cmp.Or(strings.TrimPrefix(r.Error, "error"), text)
		if fault := errorFault(text); fault != "" && !reported[class] {
			reported[class] = true
			t.report(
				cmp.Or(r.fixture, t.Spot),
				"",
				`say what was wrong and what to send instead, as in "There is no order 17. Use an id from list_orders."`,
				"%s failed with %q in %s, which %s",
				t.Name,
				value.Shorten(text, 60),
				r.origin,
				fault,
			)
		}
	}
}

// failed also goes by the payload, since most protocols cannot mark an agent's result as an error.
func (r result) failed() bool {
	stated := r.Payload.Get("error")
	return !r.Succeeded() || stated.Str() != "" || len(stated.Members()) > 0 || errorText().MatchString(r.Payload.Str())
}

// sentences returns the texts within a payload. A list is given with its key, as in "valid rooms:".
func sentences(payload *value.Value) []string {
	switch {
	case payload == nil:
		return nil
	case payload.Kind == value.String:
		return []string{payload.Text}
	}
	var texts []string
	if len(payload.Items()) > 0 {
		texts = append(texts, strings.Join(naming.Words(payload.Key), " ")+":")
	}
	for i := range payload.Kids {
		texts = append(texts, sentences(&payload.Kids[i])...)
	}
	return texts
}

// errorFault says why a model cannot learn from an error's text, or returns "".
func errorFault(text string) string {
	switch {
	case stackTrace().MatchString(text):
		return "is a stack trace"
	case len(strings.Fields(text)) < 3:
		return "is not a sentence"
	case !remedy().MatchString(emptyAdvice().ReplaceAllString(text, "")):
		return "does not say what to change"
	}
	return ""
}
