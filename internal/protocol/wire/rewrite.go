package wire

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// RewriteArguments returns a plain or streamed response whose native calls have the arguments that change gives.
// Arguments that came in pieces come whole in the first of those. If none changes, the body is the same bytes.
func (c Codecs) RewriteArguments(body string, change func(arguments *value.Value) *value.Value) string {
	r := rewriter{
		codecs:    c,
		indexKeys: c.Gather(func(t *Traits) []string { return t.IndexKeys }),
		change:    change,
		lanes:     map[string]*lane{},
	}
	if whole, err := value.ParseLenient(body); err == nil {
		if r.walk(whole, ""); r.changed {
			return whole.JSON()
		}
		return body
	}
	lines := slices.Collect(strings.Lines(body))
	events := make([]*value.Value, len(lines))
	for i, line := range lines {
		if event, err := value.ParseLenient(strings.TrimPrefix(line, "data:")); err == nil && event.Is(value.Object) {
			events[i] = event
			r.walk(event, "")
		}
	}
	if !r.changed {
		return body
	}
	for i, event := range events {
		if event != nil {
			lines[i] = strings.Replace(lines[i], event.Text, event.JSON(), 1)
		}
	}
	return strings.Join(lines, "")
}

// rewriter changes values that it has parsed itself, in place.
type rewriter struct {
	codecs    Codecs
	indexKeys []string
	change    func(*value.Value) *value.Value
	changed   bool
	// lanes hold the arguments that are not whole yet, by the indexes around them.
	lanes map[string]*lane
}

type lane struct {
	text   strings.Builder
	pieces []*value.Value
}

func (r *rewriter) walk(v *value.Value, indexes string) {
	if index := Member(v, r.indexKeys...); index != nil {
		indexes += " " + index.Text
	}
	for i := range v.Kids {
		kid := &v.Kids[i]
		holdsArguments := slices.ContainsFunc(r.codecs, func(c Codec) bool { return c.HoldsArguments(v, kid) })
		switch {
		case holdsArguments && kid.Kind == value.Object:
			if fresh := r.change(kid); !value.Equal(kid, fresh) {
				kid.Kids, r.changed = fresh.Kids, true
			}
		case holdsArguments && kid.Str() != "":
			r.join(kid, indexes)
		case kid.Key != "tools":
			r.walk(kid, indexes)
		}
	}
}

func (r *rewriter) join(piece *value.Value, indexes string) {
	if r.lanes[indexes] == nil {
		r.lanes[indexes] = &lane{}
	}
	l := r.lanes[indexes]
	l.text.WriteString(piece.Text)
	l.pieces = append(l.pieces, piece)
	if !strings.HasSuffix(TrimSpace(piece.Text), "}") {
		return
	}
	arguments, err := value.Parse(l.text.String())
	if err != nil {
		return
	}
	delete(r.lanes, indexes)
	if fresh := r.change(arguments); !value.Equal(arguments, fresh) {
		for _, piece := range l.pieces {
			piece.Text = ""
		}
		l.pieces[0].Text, r.changed = fresh.JSON(), true
	}
}
