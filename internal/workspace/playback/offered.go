package playback

import (
	"maps"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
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
	if s.Partial {
		o.checkReach(s, &faults)
	}
	return faults.Err()
}

// checkReach reports each suite-wide rule whose glob or field fits nothing that was offered.
func (o *Offered) checkReach(s *suite.Suite, faults *source.Errors) {
	for _, rule := range s.Rules {
		var names []string
		schemas := map[string]*schema.Schema{}
		for _, tool := range o.Tools() {
			if names, schemas[tool.Name] = append(names, tool.Name), nil; o.Agree(tool.Name) {
				schemas[tool.Name], _ = judge.Compile(tool, s.Formats)
			}
		}
		for _, pattern := range rule.Tools {
			if glob.IsPattern(pattern) && !slices.ContainsFunc(names, func(name string) bool { return glob.Fits(pattern, name) }) {
				*faults = append(*faults, rule.Spot.Errorf("%q matches no tool that a recorded request offers%s", pattern, suggest.HintOrList(pattern, names)))
			}
		}
		faults.Add(rule.CheckReach(schemas), rule.Spot)
	}
}

// Agree reports whether all requests that offer a tool give it the same schema.
func (o *Offered) Agree(name string) bool { return len(o.byName[name]) == 1 }
