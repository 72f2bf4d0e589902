package expr

import (
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// Env compiles expressions that may use more names than Variables.
type Env struct {
	cel  func() (*cel.Env, error)
	lets map[string]*Program
}

// NewEnv returns an Env with those further names. Each is given to Let, or else a Recaller supplies it.
func NewEnv(names ...string) *Env {
	return &Env{lets: map[string]*Program{}, cel: sync.OnceValues(func() (*cel.Env, error) {
		base, err := environment()
		if err != nil || len(names) == 0 {
			return base, err
		}
		var declared []cel.EnvOption
		for _, name := range names {
			declared = append(declared, cel.Variable(name, cel.DynType))
		}
		return base.Extend(declared...)
	})}
}

// Let gives a name its expression, which may be of any type. The caller refuses one that uses itself.
func (env *Env) Let(name, source string) (p *Program, err error) {
	env.lets[name], err = env.compile(source, cel.DynType)
	return env.lets[name], err
}

// Recaller is a Scope that also knows the conversation.
type Recaller interface {
	// Recall returns seen, last, messages or an entity, and nil for any other name.
	Recall(name string) (Value, error)
}

// Bindings holds a Scope's variables, each of which is worked out when it is first used.
type Bindings struct {
	scope Scope
	lets  map[string]*Program
	known []binding
	// room holds the first few of known.
	room [4]binding
}

type binding struct {
	name  string
	value ref.Val
}

// Bind returns the bindings with which to evaluate the expression.
func (p *Program) Bind(scope Scope) *Bindings {
	b := &Bindings{scope: scope, lets: p.env.lets}
	b.known = b.room[:0]
	return b
}

// Parent is for CEL.
func (b *Bindings) Parent() cel.Activation { return nil }

// ResolveName is for CEL.
func (b *Bindings) ResolveName(name string) (any, bool) {
	for _, known := range b.known {
		if known.name == name {
			return known.value, true
		}
	}
	v := b.resolve(name)
	b.known = append(b.known, binding{name, v})
	return v, true
}

func (b *Bindings) resolve(name string) ref.Val {
	switch let := b.lets[name]; {
	case name == scopeName:
		return scopeValue{types.NullValue, b.scope}
	case name == "history":
		return List(b.scope.History())
	case let != nil:
		v, _, err := let.program.Eval(b)
		if err != nil {
			return types.NewErr("%s: %v", name, err)
		}
		return v
	}
	if recaller, ok := b.scope.(Recaller); ok {
		if v, err := recaller.Recall(name); err != nil {
			return types.WrapErr(err)
		} else if v != nil {
			return v
		}
	}
	if v := b.scope.Variable(name); v != nil {
		return toCEL(v)
	}
	return types.NewErr("there is no %s", name)
}
