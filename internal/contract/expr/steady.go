package expr

import (
	"cmp"
	"slices"
	"strings"
	_ "time/tzdata" // a machine without time zones must give the same verdicts

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

const (
	asWrittenName = "as written"
	inOrderName   = "in order"
	dateTimeName  = "date-time"
)

// steady gives every map an order, where CEL's own would change from run to run: a literal's is as
// written, and any other's is by key. It also lets timestamp() take what `format: date-time` takes.
func steady(tree *ast.AST) {
	factory, lastID := ast.NewExprFactory(), ast.MaxID(tree)
	newID := func() int64 { lastID++; return lastID }
	wrap := func(e ast.Expr, function string, more ...ast.Expr) {
		inner := factory.NewUnspecifiedExpr(newID())
		inner.SetKindCase(e)
		e.SetKindCase(factory.NewCall(e.ID(), function, append([]ast.Expr{inner}, more...)...))
	}
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch call := e.AsCall(); {
		case e.Kind() == ast.ComprehensionKind:
			wrap(e.AsComprehension().IterRange(), inOrderName)
		case e.Kind() == ast.MapKind && e.AsMap().Size() > 1:
			var keys []ast.Expr
			for _, entry := range e.AsMap().Entries() {
				if pair := entry.AsMapEntry(); pair.Key().Kind() == ast.LiteralKind && !pair.IsOptional() {
					keys = append(keys, factory.NewLiteral(newID(), pair.Key().AsLiteral()))
				}
			}
			if len(keys) == e.AsMap().Size() {
				wrap(e, asWrittenName, factory.NewList(newID(), keys, nil))
			}
		case call.FunctionName() == overloads.TypeConvertTimestamp && len(call.Args()) == 1:
			// A literal stays one, so that a bad one is found when the suite is read.
			if text := call.Args()[0]; text.Kind() == ast.LiteralKind {
				text.SetKindCase(factory.NewLiteral(text.ID(), plainDateTime(text.AsLiteral())))
			} else {
				wrap(text, dateTimeName)
			}
		}
	}))
}

func steadyFunctions() []cel.EnvOption {
	same := cel.TypeParamType("T")
	asWritten := func(m, keys ref.Val) ref.Val { return orderedMap{m.(traits.Mapper), keys.(traits.Lister)} }
	return []cel.EnvOption{
		cel.Function(asWrittenName,
			cel.Overload(asWrittenName, []*cel.Type{same, cel.DynType}, same, cel.BinaryBinding(asWritten))),
		cel.Function(inOrderName, cel.Overload(inOrderName, []*cel.Type{same}, same, cel.UnaryBinding(inOrder))),
		cel.Function(dateTimeName,
			cel.Overload(dateTimeName, []*cel.Type{same}, same, cel.UnaryBinding(plainDateTime))),
	}
}

type orderedMap struct {
	traits.Mapper
	keys traits.Lister
}

func (m orderedMap) Iterator() traits.Iterator { return m.keys.Iterator() }

func inOrder(v ref.Val) ref.Val {
	switch m := v.(type) {
	case orderedMap, table, tracedMap:
	case traits.Mapper:
		var keys []ref.Val
		for each := m.Iterator(); each.HasNext() == types.True; {
			keys = append(keys, each.Next())
		}
		slices.SortFunc(keys, compareKeys)
		return orderedMap{m, types.NewRefValList(types.DefaultTypeAdapter, keys)}
	}
	return v
}

func compareKeys(a, b ref.Val) int {
	var order types.Int
	if comparer, ok := a.(traits.Comparer); ok {
		order, _ = comparer.Compare(b).(types.Int)
	}
	return cmp.Or(strings.Compare(a.Type().TypeName(), b.Type().TypeName()), int(order))
}

// plainDateTime respells what RFC 3339 allows and Go does not read: a small t or z, and a leap second.
func plainDateTime(v ref.Val) ref.Val {
	given, ok := v.(types.String)
	if !ok {
		return v
	}
	const minute = len("2006-01-02T15:04")
	text := strings.ToUpper(string(given))
	if zone, leaps := strings.CutPrefix(text[min(minute, len(text)):], ":60"); leaps {
		text = text[:minute] + ":59.999999999" + strings.TrimLeft(zone, ".0123456789")
	}
	return types.String(text)
}
