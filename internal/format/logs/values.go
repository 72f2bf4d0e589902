package logs

import (
	"strconv"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/value"
)

var jsonOpening = dfa.New(`^\s*(\[\s*)*\{\s*"`)

func opensAsJSON(text string) bool { return jsonOpening.MatchString(text) }

// decoded returns the array or object in a string of JSON, and any other value as it is.
func decoded(v *value.Value) *value.Value {
	if text := strings.TrimSpace(v.Str()); text != "" && strings.ContainsRune(`[{"`, rune(text[0])) {
		if inner, err := value.ParseLenient(text); err == nil {
			inner = decoded(inner)
			if inner.Kind >= value.Array {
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

// instant reads a time as nanoseconds: a date, JavaScript's [seconds, nanoseconds], or a number, whose size tells its
// unit.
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
