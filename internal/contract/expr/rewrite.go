package expr

import (
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

const (
	scopeName   = "callpact_scope"
	replaceName = "bounded replace"
	memberName  = "in catalogs"
)

// selectCatalogs turns catalogs["a-b"], the only way to write such a name, into the same tree as catalogs.name.
func selectCatalogs(tree *ast.AST) {
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if call := e.AsCall(); call.FunctionName() == operators.Index && call.Args()[0].AsIdent() == "catalogs" {
			if name, ok := call.Args()[1].AsLiteral().(types.String); ok {
				e.SetKindCase(ast.NewExprFactory().NewSelect(e.ID(), call.Args()[0], string(name)))
			}
		}
	}))
}

// rewrite bends CEL to JSON: there is one kind of number, and null is the same as absent.
func rewrite(tree *ast.AST) {
	factory, lastID := ast.NewExprFactory(), ast.MaxID(tree)
	newID := func() int64 { lastID++; return lastID }
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.LiteralKind {
			if n, ok := e.AsLiteral().(types.Double); ok {
				e.SetKindCase(factory.NewLiteral(e.ID(), fromFloat(float64(n))))
			}
		}
		if e.Kind() != ast.CallKind || len(e.AsCall().Args()) != 2 {
			return
		}
		operator := e.AsCall().FunctionName()
		left := e.AsCall().Args()[0]
		right := e.AsCall().Args()[1]
		switch {
		case operator == "replace" && e.AsCall().IsMemberFunction():
			e.SetKindCase(factory.NewCall(e.ID(), replaceName, e.AsCall().Target(), left, right))
		case arithmetic[operator].name != "" && right.Kind() != ast.ListKind:
			e.SetKindCase(factory.NewCall(e.ID(), arithmetic[operator].name, left, right))
		case operator == operators.In && right.Kind() == ast.SelectKind &&
			right.AsSelect().Operand().AsIdent() == "catalogs":
			catalog := factory.NewLiteral(newID(), types.String(right.AsSelect().FieldName()))
			e.SetKindCase(factory.NewCall(e.ID(), memberName, factory.NewIdent(newID(), scopeName), catalog, left))
		case (operator == operators.Equals || operator == operators.NotEquals) &&
			left.Kind() == ast.SelectKind && right.AsLiteral() == types.NullValue:
			test := factory.NewPresenceTest(newID(), left.AsSelect().Operand(), left.AsSelect().FieldName())
			if operator == operators.Equals {
				test = factory.NewCall(newID(), operators.LogicalNot, test)
			}
			e.SetKindCase(test)
		}
	}))
}

// scopeValue carries the Scope to memberFunction, since a CEL function sees only its arguments.
type scopeValue struct {
	ref.Val
	scope Scope
}

func memberFunction() cel.EnvOption {
	member := func(args ...ref.Val) ref.Val {
		v := fromCEL(args[2])
		if v == nil {
			return types.False
		}
		found, err := args[0].(scopeValue).scope.Member(string(args[1].(types.String)), v)
		if err != nil {
			return types.WrapErr(err)
		}
		return types.Bool(found)
	}
	operands := []*cel.Type{cel.DynType, cel.StringType, cel.DynType}
	return cel.Function(memberName, cel.Overload(memberName, operands, cel.BoolType, cel.FunctionBinding(member)))
}

// replaceFunction refuses a result that is too large. CEL would count its cost only after making it.
func replaceFunction() cel.EnvOption {
	replace := func(args ...ref.Val) ref.Val {
		text := string(args[0].(types.String))
		old := string(args[1].(types.String))
		replacement := string(args[2].(types.String))
		if strings.Count(text, old)*len(replacement) > longestString {
			return errTooLong()
		}
		return types.String(strings.ReplaceAll(text, old, replacement))
	}
	operands := []*cel.Type{cel.StringType, cel.StringType, cel.StringType}
	return cel.Function(replaceName, cel.Overload(replaceName, operands, cel.StringType, cel.FunctionBinding(replace)))
}
