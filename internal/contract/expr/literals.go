package expr

import (
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"github.com/callpact/callpact/internal/base/value"
)

// Literals returns the numbers and strings that the expression spells out. onlyCompares says that
// it does nothing but test fields against them, so its answer can change only at one of them.
func (p *Program) Literals() (literals []*value.Value, onlyCompares bool) {
	env, _ := environment() // both have succeeded in Compile
	parsed, _ := env.Parse(p.Source)
	root := parsed.NativeRep().Expr()
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() != ast.LiteralKind {
			return
		}
		if v := fromCEL(e.AsLiteral()); v.Is(value.Number) || v.Is(value.String) {
			literals = append(literals, v)
		}
	}))
	return literals, isComparison(root)
}

func isComparison(e ast.Expr) bool {
	if e.Kind() != ast.CallKind {
		return isField(e) || e.Kind() == ast.LiteralKind
	}
	switch args := e.AsCall().Args(); e.AsCall().FunctionName() {
	case operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Conditional:
		return !slices.ContainsFunc(args, func(arg ast.Expr) bool { return !isComparison(arg) })
	case operators.Equals, operators.NotEquals,
		operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		return isField(args[0]) && args[1].Kind() == ast.LiteralKind ||
			isField(args[1]) && args[0].Kind() == ast.LiteralKind
	}
	return false
}

func isField(e ast.Expr) bool {
	for e.Kind() == ast.SelectKind {
		e = e.AsSelect().Operand()
	}
	return e.Kind() == ast.IdentKind
}
