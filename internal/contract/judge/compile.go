package judge

import (
	"fmt"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
)

// Compile compiles the schema that a request gave a tool.
func Compile(tool conversation.Tool, formats bool) (*schema.Schema, error) {
	if !tool.Parameters.Given() {
		return nil, nil
	}
	key := compiledKey{tool.Parameters.Text, formats}
	if tool.Parameters.Kind != value.Object || key.text == "" {
		key.text = tool.Parameters.JSON()
	}
	if known := compiled.get(key); known != nil {
		return known, nil
	}
	// Parsed anew: the cache must not keep the whole request alive, and an envelope is read leniently.
	key.text = strings.Clone(key.text)
	doc, err := value.Parse(tool.Parameters.JSON())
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
	c.bytes += len(key.text)
	if c.schemas == nil || c.bytes > textBytes {
		c.schemas = map[compiledKey]*schema.Schema{}
		c.bytes = len(key.text)
	}
	c.schemas[key] = s
}
