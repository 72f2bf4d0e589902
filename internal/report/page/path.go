package page

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// pathPart is a member's name, or else an element's index.
type pathPart struct {
	name    string
	index   int
	indexed bool
}

// parsePath reads a finding's path, in which a name that would read as a path is quoted.
func parsePath(path string) (steps []pathPart) {
	for path != "" {
		path = strings.TrimPrefix(path, ".")
		digits, after, closed := strings.Cut(strings.TrimPrefix(path, "["), "]")
		if index, err := strconv.Atoi(digits); closed && err == nil && path[0] == '[' {
			steps = append(steps, pathPart{index: index, indexed: true})
			path = after
		} else if quoted, err := strconv.QuotedPrefix(path); err == nil && path[0] == '"' {
			name, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
			steps = append(steps, pathPart{name: name})
			path = path[len(quoted):]
		} else if path != "" {
			end := 1 + strings.IndexAny(path[1:]+".", ".[")
			steps = append(steps, pathPart{name: path[:end]})
			path = path[end:]
		}
	}
	return steps
}

func joinPath(steps []pathPart) (path string) {
	for _, s := range steps {
		if s.indexed {
			path += "[" + strconv.Itoa(s.index) + "]"
		} else {
			path += "." + s.name
		}
	}
	return strings.TrimPrefix(path, ".")
}

// follow returns the values along a path, from v on, and the steps that lead nowhere.
func follow(v *value.Value, steps []pathPart) (trail []*value.Value, rest []pathPart) {
	trail = []*value.Value{v}
	for i, s := range steps {
		index := -1
		if s.indexed && v.Is(value.Array) && s.index < len(v.Kids) {
			index = s.index
		} else if !s.indexed {
			index = slices.IndexFunc(v.Members(), func(member value.Value) bool { return namedBy(member.Key, s.name) })
		}
		if index < 0 {
			return trail, steps[i:]
		}
		v = &v.Kids[index]
		trail = append(trail, v)
	}
	return trail, nil
}

// namedBy allows for a long name that a finding has shortened.
func namedBy(key, name string) bool {
	start, shortened := strings.CutSuffix(name, "…")
	return key == name || shortened && strings.HasPrefix(key, start)
}
