package logs

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
)

// wrappers are the keys under which files list their spans, observations and runs.
var wrappers = []string{
	"resourceSpans", "resource_spans", "batches", "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "spans",
	"resourceLogs", "scopeLogs", "logRecords", "traces", "observations", "runs", "child_runs", "post", "patch",
}

// loneWrappers count only where nothing else is known, since beside a list they may hold a summary of it.
var loneWrappers = []string{
	"trace", "data", "rows", "results", "events", "logEvents", "samples", "eval_cases", "evalCases",
}

// A visitor takes a record, with the session that its wrapper gives it. The format is nil if it is in none.
type visitor func(record *value.Value, f *format, session string)

// walk visits every record in v, and reports whether v is in a known format.
func walk(v *value.Value, session string, each visitor) (known bool) {
	if inner := heldIn(v); inner != nil && walk(inner, session, placedAt(v, each)) {
		return true
	}
	f := formatOf(v)
	known = f != nil && (f.locate != nil || f.isWhole || v.Kind == value.Array || v.Get("messages") != nil)
	if known {
		each(v, f, session)
	}
	if known && f.locate == nil {
		return true
	}
	session = cmp.Or(sessionOfWrapper(v), session)
	known = walkList(v.Items(), session, each) || known
	for _, key := range wrappers {
		if inner := v.Get(key); inner != nil && walk(inner, session, each) {
			known = true
		}
	}
	for i := 0; i < len(loneWrappers) && !known && f == nil; i++ {
		inner := v.Get(loneWrappers[i])
		known = inner != nil && walk(inner, session, each)
	}
	if !known && f != nil {
		each(v, f, session)
	}
	return known || f != nil
}

// walkList also visits the items in no format, if they stand among some that are in one.
func walkList(items []value.Value, session string, each visitor) (known bool) {
	var strangers []*value.Value
	for i := range items {
		if walk(&items[i], session, each) {
			known = true
		} else if !isEmptyWrapper(&items[i]) {
			strangers = append(strangers, &items[i])
		}
	}
	for i := 0; known && i < len(strangers); i++ {
		each(strangers[i], nil, "")
	}
	return known
}

func isEmptyWrapper(v *value.Value) bool {
	return member(v, wrappers...) != nil || member(v, "resource", "scope", "instrumentationLibrary") != nil ||
		v.Is(value.Object) && len(v.Kids) == 0
}

// placedAt gives each record the place of the one that held it in a string.
func placedAt(holder *value.Value, each visitor) visitor {
	return func(record *value.Value, f *format, session string) {
		record.Offset = holder.Offset
		each(record, f, session)
	}
}
