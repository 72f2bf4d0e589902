package contract

import (
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

// Reader reads declarations into a contract, and checks the names in them against it.
type Reader struct {
	source.Reader
	Contract *Contract
}

// Tool returns the tool that a place names. An agent's or a log's tools are known only from its requests,
// so there it may be nil without a fault.
func (r *Reader) Tool(name string, at *value.Value) *Tool {
	tool := r.Contract.Tool(name)
	if r.Contract.Open && tool == nil && suggest.Slip(name, r.Contract.ToolNames()) != "" {
		r.Fail(
			at,
			"unknown tool %q; did you mean %q? If not, list it under `tools`",
			name,
			suggest.Slip(name, r.Contract.ToolNames()),
		)
	} else if r.Contract.Partial || r.Contract.Open {
		r.Contract.ToolUses = append(r.Contract.ToolUses, ToolUse{name, r.Spot(at)})
	} else if tool == nil {
		r.Fail(at, "unknown tool %q%s", name, suggest.HintOrList(name, r.Contract.ToolNames()))
	}
	return tool
}

func (r *Reader) field(dotted string, at *value.Value) fieldUse {
	if dotted == "" || strings.Contains("."+dotted+".", "..") {
		r.Fail(at, "%q is not a field; write a name, or names joined by dots", dotted)
	}
	return fieldUse{strings.Split(dotted, "."), r.Spot(at)}
}

// Argument reads a field of a tool's arguments. The tool may be nil.
func (r *Reader) Argument(tool *Tool, dotted string, at *value.Value) Field {
	use := r.field(dotted, at)
	if tool != nil && tool.Schema == nil {
		tool.fieldUses = append(tool.fieldUses, use)
	} else if tool != nil {
		r.Faults.Add(checkField(tool.Schema, use, tool.Name), use.spot)
	}
	return use.field
}

// ResultField reads a field of a tool's payload. The tool may be nil.
func (r *Reader) ResultField(tool *Tool, dotted string, at *value.Value) Field {
	use := r.field(dotted, at)
	if tool != nil && tool.Result != nil {
		r.Faults.Add(checkField(tool.Result.Schema, use, "the result of "+tool.Name), use.spot)
	}
	return use.field
}

// Catalog returns the catalog of that name, or nil after reporting the place that names it.
func (r *Reader) Catalog(name string, at *value.Value) *Catalog {
	c := r.Contract.Catalog(name)
	if c == nil && len(r.Contract.Catalogs) == 0 {
		r.Fail(at, "unknown catalog %q; declare it under `catalogs`", name)
	} else if c == nil {
		r.Fail(at, "unknown catalog %q%s", name, suggest.HintOrList(name, r.Contract.CatalogNames()))
	}
	return c
}
