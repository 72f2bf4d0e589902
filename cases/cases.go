// Package cases finds and loads suites: tools, contracts, catalogs and cases.
package cases

import (
	"encoding/json"
	"errors"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace"
)

// Suite is a loaded suite. It never changes, so many goroutines may share it.
type Suite struct{ *suite.Suite }

// Load reads a suite.yaml, or the one in a folder. Its error lists every fault, each with its place.
func Load(path string) (*Suite, error) {
	loaded, err := suite.Load(path, path)
	if err != nil {
		return nil, err
	}
	return &Suite{loaded}, nil
}

// Find loads the named suites, or all, of the workspace at dir. A dir of "" is the nearest workspace
// from the current folder upward. Its error lists the faults of those that did not load.
func Find(dir string, names ...string) ([]*Suite, error) {
	w, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	}
	names, err = w.Resolve(names)
	var suites []*Suite
	for _, name := range names {
		loaded, fault := suite.Load(w.Path(workspace.Cases+"/"+name), workspace.Cases+"/"+name)
		err = errors.Join(err, fault)
		if fault == nil {
			suites = append(suites, &Suite{loaded})
		}
	}
	return suites, err
}

// Tool is a tool as a model is offered it.
type Tool struct {
	Name, Description string
	// Parameters is a JSON Schema, or nil where the suite states none.
	Parameters json.RawMessage
}

// Tools returns the suite's tools, so that production can offer the ones that were tested.
func (s *Suite) Tools() []Tool {
	var tools []Tool
	for _, tool := range s.Suite.Tools {
		offered := Tool{Name: tool.Name, Description: tool.Description}
		if tool.Parameters != nil {
			offered.Parameters = json.RawMessage(tool.Parameters.JSON())
		}
		tools = append(tools, offered)
	}
	return tools
}

// Case is one task for a model. With `turns`, its Prompt has a line for each.
type Case struct{ ID, Prompt string }

// Cases returns the suite's cases, in its order.
func (s *Suite) Cases() []Case {
	var all []Case
	for _, c := range s.Suite.Cases {
		all = append(all, Case{c.ID, c.Input()})
	}
	return all
}
