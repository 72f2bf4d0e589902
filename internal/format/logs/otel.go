package logs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/value"
)

// otel is one span, as OTLP, Jaeger or an SDK's exporter writes it, or one log record of a span.
var otel = format{
	claims: func(record *value.Value) bool {
		trace, span := locateSpan(record)
		isLine := record.Get("messages") != nil || record.Get("request") != nil
		return span != "" && !isLine && (trace != "" || record.Get("attributes") != nil)
	},
	locate: locateSpan,
	read:   readSpan,
}

// bareAttributes is one span's attributes, with or without the key that holds them.
var bareAttributes = format{
	claims: func(record *value.Value) bool {
		isConventional := func(member value.Value) bool {
			family, _, _ := strings.Cut(member.Key, ".")
			return slices.Contains([]string{"gen_ai", "llm", "openinference"}, family) &&
				(family != member.Key || member.Kind == value.Object)
		}
		attributes := record.Get("attributes")
		return record.Get("messages") == nil && (slices.ContainsFunc(record.Members(), isConventional) ||
			hasLogfiresMessages(attributes) || slices.ContainsFunc(attributes.Members(), isConventional) ||
			slices.ContainsFunc(fromPairs(attributes).Kids, isConventional))
	},
	locate: func(*value.Value) (trace, span string) { return "", "" },
	read: func(record *value.Value, s *segment) {
		if record.Get("attributes") == nil {
			record = value.NewObject("attributes", record)
		}
		readSpan(record, s)
	},
}

// conventions each read the attributes that they know, into the parts of the segment that are still empty.
var conventions = []func(a *attribute, s *segment){readGenAIAttributes, readOpenInference, readIndexed, readFrameworks}

func locateSpan(record *value.Value) (trace, span string) {
	context := member(record, "context", "spanContext", "_spanContext")
	find := func(keys ...string) string { return written(cmp.Or(member(record, keys...), member(context, keys...))) }
	trace = find("traceId", "trace_id", "traceID", "context.trace_id")
	span = find("spanId", "span_id", "spanID", "context.span_id")
	if span == "" && trace != "" && record.Get("attributes") != nil { // the console exporter for JavaScript
		span = record.Get("id").Str()
	}
	return strings.TrimPrefix(trace, "0x"), strings.TrimPrefix(span, "0x")
}

// asSpan makes a log record an event of its span, and leaves any other record as it is.
func asSpan(record *value.Value) *value.Value {
	at := member(record, "timeUnixNano", "observedTimeUnixNano", "timestamp", "observed_timestamp")
	if at == nil || record.Get("name") != nil || member(record, "body", "eventName", "event_name") == nil ||
		!otel.claims(record) {
		return record
	}
	trace, span := locateSpan(record)
	return value.NewObject("traceId", trace, "spanId", span, "timestamp", at, "logged_events", value.NewArray(record))
}

func readSpan(span *value.Value, s *segment) {
	s.parent = strings.TrimPrefix(member(span, "parentSpanId", "parent_span_id", "parent_id", "parentId").Str(), "0x")
	s.start = instant(member(span,
		"startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime", "start_timestamp", "timestamp",
	))
	s.end = instant(member(span, "endTimeUnixNano", "end_time_unix_nano", "end_time", "endTime", "end_timestamp"))
	if s.end == 0 {
		s.end = s.start + int64(count(span.Get("duration")))*int64(time.Microsecond)
	}
	a := attributesOf(member(span, "attributes", "tags", "span_attributes"))
	for i := range span.Members() {
		if path, isColumn := strings.CutPrefix(span.Kids[i].Key, "attributes."); isColumn {
			a.set(path, &span.Kids[i])
		}
	}
	a.set("span.name", member(span, "name", "span_name"))
	events := slices.Concat(
		member(span, "events", "span_events").Items(),
		span.Get("logged_events").Items(),
		decoded(a.get("events")).Items(),
	)
	a.set("span.dropped", droppedFrom(span))
	s.readAttributes(a, events)
	if count(a.get("span.dropped")) > 0 && (s.piecemeal || s.isIncomplete()) {
		const words = "the exporter dropped %s of this span's attributes or events; " +
			"raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_SPAN_EVENT_COUNT_LIMIT"
		s.cannotRead(words, a.text("span.dropped"))
	}
	if s.kind != ran && s.outputs == nil {
		s.glimpse(span.Without("attributes", "tags", "span_attributes"))
	}
	status := span.Get("status")
	code := written(cmp.Or(member(status, "code", "status_code"), member(span, "status_code", "otel_status_code", "status")))
	if code == "2" || strings.HasSuffix(strings.ToUpper(code), "ERROR") || a.get("error.type") != nil {
		s.failure = cmp.Or(
			member(status, "message", "description").Str(),
			span.Get("status_message").Str(),
			a.text("error.type"),
			"error",
		)
	}
}

// droppedFrom returns how many attributes or events the exporter left out of a span, or nil if none.
func droppedFrom(span *value.Value) *value.Value {
	for _, key := range []string{
		"droppedAttributesCount", "dropped_attributes_count", "dropped_attributes", "_droppedAttributesCount",
		"droppedEventsCount", "dropped_events_count", "dropped_events",
	} {
		if count(span.Get(key)) > 0 {
			return span.Get(key)
		}
	}
	return nil
}

func (s *segment) isIncomplete() bool {
	return s.kind == asked && (s.inputs == nil || s.outputs == nil) || s.kind == ran && s.arguments == nil
}

func (s *segment) readAttributes(a *attribute, events []value.Value) {
	for _, event := range events {
		if eventName(&event) == "gen_ai.client.inference.operation.details" {
			a.add(event.Get("attributes"))
		}
	}
	s.kind = cmp.Or(s.kind, kindOfSpan(a))
	for _, read := range conventions {
		read(a, s)
	}
	s.readEvents(events)
	if s.kind == other && s.hasMessages() {
		s.kind = asked
	}
	s.session = cmp.Or(s.session, sessionOfSpan(a))
	s.glimpseLeft(a)
}

func kindOfSpan(a *attribute) segmentKind {
	for _, path := range []string{"openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind", "llm.request.type", "langfuse.observation.type", "ai.operationId"} {
		switch kind := strings.ToLower(a.text(path)); {
		case kind == "":
		case slices.Contains([]string{"tool", "execute_tool", "ai.toolcall"}, kind):
			return ran
		case slices.Contains([]string{"llm", "chat", "generate_content", "text_completion", "completion", "generation"}, kind),
			strings.HasSuffix(kind, ".dogenerate"),
			strings.HasSuffix(kind, ".dostream"):
			return asked
		default:
			return summary
		}
	}
	if a.get("gen_ai.tool.name") != nil {
		return ran
	}
	return other
}
