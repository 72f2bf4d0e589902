package expr

import (
	"cmp"
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"github.com/callpact/callpact/internal/base/value"
)

// Sketch is what expressions show of a value by how they use it. Values that are compared share one.
type Sketch struct {
	same    *Sketch
	names   []string
	members []*Sketch
	// key and element are those of a list or a map, and example is a scalar that would do.
	key, element *Sketch
	example      *value.Value
	// ordered is set for what is compared by size, and so is a number unless more is known.
	ordered bool
}

// AnyText is the string in an example where nothing is known, and so also the key of its maps.
const AnyText = "text"

func (s *Sketch) find() *Sketch {
	for s.same != nil {
		s = s.same
	}
	return s
}

// At returns the sketch of a field.
func (s *Sketch) At(path ...string) *Sketch {
	for _, name := range path {
		s = s.find()
		if !slices.Contains(s.names, name) {
			s.names = append(s.names, name)
			s.members = append(s.members, &Sketch{})
		}
		s = s.members[slices.Index(s.names, name)]
	}
	return s.find()
}

// Element returns the sketch of what a list or a map holds.
func (s *Sketch) Element() *Sketch {
	s = s.find()
	if s.element == nil {
		s.key = &Sketch{}
		s.element = &Sketch{}
	}
	return s.element
}

// Entry is Element for what is known to be a map.
func (s *Sketch) Entry() *Sketch {
	s.keys().Like(value.NewString(AnyText))
	return s.Element()
}

func (s *Sketch) isMap() bool { return s.keys().find().example.Is(value.String) }

func (s *Sketch) keys() *Sketch {
	s.Element()
	return s.find().key
}

// Like notes a value that would do, unless one is known.
func (s *Sketch) Like(example *value.Value) *Sketch { return s.Join(&Sketch{example: example}) }

// Join makes one sketch of two. It makes no sketch on the way, so it ends even where one contains itself.
func (s *Sketch) Join(other *Sketch) *Sketch {
	s, other = s.find(), other.find()
	if s == other {
		return s
	}
	other.same = s
	s.example = cmp.Or(s.example, other.example)
	s.ordered = s.ordered || other.ordered
	if s.element == nil {
		s.key, s.element = other.key, other.element
	}
	pairs := [][2]*Sketch{{s.key, other.key}, {s.element, other.element}}
	for i, name := range other.names {
		if at := slices.Index(s.names, name); at >= 0 {
			pairs = append(pairs, [2]*Sketch{s.members[at], other.members[i]})
		} else {
			s.names = append(s.names, name)
			s.members = append(s.members, other.members[i])
		}
	}
	for _, pair := range pairs {
		if pair[1] != nil {
			pair[0].Join(pair[1])
		}
	}
	return s.find()
}

// Example returns a value that the expressions can be evaluated on, as far as the sketch tells.
func (s *Sketch) Example() *value.Value { return s.exampleWithin(nil) }

func (s *Sketch) exampleWithin(outer []*Sketch) *value.Value {
	s = s.find()
	opens := !slices.Contains(outer, s)
	inner := append(outer, s)
	switch {
	case opens && s.names != nil:
		object := value.NewObject()
		for i, name := range s.names {
			object = object.With(name, s.members[i].exampleWithin(inner))
		}
		return object
	case s.example != nil:
		return s.example
	case opens && s.element != nil && s.isMap():
		return value.NewObject(s.key.find().example.Text, s.element.exampleWithin(inner))
	case opens && s.element != nil:
		return value.NewArray(s.element.exampleWithin(inner))
	case s.ordered:
		return value.NewInt(1)
	}
	return value.NewString(AnyText)
}

// Sketch adds what the expression shows of its variables, which are the fields of scope,
// and returns the sketch of its value.
func (p *Program) Sketch(scope *Sketch) *Sketch {
	env, _ := environment() // both have succeeded in Compile
	parsed, _ := env.Parse(p.Source)
	return sketchOf(parsed.NativeRep().Expr(), func(name string) *Sketch { return scope.At(name) })
}

func sketchOf(e ast.Expr, variable func(string) *Sketch) *Sketch {
	own := &Sketch{}
	switch e.Kind() {
	case ast.IdentKind:
		return variable(e.AsIdent())
	case ast.LiteralKind:
		if literal := fromCEL(e.AsLiteral()); literal.Given() {
			own.example = literal
		}
	case ast.SelectKind:
		field := sketchOf(e.AsSelect().Operand(), variable).At(e.AsSelect().FieldName())
		if !e.AsSelect().IsTestOnly() {
			return field
		}
	case ast.ListKind:
		for _, element := range e.AsList().Elements() {
			own.Element().Join(sketchOf(element, variable))
		}
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			own.keys().Join(sketchOf(entry.AsMapEntry().Key(), variable))
			own.Element().Join(sketchOf(entry.AsMapEntry().Value(), variable))
		}
	case ast.ComprehensionKind:
		c := e.AsComprehension()
		over := sketchOf(c.IterRange(), variable)
		local := map[string]*Sketch{c.IterVar(): over.Element(), c.AccuVar(): sketchOf(c.AccuInit(), variable)}
		if c.HasIterVar2() {
			local[c.IterVar()], local[c.IterVar2()] = over.keys().Like(value.NewInt(0)), over.Element()
		} else if over.isMap() {
			local[c.IterVar()] = over.keys()
		}
		inner := func(name string) *Sketch {
			if local[name] != nil {
				return local[name]
			}
			return variable(name)
		}
		sketchOf(c.LoopStep(), inner)
		return sketchOf(c.Result(), inner)
	case ast.CallKind:
		var operands []*Sketch
		if e.AsCall().IsMemberFunction() {
			operands = append(operands, sketchOf(e.AsCall().Target(), variable))
		}
		for _, argument := range e.AsCall().Args() {
			operands = append(operands, sketchOf(argument, variable))
		}
		if operands != nil {
			return sketchCall(e.AsCall(), operands[0], operands[len(operands)-1], operands)
		}
	}
	return own
}

func sketchCall(call ast.CallExpr, first, last *Sketch, operands []*Sketch) *Sketch {
	switch call.FunctionName() {
	case operators.Index, operators.OptIndex, operators.OptSelect:
		isName := call.Args()[1].Kind() == ast.LiteralKind && last.example.Is(value.String)
		if isName && first.find().element == nil {
			return first.At(last.example.Text)
		}
		first.keys().Join(last).Like(value.NewString(AnyText))
		return first.Element()
	case operators.In:
		if last.isMap() {
			last.keys().Join(first)
		} else {
			last.Element().Join(first)
		}
	case operators.Equals, operators.NotEquals:
		first.Join(last)
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		first.Join(last).ordered = true
	case operators.Add, "orValue", "or":
		return first.Join(last)
	case operators.Subtract, operators.Multiply, operators.Divide, operators.Modulo, operators.Negate, "int", "double":
		for _, operand := range operands {
			operand.find().ordered = true
		}
		return &Sketch{ordered: true}
	case operators.Conditional:
		first.Like(value.NewBool(true))
		return operands[1].Join(last)
	case operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot:
		first.Like(value.NewBool(true))
		last.Like(value.NewBool(true))
	case "size":
		first.Element()
		return &Sketch{ordered: true}
	case "sum":
		first.Element().find().ordered = true
		return &Sketch{ordered: true}
	case "first", "last":
		return first.Element()
	case "value", "of", "dyn":
		return last
	case "timestamp":
		first.Like(value.NewString("2030-01-31T09:30:00Z"))
	case "startsWith", "endsWith", "contains", "matches", "lowerAscii", "upperAscii", "trim", "split":
		first.Like(value.NewString(AnyText))
	}
	return &Sketch{}
}
