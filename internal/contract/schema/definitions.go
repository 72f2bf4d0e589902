package schema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Resolve follows a pointer such as #/$defs/name from a schema. It returns nil for any other reference.
func Resolve(from *value.Value, reference string) *value.Value {
	return follow(from, reference, kid)
}

func follow(from *value.Value, reference string, step func(*value.Value, string) *value.Value) *value.Value {
	if reference != "#" && !strings.HasPrefix(reference, "#/") {
		return nil
	}
	for _, token := range pointerTokens(unescapeFragment(reference[1:])) {
		from = step(from, token)
	}
	if !isSchema(from) {
		return nil
	}
	return from
}

// Flatten returns a normalised schema in which each pointer leads to the root or to one of the
// root's definitions, and no other part has definitions.
func Flatten(doc *value.Value) *value.Value {
	if !doc.Is(value.Object) {
		return doc
	}
	return (&flattener{doc: doc}).flatten()
}

// mendReferences gives a target to pointers that lead nowhere because a generator wrote each
// argument's schema as a document of its own, or moved the definitions without the pointers.
func (n *normaliser) mendReferences(doc *value.Value) *value.Value {
	f := &flattener{doc: doc}
	if !f.hasStray(doc) {
		return doc
	}
	flat := f.flatten()
	if f.repairs == nil || f.usesNames {
		return doc
	}
	n.repairs = append(n.repairs, f.repairs...)
	return flat
}

type flattener struct {
	// index spares each reference a search through all definitions.
	index compiler
	doc   *value.Value
	// addresses are where the targets stand in the result. Those in hoisted still have to be put there.
	addresses map[*value.Value]string
	hoisted   []definition
	taken     map[string]bool
	parents   map[*value.Value]*value.Value
	repairs   []Repair
	// usesNames is set where a part is found by $id or anchor, so that it cannot be moved safely.
	usesNames bool
}

func (f *flattener) resolve(from *value.Value, reference string) *value.Value {
	return follow(from, reference, f.index.indexedKid)
}

func (f *flattener) hasStray(s *value.Value) (found bool) {
	if ref := s.Get("$ref").Str(); strings.HasPrefix(ref, "#/") && f.resolve(f.doc, ref) == nil {
		return true
	}
	eachSubschema(s, func(sub *value.Value) { found = found || f.hasStray(sub) })
	return found
}

func eachSubschema(s *value.Value, visit func(*value.Value)) {
	for i := range s.Members() {
		if member := &s.Kids[i]; holdsSeveral(member) {
			for j := range member.Kids {
				visit(&member.Kids[j])
			}
		} else if keywords[member.Key]&holdsSchema != 0 {
			visit(member)
		}
	}
}

func (f *flattener) noteParents(s *value.Value) {
	eachSubschema(s, func(sub *value.Value) {
		f.parents[sub] = s
		f.noteParents(sub)
	})
}

func (f *flattener) flatten() *value.Value {
	f.addresses = map[*value.Value]string{f.doc: "#"}
	f.taken = map[string]bool{}
	f.parents = map[*value.Value]*value.Value{}
	f.noteParents(f.doc)
	for _, key := range definitionKeys {
		for i, entry := range f.doc.Get(key).Members() {
			f.addresses[&f.doc.Get(key).Kids[i]] = "#/" + key + "/" + pointerEscapes.Replace(entry.Key)
			f.taken[entry.Key] = true
		}
	}
	flat := f.copy(f.doc)
	definitions := slices.Clone(flat.Get("$defs").Members())
	for i := 0; i < len(f.hoisted); i++ {
		copied := f.copy(f.hoisted[i].schema)
		definitions = append(definitions, copied.Named(f.hoisted[i].path))
	}
	if len(f.hoisted) > 0 {
		remove(&flat, "$defs")
		member := value.Value{Kind: value.Object, Offset: flat.Offset, Key: "$defs", Kids: definitions}
		flat.Kids = append(flat.Kids, member)
	}
	return &flat
}

var (
	definitionKeys = []string{"$defs", "definitions"}
	pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1", "%", "%25")
)

func (f *flattener) copy(s *value.Value) value.Value {
	if !s.Is(value.Object) {
		return *s
	}
	copied := editable(s)
	for i := range s.Kids {
		switch member := &s.Kids[i]; {
		case member.Key == "$ref":
			f.redirect(s, &copied.Kids[i])
		case member.Key == "$id" && s != f.doc, strings.HasSuffix(member.Key, "nchor") && member.Key[0] == '$':
			f.usesNames = true
		case s != f.doc && slices.Contains(definitionKeys, member.Key):
		case holdsSeveral(member):
			copied.Kids[i] = editable(member)
			for j := range member.Kids {
				copied.Kids[i].Kids[j] = f.copy(&member.Kids[j])
			}
		case keywords[member.Key]&holdsSchema != 0:
			copied.Kids[i] = f.copy(member)
		}
	}
	if s != f.doc {
		copied.Kids = slices.DeleteFunc(copied.Kids, func(member value.Value) bool {
			return slices.Contains(definitionKeys, member.Key)
		})
	}
	return copied
}

func (f *flattener) redirect(from, ref *value.Value) {
	base := from
	for f.parents[base] != nil && base.Get("$id") == nil {
		base = f.parents[base]
	}
	if f.parents[base] == nil {
		base = f.doc
	}
	target := f.resolve(base, ref.Str())
	if target == nil {
		target = f.meant(from, ref.Str())
		if target == nil {
			f.usesNames = f.usesNames || !strings.HasPrefix(ref.Str(), "#/")
			return
		}
		f.repairs = append(f.repairs, Repair{
			ref.Offset,
			"`$ref`: " + ref.Brief(),
			"a pointer starts at the top of the schema: put the definition in `$defs` there, and point to it",
		})
	}
	if f.addresses[target] == "" {
		stem := strings.Map(plainRune, ref.Text[strings.LastIndexByte(ref.Text, '/')+1:])
		name := stem
		for i := len(f.hoisted) + 1; f.taken[name]; i++ {
			name = stem + "_" + strconv.Itoa(i)
		}
		f.taken[name] = true
		f.addresses[target] = "#/$defs/" + name
		f.hoisted = append(f.hoisted, definition{name, target})
	}
	ref.Text = f.addresses[target]
}

func plainRune(r rune) rune {
	if r == '_' || r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
		return r
	}
	return '_'
}

// meant returns the definition of that name in the nearest schema around the reference that has one,
// or else what the pointer reaches from exactly one of those schemas.
func (f *flattener) meant(from *value.Value, reference string) (target *value.Value) {
	for _, prefix := range []string{"#/$defs/", "#/definitions/", "#/components/schemas/"} {
		name, isDefinition := strings.CutPrefix(reference, prefix)
		for around := from; isDefinition && around != nil; around = f.parents[around] {
			for _, spelling := range []string{reference, "#/$defs/" + name, "#/definitions/" + name} {
				if found := f.resolve(around, spelling); found != nil {
					return found
				}
			}
		}
	}
	for around := from; around != nil; around = f.parents[around] {
		if found := f.resolve(around, reference); found != nil && target != nil {
			return nil
		} else if found != nil {
			target = found
		}
	}
	return target
}
