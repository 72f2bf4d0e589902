// Package expr runs the CEL of `assert` rules over JSON values.
package expr

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// Program is a compiled expression. It is safe for many goroutines.
type Program struct {
	Source string
	// Reads are the dotted paths that the expression names, such as [args stops].
	Reads   [][]string
	program cel.Program
}

// Scope gives an expression its variables.
type Scope interface {
	// Variable returns args, result, intent or catalogs; nil if it has no value.
	Variable(name string) *value.Value
	// History returns a slice of the earlier calls, and what converts one.
	History() (calls any, convert func(call any) *Converted)
	// Member answers `v in catalogs.NAME` without building the list.
	Member(catalog string, v *value.Value) (bool, error)
}

// Variables are the names that an expression may use.
var Variables = []string{"args", "catalogs", "history", "result", "intent"}

// The environment takes milliseconds to build, so suites without an assert never pay for it.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{cel.CrossTypeNumericComparisons(true), cel.OptionalTypes(), ext.Strings(), cel.Variable(scopeName, cel.DynType), memberFunction(), replaceFunction()}
	options = append(options, steadyFunctions()...)
	for _, name := range Variables {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return cel.NewEnv(append(options, arithmeticFunctions()...)...)
})

// Compile parses and checks an expression.
func Compile(source string) (*Program, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(source)
	if issues.Err() != nil {
		return nil, firstIssue(issues)
	}
	selectCatalogs(parsed.NativeRep())
	p := &Program{Source: source, Reads: reads(parsed.NativeRep().Expr())}
	rewrite(parsed.NativeRep())
	steady(parsed.NativeRep())
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return nil, firstIssue(issues)
	}
	if kind := checked.OutputType(); !kind.IsAssignableType(cel.BoolType) {
		return nil, fmt.Errorf("it gives a %s, not true or false", kind)
	}
	p.program, err = env.Program(checked, cel.CostLimit(limits.RuleCost), cel.EvalOptions(cel.OptOptimize))
	return p, err
}

func firstIssue(issues *cel.Issues) error {
	issue := issues.Errors()[0]
	message := strings.TrimSuffix(issue.Message, " (in container '')")
	return fmt.Errorf("%s (at character %d)", value.Shorten(message, 120), issue.Location.Column()+1)
}

// Holds evaluates the expression. An error means that it could not be evaluated.
func (p *Program) Holds(scope Scope) (bool, error) {
	out, _, err := p.program.Eval(&activation{scope: scope})
	switch {
	case err != nil && strings.Contains(err.Error(), "cost limit"):
		return false, fmt.Errorf("it takes more than the limit of %d steps", limits.RuleCost)
	case err != nil:
		return false, errors.New(value.Shorten(err.Error(), 200))
	case out.Type() != types.BoolType:
		return false, fmt.Errorf("it gives a %s, not true or false", out.Type().TypeName())
	}
	return out == types.True, nil
}

type activation struct {
	scope     Scope
	converted map[string]ref.Val
}

func (a *activation) Parent() cel.Activation { return nil }

func (a *activation) ResolveName(name string) (any, bool) {
	if name == scopeName {
		return scopeValue{types.NullValue, a.scope}, true
	}
	if name == "history" {
		calls, convert := a.scope.History()
		return types.NewDynamicList(elements(convert), calls), true
	}
	if known, ok := a.converted[name]; ok {
		return known, true
	}
	v := a.scope.Variable(name)
	if v == nil {
		return types.NewErr("there is no %s", name), true
	}
	if a.converted == nil {
		a.converted = map[string]ref.Val{}
	}
	a.converted[name] = toCEL(v)
	return a.converted[name], true
}

// reads lists the longest dotted paths that start at a variable.
func reads(root ast.Expr) (paths [][]string) {
	inner, shadowed := map[int64]bool{}, map[string]bool{}
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.ComprehensionKind {
			shadowed[e.AsComprehension().IterVar()] = true
		}
		var path []string
		for ; !inner[e.ID()] && e.Kind() == ast.SelectKind; e = e.AsSelect().Operand() {
			inner[e.ID()] = true
			path = append([]string{e.AsSelect().FieldName()}, path...)
		}
		if !inner[e.ID()] && e.Kind() == ast.IdentKind && !shadowed[e.AsIdent()] {
			inner[e.ID()] = true
			paths = append(paths, append([]string{e.AsIdent()}, path...))
		}
	}))
	return paths
}
