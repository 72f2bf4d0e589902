// Package logs reads conversations as other programs keep them: lists of messages, logged requests,
// OpenTelemetry spans, and the exports of tracing services.
//
// Sift finds the pieces in each record, a Gatherer puts together those of one conversation, and Read
// gives the conversation in their bytes. `check` and `replay` both end in Read, so they cannot differ.
package logs

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Known names the formats, for a message about a record that is in none.
const Known = "messages or a request in the form of Chat Completions, Responses, Anthropic, Gemini, Bedrock Converse, LangChain, " +
	"LlamaIndex, Vercel AI or pydantic-ai; OpenTelemetry spans with GenAI or OpenInference attributes; a Langfuse or LangSmith export"

// A format is one kind of record.
type format struct {
	claims func(record *value.Value) bool
	// locate gives a span's trace and its own id. It is nil for a record that is in no trace.
	locate func(record *value.Value) (trace, span string)
	read   func(record *value.Value, s *segment)
}

// formats are tried in order.
var formats = []*format{&langsmith, &langfuse, &otel, &bareAttributes, &request}

func formatOf(record *value.Value) *format {
	for _, f := range formats {
		if f.claims(record) {
			return f
		}
	}
	return nil
}

// wrappers are the keys under which files list their spans, observations and runs. The last two count
// only alone, since beside a list they hold a summary of it.
var wrappers = []string{
	"resourceSpans",
	"resource_spans",
	"batches",
	"scopeSpans",
	"scope_spans",
	"instrumentationLibrarySpans",
	"spans",
	"resourceLogs",
	"scopeLogs",
	"logRecords",
	"traces",
	"observations",
	"runs",
	"child_runs",
	"post",
	"patch",
	"trace",
	"data",
}

// walk calls each for every record in v, with the session that its wrapper gives it, and reports whether v is in a
// known format. What a wrapper lists in none is given with a nil format.
func walk(v *value.Value, session string, each func(record *value.Value, f *format, session string)) (known bool) {
	f := formatOf(v)
	known = f != nil && (f.locate != nil || v.Kind == value.Array || v.Get("messages") != nil)
	if known {
		each(v, f, session)
	}
	if known && f.locate == nil {
		return true
	}
	session = cmp.Or(sessionOfWrapper(v), session)
	var strangers []*value.Value
	for i := range v.Items() {
		if walk(&v.Kids[i], session, each) {
			known = true
		} else if !isEmptyWrapper(&v.Kids[i]) {
			strangers = append(strangers, &v.Kids[i])
		}
	}
	for i := 0; known && i < len(strangers); i++ {
		each(strangers[i], nil, "")
	}
	for i, key := range wrappers {
		inner := v.Get(key)
		if inner != nil && (i < len(wrappers)-2 || !known && f == nil) && walk(inner, session, each) {
			known = true
		}
	}
	if !known && f != nil {
		each(v, f, session)
	}
	return known || f != nil
}

func isEmptyWrapper(v *value.Value) bool {
	return member(v, wrappers...) != nil || member(v, "resource", "scope", "instrumentationLibrary") != nil ||
		v.Is(value.Object) && len(v.Kids) == 0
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
