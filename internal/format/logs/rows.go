package logs

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// rowMessage returns what a program wrote, in a row of CloudWatch or a collector's log record that has no span.
// It is nil for any other record.
func rowMessage(v *value.Value) *value.Value {
	if v.Is(value.Array) { // Logs Insights gives a row as a list of fields
		isMessage := func(cell value.Value) bool { return cell.Get("field").Str() == "@message" }
		if v.At(0).Get("field") == nil {
			return nil
		}
		return v.At(slices.IndexFunc(v.Kids, isMessage)).Get("value")
	}
	switch message := v.Get("message"); {
	case v.Get("@message") != nil:
		return v.Get("@message")
	case message.Is(value.String) && v.Get("timestamp").Is(value.Number) && v.Get("role") == nil &&
		(len(v.Kids) <= 3 || member(v, "ingestionTime", "eventId", "logStreamName") != nil):
		return message
	case member(v, "timeUnixNano", "observedTimeUnixNano") != nil && !otel.claims(v) && !bareAttributes.claims(v):
		return fromAnyValue(v.Get("body"))
	}
	return nil
}

// heldIn returns, parsed anew, the records that a row or a table holds, or nil.
func heldIn(v *value.Value) *value.Value {
	inner := decoded(rowMessage(v))
	if columns := v.Get("columns"); columns.At(0).Get("values") != nil {
		inner = transposed(columns.Kids)
	}
	if !inner.Is(value.Object) && !inner.Is(value.Array) {
		return nil
	}
	parsed, _ := value.ParseLenient(inner.JSON())
	return parsed
}

// transposed returns the rows of a table that Logfire gives by column.
func transposed(columns []value.Value) *value.Value {
	rows := value.NewArray()
	for i := range columns[0].Get("values").Items() {
		row := value.NewObject()
		for _, column := range columns {
			if cell := column.Get("values").At(i); cell != nil {
				row.Kids = append(row.Kids, cell.Named(column.Get("name").Str()))
			}
		}
		rows.Kids = append(rows.Kids, *row)
	}
	return rows
}

// bystander is what a collector or CloudWatch keeps among the spans: metrics, and a program's ordinary lines.
// It is passed over unless it may hold a call.
var bystander = format{
	claims: func(record *value.Value) bool {
		return rowMessage(record) != nil || member(record, "resourceMetrics", "resource_metrics", "resourceProfiles") != nil
	},
	locate: func(*value.Value) (trace, span string) { return "", "" },
	read: func(record *value.Value, s *segment) {
		message := rowMessage(record)
		s.glimpse(message)
		s.glimpse(fromPairs(record.Get("attributes")))
		text := decoded(message).Str()
		if callWords.MatchString(text) || opensAsJSON(text) && strings.Contains(text, "gen_ai") {
			s.cannotRead("the line %s may hold a call, and is not whole JSON; log it as JSON", message.Brief())
		}
	},
}

// unloggedInvocation is an entry of Bedrock's invocation log that holds no messages.
var unloggedInvocation = format{
	claims: func(record *value.Value) bool { return record.Get("schemaType").Str() == "ModelInvocationLog" },
	locate: func(record *value.Value) (trace, span string) { return record.Get("requestId").Str(), "" },
	read: func(record *value.Value, s *segment) {
		if wire.InvokeFormOf(modelIn(record)) != wire.InvokesNoAnswer {
			s.cannotRead("this invocation has no messages in inputBodyJson; if they were moved to S3, put them there")
		}
	},
}
