package judge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

var nextMoves = map[string]string{
	ParseFailure:    "Call it again, with its arguments as one JSON object.",
	UnknownTool:     "Call one of the tools that you were given.",
	SchemaViolation: "Correct the arguments, and call it again.",
}

// Refusal words the verdict for the model, and is "" for a call that may run.
// It opens as errors do, so that whatever reads the conversation later takes the call as failed.
func (c *Call) Refusal() string {
	if c.MayRun() {
		return ""
	}
	lines := []string{"Error: " + cmp.Or(c.Tool, "the call") + conversation.NotRun}
	for _, finding := range c.Faults() {
		message := finding.Message
		if trouble := c.ending.Trouble(); c.Fault != nil && trouble != "" { // the finding's remedy is for the user
			message = trouble
		}
		lines = append(lines, "- "+finding.Clause+": "+message)
	}
	next := cmp.Or(nextMoves[c.Bucket], "Put that right before you call it again. If you cannot, tell the user why.")
	return strings.Join(append(lines, next), "\n")
}

// HeldBack words for the model that a sound call was not run, since another in its reply was refused.
func (c *Call) HeldBack() string {
	const why = "\nAnother call of the same reply was refused. Call it again if you still need it."
	return "Error: " + c.Tool + conversation.NotRun + why
}

var refusalOpening = sync.OnceValue(func() *regexp.Regexp {
	const subject = `(the |this )?(tool )?(call )?(was )?`
	return regexp.MustCompile(`^\W*(?i:` + subject + `(refused|rejected|denied|blocked|not allowed))\b`)
})

func opensAsRefusal(text string) bool { return refusalOpening().MatchString(text) }

// isRefusal reports whether the result of a call that is not valid says that it did not run.
// A program that only observes gives the real result.
func isRefusal(text string, data *value.Value, faults []contract.Finding) bool {
	if opensAsRefusal(text) {
		return true
	}
	return slices.ContainsFunc(faults, func(f contract.Finding) bool {
		return quotes(text, f.Message) || quotesWithin(data, f.Message)
	})
}

func quotesWithin(data *value.Value, message string) bool {
	if data == nil {
		return false
	}
	for i := range data.Kids {
		if quotesWithin(&data.Kids[i], message) {
			return true
		}
	}
	return quotes(data.Str(), message)
}

var redaction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[redacted(-\d+)?\]`) })

// quotes reports whether a text holds a message. A guard redacts what it says, so a mark in the text
// stands for any part of the message, as long as enough is left at its two ends.
func quotes(text, message string) bool {
	const enough = 12
	if strings.Contains(text, message) {
		return true
	}
	if !redact.Shows(text) {
		return false
	}
	parts := redaction().Split(text, -1)
	start, end := 0, 0
	for i := 1; i < len(parts); i++ {
		for n := len(message); n > start; n-- {
			if strings.HasSuffix(parts[i-1], message[:n]) {
				start = n
			}
		}
		for n := len(message); n > end; n-- {
			if strings.HasPrefix(parts[i], message[len(message)-n:]) {
				end = n
			}
		}
	}
	return start+end >= enough
}
