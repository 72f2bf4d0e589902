package logs

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

type stepKind uint8

const (
	// other is a span that is about neither a model nor a tool.
	other stepKind = iota
	// asked is one request to a model.
	asked
	// ran is one run of a tool.
	ran
	// summary is an agent's or a chain's span, whose messages count only where no request has any.
	summary
)

// step is what every format's record is read into.
type step struct {
	// wantsJSON says that the request asked for its answer as JSON.
	wantsJSON bool

	kind                stepKind
	trace, span, parent string
	// start and end are in nanoseconds, and 0 if unknown.
	start, end int64
	// id is the name that a line gives its conversation.
	id *value.Value

	inputs, outputs []conversation.Event
	reply           conversation.Reply
	// stopReason is the provider's word for how the reply ended.
	stopReason string
	// response is the provider's id for the reply, and follows that of the reply that a stateful request goes on from.
	response, follows string

	tool, callID      string
	arguments, result *value.Value

	// failure is the error that the span ended in.
	failure string

	offset int
	unread []string
}

func (s *step) hasMessages() bool { return len(s.inputs)+len(s.outputs) > 0 }

func (s *step) overlaps(other *step) bool { return s.start < other.end && other.start < s.end }

func (s *step) cannotRead(format string, args ...any) {
	s.unread = append(s.unread, fmt.Sprintf(format, args...))
}

// parsed is decoded for a text that must be JSON if it opens as JSON.
func (s *step) parsed(v *value.Value) *value.Value {
	if v = decoded(v); opensAsJSON(v.Str()) {
		s.cannotRead("the JSON %s is broken or cut short; raise the exporter's limit on the length of a value", value.Shorten(v.Text, 60))
		return nil
	}
	return v
}

var jsonOpening = regexp.MustCompile(`^\s*(\[\s*)*\{\s*"`)

func opensAsJSON(text string) bool { return jsonOpening.MatchString(text) }

// decoded returns the array or object in a string of JSON, and any other value as it is.
func decoded(v *value.Value) *value.Value {
	if text := strings.TrimSpace(v.Str()); text != "" && strings.ContainsRune(`[{"`, rune(text[0])) {
		if inner, err := value.ParseLenient(text); err == nil {
			if inner = decoded(inner); inner.Kind >= value.Array {
				return inner
			}
		}
	}
	return v
}

// member returns the first of an object's members, among several spellings, that is given.
func member(object *value.Value, keys ...string) *value.Value {
	for _, key := range keys {
		if found := object.Get(key); found.Given() {
			return found
		}
	}
	return nil
}

// written returns a string's contents, and any other value's JSON.
func written(v *value.Value) string {
	if !v.Given() || v.Kind == value.String {
		return v.Str()
	}
	return v.JSON()
}

// count reads a number that may have come as a string.
func count(v *value.Value) int {
	n, _ := strconv.Atoi(written(v))
	return n
}

// instant reads a time as nanoseconds: a date, JavaScript's [seconds, nanoseconds], or a number, whose size tells its unit.
func instant(v *value.Value) int64 {
	if len(v.Items()) == 2 {
		return int64(count(v.At(0)))*int64(time.Second) + int64(count(v.At(1)))
	}
	text := written(v)
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		unit := int64(time.Second)
		for size := n; size > 5e9 && unit > 1; size /= 1000 {
			unit /= 1000
		}
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole * unit
		}
		return int64(n * float64(unit))
	}
	for _, zone := range []string{"", "Z"} {
		if t, err := time.Parse(time.RFC3339Nano, strings.Replace(text, " ", "T", 1)+zone); err == nil {
			return t.UnixNano()
		}
	}
	return 0
}
