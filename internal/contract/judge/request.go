package judge

import (
	"fmt"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// ForRequest returns the validator for calls to the tools that a request offered. The suite, which
// may be nil, adds contracts by name; unless it has an agent, a schema that it states wins too.
// Only the schemas of the called tools are compiled.
func ForRequest(s *suite.Suite, offered []wire.Tool, calls []wire.Call) (*Validator, error) {
	v := &Validator{suite: s, tools: map[string]offer{}}
	for _, tool := range offered {
		v.names = append(v.names, tool.Name)
		if !slices.ContainsFunc(calls, func(call wire.Call) bool { return call.Tool == tool.Name }) {
			continue
		}
		var o offer
		if s != nil {
			o.contract = s.Tool(tool.Name)
		}
		var err error
		if o.contract != nil && o.contract.Schema != nil && s.Agent == nil {
			o.schema = o.contract.Schema
		} else if o.schema, err = Compile(tool, s == nil || s.Formats); err != nil {
			return nil, err
		}
		v.tools[tool.Name] = o
	}
	return v, nil
}

// Compile compiles the schema that a request gave a tool.
func Compile(tool wire.Tool, formats bool) (*schema.Schema, error) {
	if !tool.Parameters.Given() {
		return nil, nil
	}
	key := compiledKey{tool.Parameters.JSON(), formats}
	if known := compiled.get(key); known != nil {
		return known, nil
	}
	// Parsed anew: the cache must not keep the whole request alive, and an envelope is read leniently.
	doc, err := value.Parse(key.text)
	var fresh *schema.Schema
	if err == nil {
		fresh, err = schema.Compile(doc, schema.Options{Formats: formats})
	}
	if err != nil {
		return nil, fmt.Errorf("the request's schema for %s cannot be used: %w", value.Quote(tool.Name), err)
	}
	compiled.put(key, fresh)
	return fresh, nil
}

type compiledKey struct {
	text    string
	formats bool
}

// schemaCache spares requests that repeat a schema from compiling it. It is emptied when full,
// so that memory stays flat over any amount of traffic.
type schemaCache struct {
	mutex   sync.Mutex
	schemas map[compiledKey]*schema.Schema
	bytes   int
}

var compiled schemaCache

func (c *schemaCache) get(key compiledKey) *schema.Schema {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.schemas[key]
}

func (c *schemaCache) put(key compiledKey, s *schema.Schema) {
	const textBytes = 128 << 10
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bytes += len(key.text); c.schemas == nil || c.bytes > textBytes {
		c.schemas, c.bytes = map[compiledKey]*schema.Schema{}, len(key.text)
	}
	c.schemas[key] = s
}
