package suite

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// LoadToolList reads a bare OpenAI, Anthropic, Gemini or MCP tool list as a suite without contracts.
func LoadToolList(file *source.File) (*Suite, error) {
	r := newReader(file, "")
	r.suite.Name = filepath.Base(file.Name)
	r.readToolList(r.data())
	for _, tool := range r.suite.Tools {
		tool.Schema = r.compile(tool.Parameters, file)
	}
	return r.suite, r.Faults.Err()
}

func (r *reader) readToolList(list *value.Value) {
	if list == nil {
		return
	}
	before := len(r.suite.Tools)
	r.findTools(list)
	if len(r.suite.Tools) == before {
		r.Fail(list, "found no tools; give a list in OpenAI, Anthropic, Gemini or MCP form, in which each has a `name`")
	}
}

var wrapperKeys = []string{"result", "tools", "functions", "functionDeclarations", "function_declarations", "function"}

// findTools descends through whatever wraps the list: a request, a JSON-RPC result, a namespace.
func (r *reader) findTools(v *value.Value) {
	for i := range v.Items() {
		r.findTools(&v.Kids[i])
	}
	for _, wrapper := range wrapperKeys {
		if inner := v.Get(wrapper); inner.Given() {
			r.findTools(inner)
			return
		}
	}
	has := func(key string) bool { return v.Get(key) != nil }
	if name := v.Get("name").Str(); name != "" {
		r.readListed(name, v)
	} else if has("description") || slices.ContainsFunc(schemaKeys, has) {
		r.Need(v, "name", "tool")
	}
}

var schemaKeys = []string{"parametersJsonSchema", "parameters_json_schema", "parameters", "input_schema", "inputSchema"}

func (r *reader) readListed(name string, v *value.Value) {
	if first := r.suite.Tool(name); first != nil {
		r.Fail(v, "the tool %q is already defined at %s; remove or rename one", name, first.Spot.Place())
		return
	}
	tool := r.addTool(name, v)
	tool.Description = r.Text(v.Get("description"))
	for _, key := range schemaKeys {
		if v.Get(key).Given() {
			tool.Parameters = cmp.Or(tool.Parameters, v.Get(key))
		}
	}
	if readOnly := v.Get("annotations").Get("readOnlyHint"); readOnly.Is(value.Bool) {
		tool.Writes = new(!readOnly.True())
	}
	if output := v.Get("outputSchema"); output.Given() {
		tool.Result = &contract.ResultContract{
			Spot:     r.Spot(output),
			Document: output,
			Schema:   r.compile(output, r.File),
		}
		if wrapsText(output) {
			tool.Result.Schema = nil
		}
	}
}
