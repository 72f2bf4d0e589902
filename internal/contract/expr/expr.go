// Package expr runs the CEL of `assert` rules over JSON values.
package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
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
	env     *Env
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
var Variables = []string{"args", "catalogs", "history", "result", "intent", "seen", "last", "messages"}

// The environment takes milliseconds to build, so suites without an assert never pay for it.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.CrossTypeNumericComparisons(true),
		cel.OptionalTypes(),
		ext.Strings(),
		cel.Variable(scopeName, cel.DynType),
		memberFunction(),
		replaceFunction(),
	}
	options = append(append(options, ext.TwoVarComprehensions(), sumFunction()), steadyFunctions()...)
	for _, name := range Variables {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return cel.NewEnv(append(options, arithmeticFunctions()...)...)
})

// Compile parses and checks an expression that uses only Variables.
func Compile(source string) (*Program, error) { return NewEnv().Compile(source) }

// Compile parses and checks an expression that must give true or false.
func (env *Env) Compile(source string) (*Program, error) { return env.compile(source, cel.BoolType) }

func (env *Env) compile(source string, wanted *cel.Type) (*Program, error) {
	compiler, err := env.cel()
	if err != nil {
		return nil, err
	}
	parsed, issues := compiler.Parse(source)
	if issues.Err() != nil {
		return nil, firstIssue(issues)
	}
	selectCatalogs(parsed.NativeRep())
	p := &Program{Source: source, Reads: reads(parsed.NativeRep().Expr(), nil), env: env}
	rewrite(parsed.NativeRep())
	steady(parsed.NativeRep())
	checked, issues := compiler.Check(parsed)
	if issues.Err() != nil {
		return nil, firstIssue(issues)
	}
	if kind := checked.OutputType(); wanted != cel.DynType && !kind.IsAssignableType(wanted) {
		return nil, fmt.Errorf("it gives a %s, not true or false", kind)
	}
	p.program, err = compiler.Program(checked, cel.CostLimit(limits.RuleCost), cel.EvalOptions(cel.OptOptimize))
	return p, err
}

func firstIssue(issues *cel.Issues) error {
	issue := issues.Errors()[0]
	message := strings.TrimSuffix(issue.Message, " (in container '')")
	return fmt.Errorf("%s (at character %d)", value.Shorten(message, 120), issue.Location.Column()+1)
}

// Holds evaluates the expression. An error means that it could not be evaluated.
func (p *Program) Holds(scope Scope) (bool, error) { return p.HoldsWith(p.Bind(scope)) }

// HoldsWith is Holds for bindings that Operands may go on to use.
func (p *Program) HoldsWith(bindings *Bindings) (bool, error) {
	out, _, err := p.program.Eval(bindings)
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

// reads lists the longest dotted paths that start at a variable, other than the local ones of comprehensions.
func reads(e ast.Expr, local []string) (paths [][]string) {
	var path []string
	for ; e.Kind() == ast.SelectKind; e = e.AsSelect().Operand() {
		path = slices.Insert(path, 0, e.AsSelect().FieldName())
	}
	var parts []ast.Expr
	switch e.Kind() {
	case ast.IdentKind:
		if !slices.Contains(local, e.AsIdent()) {
			return [][]string{slices.Insert(path, 0, e.AsIdent())}
		}
	case ast.ComprehensionKind:
		c := e.AsComprehension()
		paths = slices.Concat(reads(c.IterRange(), local), reads(c.AccuInit(), local))
		local = append(slices.Clip(local), c.IterVar(), c.IterVar2(), c.AccuVar())
		parts = []ast.Expr{c.LoopStep(), c.Result()}
	case ast.CallKind:
		parts = e.AsCall().Args()
		if e.AsCall().IsMemberFunction() {
			parts = append([]ast.Expr{e.AsCall().Target()}, parts...)
		}
	case ast.ListKind:
		parts = e.AsList().Elements()
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			parts = append(parts, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
	}
	for _, part := range parts {
		paths = append(paths, reads(part, local)...)
	}
	return paths
}
