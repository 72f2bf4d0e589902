package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/value"
)

const (
	maxFindings = 32
	// maxAlike keeps one fault in every element of a long array from crowding out the others.
	maxAlike = 5
)

// segment leads to a member by its name, or to an element by its index.
type segment struct {
	name  string
	index int // -1 for a member
}

func segmentTo(container *value.Value, index int) segment {
	if container.Kind == value.Object {
		return segment{container.Kids[index].Key, -1}
	}
	return segment{index: index}
}

// report collects the findings for one value.
type report struct {
	path  []segment
	found []located
	// aside marks a report that wants just one finding, to quote in another's message.
	aside bool
}

type located struct {
	Finding
	path []segment
}

func (r *report) enter(s segment) { r.path = append(r.path, s) }
func (r *report) leave()          { r.path = r.path[:len(r.path)-1] }
func (r *report) full() bool      { return len(r.found) >= maxFindings || r.aside && len(r.found) > 0 }

// fail notes a finding at the current path, and returns false. The predicate is the message after
// its subject; it is called only for a finding that may be kept.
func (c *checker) fail(keyword string, predicate func() string) bool {
	r := c.report
	if r == nil || r.full() || !c.spend(2+len(r.path)) {
		return false
	}
	alike := 0
	for i := range r.found {
		if other := &r.found[i]; other.Keyword == keyword && sameField(other.path, r.path) {
			alike++
			if alike == maxAlike || slices.Equal(other.path, r.path) {
				return false
			}
		}
	}
	path, field := showPath(r.path)
	finding := Finding{keyword, path, field, cmp.Or(path, "the value") + " " + predicate()}
	r.found = append(r.found, located{finding, slices.Clone(r.path)})
	return false
}

// failAt is fail for a property of the current object, which need not exist.
func (c *checker) failAt(name, keyword string, predicate func() string) bool {
	if c.report == nil {
		return false
	}
	c.report.enter(segment{name, -1})
	defer c.report.leave()
	return c.fail(keyword, predicate)
}

func sameField(a, b []segment) bool {
	return slices.EqualFunc(a, b, func(x, y segment) bool { return x.name == y.name && (x.index < 0) == (y.index < 0) })
}

func (r *report) sorted() []Finding {
	slices.SortFunc(r.found, func(a, b located) int {
		byPath := slices.CompareFunc(a.path, b.path, func(x, y segment) int {
			return cmp.Or(cmp.Compare(x.index, y.index), cmp.Compare(x.name, y.name))
		})
		return cmp.Or(byPath, cmp.Compare(a.Keyword, b.Keyword))
	})
	findings := make([]Finding, len(r.found))
	for i := range findings {
		findings[i] = r.found[i].Finding
	}
	return findings
}

func showPath(segments []segment) (path, field string) {
	for _, s := range segments {
		if s.index >= 0 {
			path += "[" + strconv.Itoa(s.index) + "]"
		} else {
			path, field = joinName(path, s.name), joinName(field, s.name)
		}
	}
	return path, field
}

func joinName(path, name string) string {
	if path == "" {
		return showName(name)
	}
	return path + "." + showName(name)
}

// showName quotes a name that would read as a path, or would break a line: a model chose it.
func showName(name string) string {
	name = value.Shorten(name, 80)
	if name == "" || strings.ContainsAny(name, `.["`) || strings.ContainsFunc(name, unicode.IsControl) {
		return value.Quote(name)
	}
	return name
}
