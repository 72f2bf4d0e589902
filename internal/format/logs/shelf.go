package logs

import (
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/spool"
)

// shelf keeps the text of pieces out of memory until their conversation is whole.
type shelf struct {
	spool.Spool
	files []string
	// awaited are the bundles that have gained a line with an id since the last pause.
	awaited []*bundle
}

// bundle is the pieces of one trace or session on a shelf.
type bundle struct {
	name  string
	items []shelved
	bytes int
	kind  pieceKind
	// session is the first that its pieces name, and mixed says that they name several.
	session string
	mixed   bool
	// sent says that it has come out as it stands.
	sent bool
	// speaks says that some entry in it is a part of a conversation.
	speaks bool
}

type shelved struct {
	offset                int64
	size, file, line, col int32
}

// bundles are found by name, and listed in the order in which they began.
type bundles struct {
	inOrder []*bundle
	byName  map[string]*bundle
}

func (all *bundles) named(name string) *bundle {
	if all.byName == nil {
		all.byName = map[string]*bundle{}
	}
	b := all.byName[name]
	if b == nil {
		b = &bundle{name: strings.Clone(name)}
		all.byName[b.name] = b
		all.inOrder = append(all.inOrder, b)
	}
	return b
}

func (s *shelf) put(b *bundle, p Piece) error {
	if b.bytes > limits.ConversationBytes { // it will be refused
		return nil
	}
	if len(s.files) == 0 || s.files[len(s.files)-1] != p.Place.File {
		s.files = append(s.files, p.Place.File)
	}
	b.items = append(b.items, shelved{
		offset: s.Size(),
		size:   int32(len(p.Text)),
		file:   int32(len(s.files) - 1),
		line:   int32(p.Place.Line),
		col:    int32(p.Place.Col),
	})
	b.bytes += len(p.Text)
	b.kind = p.kind
	b.speaks = b.speaks || p.speaks
	if b.session == "" {
		b.session = strings.Clone(p.session)
	}
	b.mixed = b.mixed || p.session != "" && p.session != b.session
	if p.awaited && (b.sent || len(b.items) == 1) {
		s.awaited = append(s.awaited, b)
	}
	b.sent = false
	return s.Add(p.Text)
}

func (s *shelf) place(item shelved) source.Place {
	return source.Place{File: s.files[item.file], Line: int(item.line), Col: int(item.col)}
}

// take reads the pieces of bundles back. A line that was logged twice in a row counts once.
func (s *shelf) take(all ...*bundle) (group Group, err error) {
	for _, b := range all {
		for _, item := range b.items {
			text, err := s.Text(item.offset, int(item.size))
			if err != nil {
				return nil, err
			}
			if b.kind != line || len(group) == 0 || group[len(group)-1].Text != text {
				group = append(group, Piece{Text: text, Place: s.place(item), kind: b.kind})
			}
		}
	}
	return group, nil
}
