// Package cases loads suites: tools, contracts, catalogs and cases.
package cases

import (
	"encoding/json"

	"github.com/callpact/callpact/internal/format/suite"
)

// Suite is a loaded suite. It never changes, so many goroutines may share it.
type Suite suite.Handle

// Load reads a suite.yaml, or the one in a folder. Its error lists every fault, each with its place.
func Load(path string) (*Suite, error) {
	loaded, err := suite.Load(path, path)
	if err != nil {
		return nil, err
	}
	return (*Suite)(suite.NewHandle(loaded)), nil
}

func (s *Suite) loaded() *suite.Suite { return (*suite.Handle)(s).Suite() }

// Tool is a tool as a model is offered it.
type Tool struct {
	Name, Description string
	// Parameters is a JSON Schema, or nil where the suite states none.
	Parameters json.RawMessage
}

// Tools returns the suite's tools, so that production can offer the ones that were tested.
func (s *Suite) Tools() []Tool {
	var tools []Tool
	for _, tool := range s.loaded().Tools {
		offered := Tool{Name: tool.Name, Description: tool.Description}
		if tool.Parameters != nil {
			offered.Parameters = json.RawMessage(tool.Parameters.JSON())
		}
		tools = append(tools, offered)
	}
	return tools
}

// Case is one task for a model.
type Case struct{ ID, Prompt string }

// Cases returns the suite's cases, in its order.
func (s *Suite) Cases() []Case {
	var all []Case
	for _, c := range s.loaded().Cases {
		all = append(all, Case{c.ID, c.Prompt})
	}
	return all
}
