package expr

import (
	"slices"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/callpact/callpact/internal/base/value"
)

// Operand is a value that an evaluation read.
type Operand struct {
	// Names lead to it from its variable, without the indexes of lists. Path is how an expression would write it.
	Names []string
	Path  string
	// Value is nil if there was none. Where one field of many elements was read, it lists them.
	Value *value.Value
}

// Operands evaluates the expression again, and returns what it read, in order.
func (p *Program) Operands(scope *Bindings) (operands []Operand) {
	t := &trace{}
	_, _, _ = p.program.Eval(tracing{scope, t}) // Holds has given the outcome
	places := map[string]int{}
	several := map[string]bool{}
	for _, r := range t.reads {
		if r.entered {
			continue
		}
		names, path := r.route(true)
		_, field := r.route(false)
		at, known := places[field]
		switch {
		case !known:
			places[field] = len(operands)
			operands = append(operands, Operand{names, path, glimpse(r.value, 3)})
		case !several[field]:
			several[field] = true
			operands[at] = Operand{names, field, value.NewArray(operands[at].Value, glimpse(r.value, 2))}
		case r.value != nil && len(operands[at].Value.Kids) < glimpsed:
			operands[at].Value.Kids = append(operands[at].Value.Kids, *glimpse(r.value, 2))
		}
	}
	return operands
}

// glimpsed is more elements than a message has room for.
const glimpsed = 41

// glimpse returns as much of a value as a message can show.
func glimpse(v ref.Val, levels int) *value.Value {
	container, isContainer := v.(traits.Iterable)
	switch {
	case v == nil:
		return nil
	case fromCEL(v) != nil:
		return fromCEL(v)
	case v == types.NullValue:
		return value.NewNull()
	case !isContainer:
		text, _ := v.ConvertToType(types.StringType).(types.String)
		return value.NewString(string(text))
	case levels == 0:
		return value.Verbatim("…")
	}
	shown := value.NewArray()
	members, isMap := inOrder(v).(traits.Mapper)
	if isMap {
		shown, container = value.NewObject(), members
	}
	for each := container.Iterator(); each.HasNext() == types.True && len(shown.Kids) < glimpsed; {
		if next := each.Next(); isMap {
			shown.Kids = append(shown.Kids, glimpse(members.Get(next), levels-1).Named(glimpse(next, 0).Text))
		} else {
			shown.Kids = append(shown.Kids, *glimpse(next, levels-1))
		}
	}
	return shown
}

type trace struct {
	reads []*read
	known map[selection]*read
}

// selection leads from a map to a member, or from a list to an element. A variable has no parent.
type selection struct {
	parent  *read
	name    string
	isIndex bool
}

type read struct {
	selection
	trace *trace
	value ref.Val
	// entered is set once a part of the value has been read, which then says more than the whole.
	entered bool
}

// note records a value, and returns one that records what is read from it.
func (t *trace) note(at selection, v ref.Val) ref.Val {
	if types.IsError(v) {
		return v
	}
	r := t.known[at]
	if r == nil {
		r = &read{selection: at, trace: t, value: v}
		if t.known == nil {
			t.known = map[selection]*read{}
		}
		t.known[at] = r
		t.reads = append(t.reads, r)
	}
	if at.parent != nil {
		at.parent.entered = true
	}
	switch v := inOrder(v).(type) {
	case traits.Mapper:
		return tracedMap{v, r}
	case traits.Lister:
		return tracedList{v, r}
	}
	return v
}

func (r *read) route(withIndexes bool) (names []string, path string) {
	if r.parent == nil {
		return []string{r.name}, r.name
	}
	names, path = r.parent.route(withIndexes)
	switch {
	case r.isIndex && withIndexes:
		return names, path + "[" + r.name + "]"
	case r.isIndex:
		return names, path
	case IsName(r.name):
		return append(names, r.name), path + "." + r.name
	}
	return append(names, r.name), path + "[" + value.NewString(r.name).Brief() + "]"
}

// IsName reports whether an expression can write a text as a variable or after a dot.
func IsName(text string) bool {
	foreign := func(r rune) bool { return r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }
	isKeyword := slices.Contains([]string{"true", "false", "null", "in"}, text)
	return text != "" && text[0] > '9' && !strings.ContainsFunc(text, foreign) && !isKeyword
}

type tracing struct {
	*Bindings
	trace *trace
}

func (t tracing) ResolveName(name string) (any, bool) {
	v, found := t.Bindings.ResolveName(name)
	if name == scopeName || name == "catalogs" {
		return v, found
	}
	return t.trace.note(selection{name: name}, v.(ref.Val)), found
}

type tracedMap struct {
	traits.Mapper
	at *read
}

func (m tracedMap) Find(key ref.Val) (ref.Val, bool) {
	v, found := m.Mapper.Find(key)
	if name := fromCEL(key); name != nil {
		v = m.at.trace.note(selection{parent: m.at, name: name.Text}, v)
	}
	return v, found
}

func (m tracedMap) Get(key ref.Val) ref.Val {
	if v, found := m.Find(key); found {
		return v
	}
	return m.Mapper.Get(key)
}

type tracedList struct {
	traits.Lister
	at *read
}

func (l tracedList) Get(index ref.Val) ref.Val {
	return l.at.trace.note(selection{l.at, fromCEL(index).Canonical(), true}, l.Lister.Get(index))
}

func (l tracedList) Iterator() traits.Iterator { return &tracedIterator{l.Lister.Iterator(), l, 0} }

type tracedIterator struct {
	traits.Iterator
	list tracedList
	next types.Int
}

func (i *tracedIterator) Next() ref.Val {
	i.next++
	i.Iterator.Next()
	return i.list.Get(i.next - 1)
}
