// Package logs reads conversations as other programs keep them: lists of messages, logged requests,
// OpenTelemetry spans, and the exports of tracing services.
//
// Sift finds the pieces in each record, a Gatherer puts together those of one conversation, and Read
// gives the conversation in their bytes. `check` and `replay` both end in Read, so they cannot differ.
package logs

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Known names the formats, for a message about a record that is in none.
const Known = "messages or a request in the form of Chat Completions, Responses, Anthropic, Gemini, Bedrock Converse, " +
	"LangChain, LlamaIndex, Vercel AI or pydantic-ai; OpenTelemetry spans with GenAI or OpenInference attributes; " +
	"an export of Langfuse, LangSmith, Braintrust, Logfire or CloudWatch; a batch's files; " +
	"a log of Claude Code, Codex, Inspect or ADK; an ATIF trajectory"

// A format is one kind of record.
type format struct {
	claims func(record *value.Value) bool
	// locate gives a span's trace and its own id. It is nil for a record that is in no trace.
	locate func(record *value.Value) (trace, span string)
	read   func(record *value.Value, s *segment)
	// isWhole says that a record is all of one conversation, and within names its list of others, if any.
	isWhole bool
	within  string
}

// formats are tried in order.
var formats = []*format{
	&atif, &inspect, &evalCase, &claudeCode, &codex, &batch,
	&langsmith, &langfuse, &braintrust, &otel, &bareAttributes, &aiSDKCall, &request, &unloggedInvocation, &bystander,
}

func formatOf(record *value.Value) *format {
	for _, f := range formats {
		if f.claims(record) {
			return f
		}
	}
	return nil
}

// Log is one conversation of a log.
type Log struct {
	*conversation.Conversation
	// Model is that of the last request, or "".
	Model  string
	Unread []Unread
}

// Unread is a part of a log that could not be read.
type Unread struct {
	// Offset is where the record that holds it starts.
	Offset  int
	Message string
}

// Read returns the conversation in one record, or in the text of a Group. Its Conversation is nil if there is none.
func Read(records *value.Value) Log { return assemble(segmentsIn(records)) }

// segmentsIn reads each record. Those of one span, such as its start and its end, are read as one.
func segmentsIn(root *value.Value) (segments []*segment) {
	type found struct {
		record *value.Value
		format *format
		offset int
	}
	var records []found
	bySpan := map[[2]string]int{}
	walk(root, "", func(record *value.Value, f *format, _ string) {
		if f == nil {
			stranger := &segment{offset: int(record.Offset)}
			stranger.cannotRead("the record %s is in no known format; leave it out", record.Brief())
			segments = append(segments, stranger)
			return
		}
		if f.locate != nil {
			trace, span := f.locate(record)
			if first, seen := bySpan[[2]string{trace, span}]; seen && span != "" {
				records[first].record = overlay(records[first].record, asSpan(record))
				return
			}
			bySpan[[2]string{trace, span}] = len(records)
		}
		records = append(records, found{asSpan(record), f, int(record.Offset)})
	})
	for _, r := range records {
		s := &segment{offset: r.offset}
		if r.format.locate != nil {
			s.trace, s.span = r.format.locate(r.record)
		}
		r.format.read(r.record, s)
		s.findCallsInText()
		segments = append(segments, s)
	}
	return segments
}

// overlay joins two records of one span, in whichever order they came: the fuller member wins, and events add up.
func overlay(a, b *value.Value) *value.Value {
	for _, later := range b.Members() {
		if earlier := a.Get(later.Key); later.Key == "logged_events" && earlier != nil {
			a = a.With(later.Key, &value.Value{Kind: value.Array, Kids: append(earlier.Kids, later.Kids...)})
		} else if !earlier.Given() || len(later.Text) > len(earlier.Text) {
			a = a.With(later.Key, &later)
		}
	}
	return a
}
