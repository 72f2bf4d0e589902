package schema

import (
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/callpact/callpact/internal/base/value"
)

// Abstention names a reason for which the oracle gives no answer.
type Abstention string

// The oracle abstains for these reasons, and no others.
const (
	// EmptyEnum: the library takes `enum: []` to allow anything.
	EmptyEnum Abstention = "empty-enum"
	// DynamicScope: the library can pick the wrong one among several targets of a $dynamicRef.
	DynamicScope Abstention = "dynamic-scope"
	// LookaroundInNames: the library matches patternProperties with RE2, and this one needs more.
	LookaroundInNames Abstention = "lookaround-in-names"
	// TooCostly: the library has no limit on its work, and this schema or value would take too long.
	TooCostly Abstention = "too-costly"
	// SchemaRefused: the library does not compile a schema that the built-in checker tolerates.
	SchemaRefused Abstention = "schema-refused"
	// NotStrictJSON: the value or the schema repeats a key, and the two checkers read it differently.
	NotStrictJSON Abstention = "not-strict-json"
	// Crashed: the library panicked, or gave an error that is no verdict.
	Crashed Abstention = "crashed"
)

// maxOracleSubschemas is there because the library's compile time grows with the square of this.
const maxOracleSubschemas = 2000

// oracle is jsonschema/v5, compiled when it is first asked.
type oracle struct {
	once       sync.Once
	number     uint64
	source     *compiler
	compiled   *jsonschema.Schema
	abstention Abstention
}

func (o *oracle) judge(root *node, v *value.Value, patternSteps int) (valid bool, reason Abstention) {
	o.once.Do(func() {
		o.compiled, o.abstention = compileOracle(o.source)
		o.source = nil
		o.number = oracleCount.Add(1)
	})
	if o.abstention != "" {
		return false, o.abstention
	}
	if len(v.Text) > longestQuestion {
		return o.ask(root, v, patternSteps)
	}
	json := v.AppendJSON(make([]byte, 0, longestQuestion))
	place, known := o.placeFor(json)
	if known != nil {
		return known.valid, ""
	}
	valid, reason = o.ask(root, v, patternSteps)
	if reason == "" && len(json) <= longestQuestion {
		place.Store(&oracleAnswer{oracle: o.number, json: string(json), valid: valid})
	}
	return valid, reason
}

func (o *oracle) ask(root *node, v *value.Value, patternSteps int) (valid bool, reason Abstention) {
	if !affordable(root, v, patternSteps) {
		return false, TooCostly
	}
	defer recoverAs(&reason)
	switch o.compiled.Validate(v.Go()).(type) {
	case nil:
		return true, ""
	case *jsonschema.ValidationError:
		return false, ""
	}
	return false, Crashed
}

// recoverAs turns a panic into an abstention: the one that was thrown, or else Crashed.
func recoverAs(reason *Abstention) {
	switch thrown := recover().(type) {
	case nil:
	case Abstention:
		*reason = thrown
	default:
		*reason = Crashed
	}
}

func compileOracle(c *compiler) (compiled *jsonschema.Schema, reason Abstention) {
	if c.abstention != "" {
		return nil, c.abstention
	}
	if !affordableToCompile(c) {
		return nil, TooCostly
	}
	defer recoverAs(&reason)
	library := jsonschema.NewCompiler()
	// Where both drafts read a schema alike, the older one compiles several times faster.
	library.Draft = jsonschema.Draft7
	if c.needsModern {
		library.Draft = jsonschema.Draft2020
	}
	library.AssertFormat = true // the document keeps only the formats that are asserted
	library.LoadURL = func(string) (io.ReadCloser, error) { return nil, errors.New("references are never fetched") }
	if len(c.patterns) > 0 {
		library.RegisterExtension(patternKeyword, nil, patternExtension(c.patterns))
	}
	document := c.forOracle(c.doc)
	if library.AddResource(rootAddress, strings.NewReader(document.JSON())) != nil {
		return nil, SchemaRefused
	}
	compiled, err := library.Compile(rootAddress)
	if err != nil {
		return nil, SchemaRefused
	}
	return compiled, ""
}

// patternKeyword replaces pattern for the library, whose own would be read as RE2.
const patternKeyword = "ecmaPattern"

type patternExtension map[string]*pattern

func (e patternExtension) Compile(_ jsonschema.CompilerContext, schema map[string]any) (jsonschema.ExtSchema, error) {
	if source, ok := schema[patternKeyword].(string); ok {
		return oraclePattern{e[source]}, nil
	}
	return nil, nil
}

type oraclePattern struct{ *pattern }

func (p oraclePattern) Validate(ctx jsonschema.ValidationContext, v any) error {
	text, ok := v.(string)
	if !ok {
		return nil
	}
	matched, finished := p.match(text)
	if !finished {
		panic(TooCostly) // an error would count as a verdict
	}
	if !matched {
		return ctx.Error(patternKeyword, "no match")
	}
	return nil
}
