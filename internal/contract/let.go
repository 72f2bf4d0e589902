package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
)

// Let is a named expression that asserts may use.
type Let struct {
	Name string
	// Program is nil if it is at fault.
	Program *expr.Program
	Spot    source.Spot
	Meaning *value.Value
}

// Let returns the `let` of that name, or nil.
func (c *Contract) Let(name string) *Let {
	return named(c.Lets, name, func(l *Let) string { return l.Name })
}

// Names reads a suite's `entities` and `let`. It comes before any rule.
func (r *Reader) Names(entities, lets *value.Value) {
	c := r.Contract
	declare := func(entry *value.Value) {
		if slices.Contains(r.variables(), entry.Key) ||
			slices.Contains(celWords, entry.Key) && c.Entity(entry.Key) == nil {
			r.Fail(entry, "the name %q is taken; choose another", entry.Key)
		} else if expr.IsName(entry.Key) &&
			!slices.Contains(celWords, entry.Key) {
			c.names = append(c.names, entry.Key)
		}
	}
	for _, entry := range r.Mapping(entities).Members() {
		r.readEntity(&entry)
		declare(&entry)
	}
	for _, entry := range r.Mapping(lets).Members() {
		declare(&entry)
		if !expr.IsName(entry.Key) {
			r.Fail(&entry, "an expression cannot use the name %q; write it with letters, digits and _", entry.Key)
		}
		c.Lets = append(c.Lets, &Let{Name: entry.Key, Spot: r.Spot(&entry), Meaning: &entry})
	}
	c.env = expr.NewEnv(c.names...)
	for _, let := range c.Lets {
		text, err := let.Meaning.Text, error(nil)
		if let.Meaning.Kind != value.String { // a YAML list or mapping is a constant
			text = let.Meaning.JSON()
		}
		let.Program, err = c.env.Let(let.Name, text)
		if err != nil {
			r.Fail(let.Meaning, "`%s` is not valid CEL: %v%s", let.Name, err, r.variablesHint(err))
		}
	}
	for _, let := range c.Lets {
		if _, used := c.reads(let.Program); slices.Contains(used, let) {
			r.Fail(
				let.Meaning,
				"`%s` is defined by itself, through %s; break the circle",
				let.Name,
				strings.Join(namesOf(used, func(l *Let) string { return l.Name }), ", "),
			)
		}
	}
}

// celWords are CEL's own. An entity may have such a name, and an assert then finds it only in `seen`.
var celWords = strings.Fields(
	`as break const continue else for function if import let loop namespace package return var void while
	bool bytes double int list map null_type optional_type string type uint`,
)

func (r *Reader) variables() []string { return slices.Concat(expr.Variables, r.Contract.names) }

// reads returns the paths that an expression reads, itself or through a `let`, and each `let` that it uses.
func (c *Contract) reads(program *expr.Program) (paths [][]string, lets []*Let) {
	var follow func(*expr.Program)
	follow = func(program *expr.Program) {
		if program == nil {
			return
		}
		for _, path := range program.Reads {
			if let := c.Let(path[0]); let == nil {
				paths = append(paths, path)
			} else if !slices.Contains(lets, let) {
				lets = append(lets, let)
				follow(let.Program)
			}
		}
	}
	follow(program)
	return paths, lets
}

// Names reports whether an entity or a `let` has that name.
func (c *Contract) Names(name string) bool { return slices.Contains(c.names, name) }

// variablesHint follows an error in an expression.
func (r *Reader) variablesHint(err error) string {
	_, rest, _ := strings.Cut(err.Error(), "undeclared reference to '")
	name, _, _ := strings.Cut(rest, "'")
	return cmp.Or(suggest.Hint(name, r.variables()), "; its variables are "+strings.Join(r.variables(), ", "))
}
