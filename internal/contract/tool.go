package contract

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
)

// Tool is a tool as the model sees it, and its contract.
type Tool struct {
	Name, Description string
	// Parameters is the schema as it was written; nil accepts anything.
	Parameters *value.Value
	Schema     *schema.Schema
	// Writes is nil where the suite does not say.
	Writes     *bool
	Rules      []*Rule
	Result     *ResultContract
	FailedWhen *FailedWhen
	Fixtures   []Fixture
	Volatile   volatile.Set
	// Unpinned are the arguments that no golden holds.
	Unpinned   []Field
	LintIgnore *value.Value

	// Spot is where the tool is defined, and Entry where the suite adds to it, if that is elsewhere.
	Spot, Entry source.Spot
	// SchemaFile is the file that the offsets in Parameters point into.
	SchemaFile *source.File

	fieldUses []fieldUse
	nullable  atomic.Pointer[schema.Schema]
}

// fieldUse is one place that names a field of a tool's arguments.
type fieldUse struct {
	field Field
	spot  source.Spot
}

// Field is a dotted path. It steps through arrays.
type Field []string

func (f Field) String() string { return strings.Join(f, ".") }

// Is reports whether two fields are the same.
func (f Field) Is(other Field) bool { return slices.Equal(f, other) }

// SchemaSpot returns the place of the tool's schema, or of the tool if it has none.
func (t *Tool) SchemaSpot() source.Spot {
	if t.Parameters == nil {
		return t.Spot
	}
	return source.Spot{File: t.SchemaFile, Offset: t.Parameters.Offset}
}

// CheckFields reports each field that the contract names and the argument schema does not declare.
func (t *Tool) CheckFields(arguments *schema.Schema) error {
	var faults source.Errors
	for _, use := range t.fieldUses {
		faults.Add(checkField(arguments, use, t.Name), use.spot)
	}
	return faults.Err()
}

func checkField(declaring *schema.Schema, use fieldUse, owner string) error {
	if declaring == nil || len(use.field) > 0 && use.field[0] == conversation.Attachments {
		return nil
	}
	for depth := range use.field {
		if found := declaring.Lookup(use.field[:depth+1]); !found.Declared {
			return use.spot.Errorf(
				"%s has no field %q%s",
				owner, use.field.String(), suggest.HintOrList(use.field[depth], found.Siblings),
			)
		}
	}
	return nil
}

// NullableSchema returns the schema with null allowed for each optional argument, as strict decoding gives it.
func (t *Tool) NullableSchema(formats bool) (*schema.Schema, error) {
	if known := t.nullable.Load(); known != nil || t.Parameters == nil {
		return known, nil
	}
	compiled, err := schema.Compile(
		schema.AllowNullOptionals(schema.Normalise(t.Parameters)),
		schema.Options{Formats: formats},
	)
	if err != nil {
		return nil, t.SchemaSpot().
			Errorf("with null allowed for optional arguments, as constrained mode needs: %v", err)
	}
	t.nullable.Store(compiled)
	return compiled, nil
}

// ResultContract says what a tool's result must be, and what each failure leads to.
type ResultContract struct {
	Version *value.Value
	// Document is the payload's schema as it was written.
	Document *value.Value
	Schema   *schema.Schema
	Rules    []*Rule
	Failures map[string]Policy
	// FailuresMeaning is `failures` as it was written.
	FailuresMeaning *value.Value
	Spot            source.Spot
}

// Policy is what a class of failure leads to.
type Policy struct {
	// Action is reject, escalate or retry.
	Action      string
	MaxAttempts int
	Backoff     time.Duration
	Spot        source.Spot
}

// Fixture is a canned result for the calls whose arguments include When.
type Fixture struct {
	When *value.Value
	// Attempt, if not 0, is the only attempt that the fixture answers.
	Attempt int
	// Result is as in a `check` line.
	Result *value.Value
	Spot   source.Spot
}

// Pinned returns a call's arguments without the Unpinned ones. The tool may be nil.
func (t *Tool) Pinned(arguments *value.Value) *value.Value {
	if t == nil {
		return arguments
	}
	for _, field := range t.Unpinned {
		arguments = field.removedFrom(arguments)
	}
	return arguments
}

func (f Field) removedFrom(v *value.Value) *value.Value {
	switch {
	case v.Is(value.Array):
		return value.Map(v.Kids, func(item value.Value) *value.Value { return f.removedFrom(&item) })
	case v.Get(f[0]) == nil:
		return v
	case len(f) == 1:
		return v.Without(f[0])
	}
	return v.With(f[0], f[1:].removedFrom(v.Get(f[0])))
}
