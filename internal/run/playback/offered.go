package playback

import (
	"maps"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// Offered collects the tools that an agent's requests offer. It is safe for many goroutines.
type Offered struct {
	mutex sync.Mutex
	// byName holds each tool's versions, by the fingerprint of their schemas.
	byName map[string]map[string]conversation.Tool
}

// Add takes in a conversation's offers.
func (o *Offered) Add(talk *conversation.Conversation) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.byName == nil {
		o.byName = map[string]map[string]conversation.Tool{}
	}
	var last *conversation.Reply
	for _, e := range talk.Events {
		if e.Reply == nil || e.Reply == last {
			continue
		}
		last = e.Reply
		for _, tool := range e.Reply.Offered {
			if o.byName[tool.Name] == nil {
				o.byName[tool.Name] = map[string]conversation.Tool{}
			}
			o.byName[tool.Name][tool.Parameters.Fingerprint()] = tool
		}
	}
}

// Tools returns one version of each tool, in order of name.
func (o *Offered) Tools() (tools []conversation.Tool) {
	for _, name := range slices.Sorted(maps.Keys(o.byName)) {
		versions := o.byName[name]
		tools = append(tools, versions[slices.Min(slices.Collect(maps.Keys(versions)))])
	}
	return tools
}

// Check reports each tool that an agent's suite names and no request offers, and each field that no
// version of its tool's schema declares.
func (o *Offered) Check(s *suite.Suite) error {
	if o.byName == nil || s.Mode == suite.Prompted { // whose tools are only in the prompt's text
		return nil
	}
	var faults source.Errors
	names := slices.Sorted(maps.Keys(o.byName))
	for _, use := range s.ToolUses {
		if s.Partial && o.byName[use.Name] == nil {
			faults = append(faults, use.Spot.Errorf("no recorded request of the agent offers a tool %q%s", use.Name, suggest.HintOrList(use.Name, names)))
		}
	}
	for _, tool := range s.Tools {
		var fault error
		for _, version := range slices.Sorted(maps.Keys(o.byName[tool.Name])) {
			// A schema that cannot be compiled declares nothing, and is reported where it is called.
			compiled, _ := judge.Compile(o.byName[tool.Name][version], s.Formats)
			if fault = tool.CheckFields(compiled); fault == nil {
				break
			}
		}
		faults.Add(fault, tool.Spot)
	}
	return faults.Err()
}

// Agree reports whether all requests that offer a tool give it the same schema.
func (o *Offered) Agree(name string) bool { return len(o.byName[name]) == 1 }
