package value

// builder turns a scanner's tokens into values.
type builder struct {
	*scanner
	unescaped string
	// built counts the tokens that have become values, and placed those that have a place among all.
	built, placed int
	all           []Value
	hasDuplicate  bool
}

// build returns the value that has been scanned. Only a strict reading looks for a duplicate key.
func (s *scanner) build() (root *Value, hasDuplicate bool) {
	b := builder{scanner: s, unescaped: string(s.unescaped), all: make([]Value, len(s.tokens))}
	return &b.kids(1)[0], b.hasDuplicate
}

// kids builds the next values of one level, and all below them.
func (b *builder) kids(count int) []Value {
	kids := b.all[b.placed : b.placed+count : b.placed+count]
	b.placed += count
	for i := range kids {
		t, v := &b.tokens[b.built], &kids[i]
		b.built++
		v.Kind = t.kind
		v.Offset = t.offset
		v.Key = b.textOf(t.key)
		v.Text = b.textOf(t.text)
		if t.isLast {
			v.Text = b.last.Text
			v.Kids = b.last.Kids
		} else if t.kids > 0 {
			v.Kids = b.kids(int(t.kids))
			b.hasDuplicate = b.hasDuplicate || b.strict && t.kind == Object && repeatsKey(v.Kids)
		}
	}
	return kids
}

func (b *builder) textOf(part span) string {
	if past := int32(len(b.text)); part.end > past {
		return b.unescaped[part.start-past : part.end-past]
	}
	return b.text[part.start:part.end]
}

// repeatsKey searches a few members, and keeps a set of the keys of many.
func repeatsKey(members []Value) bool {
	const few = 32
	if len(members) > few {
		keys := make(map[string]bool, len(members))
		for i := range members {
			keys[members[i].Key] = true
		}
		return len(keys) < len(members)
	}
	for i := range members {
		for j := range i {
			if members[j].Key == members[i].Key {
				return true
			}
		}
	}
	return false
}
