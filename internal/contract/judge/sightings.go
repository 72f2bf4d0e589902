package judge

import (
	"cmp"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
)

// Sightings follows which tools and fields traffic has, to find the names in a contract that cannot apply.
// It is safe for many goroutines.
type Sightings struct {
	contract *contract.Contract
	mutex    sync.Mutex
	seen     map[string]*contract.Seen
	// schemas has each tool's latest schema, which the next request nearly always repeats.
	schemas map[string]string
	// lastOffer is the list that was taken in last, which the lines of a log share.
	lastOffer []conversation.Tool
	names     int
	// checked is how many names there were when slips was found.
	checked int
	slips   error
}

// mostNames keeps memory flat where arguments have ever new keys.
const mostNames = 100_000

// NewSightings returns nil, on which the methods do nothing, if the contract is nil or states every schema.
func NewSightings(c *contract.Contract) *Sightings {
	if c == nil || !c.NamesUnlisted() {
		return nil
	}
	return &Sightings{contract: c, seen: map[string]*contract.Seen{}, schemas: map[string]string{}}
}

// Add takes in the answers' offers or, where a request lists none, its calls.
func (s *Sightings) Add(answers ...Answer) {
	if s == nil {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i := range answers {
		offered := answers[i].reply.Offered
		if len(offered) > 0 && (len(offered) != len(s.lastOffer) || &offered[0] != &s.lastOffer[0]) {
			s.addOffer(offered)
			s.lastOffer = offered
		}
		for j := range answers[i].Calls {
			if call := &answers[i].Calls[j]; call.reachedRules() && s.schemas[call.Tool] == "" && s.names < mostNames {
				s.addFields(s.tool(call.Tool), "", call.Arguments)
			}
		}
	}
}

func (s *Sightings) tool(name string) *contract.Seen {
	if s.seen[name] == nil {
		s.seen[strings.Clone(name)] = &contract.Seen{Fields: map[string]bool{}}
		s.names++
	}
	return s.seen[name]
}

func (s *Sightings) addOffer(offered []conversation.Tool) {
	for _, tool := range offered {
		if s.names >= mostNames {
			return
		}
		seen := s.tool(tool.Name)
		seen.Offered = true
		if tool.Parameters == nil || tool.Parameters.Text != "" && s.schemas[tool.Name] == tool.Parameters.Text {
			continue
		}
		s.schemas[strings.Clone(tool.Name)] = strings.Clone(cmp.Or(tool.Parameters.Text, "{}"))
		schema.Walk(tool.Parameters, func(path string, _ *value.Value) { s.addField(seen, path) })
	}
}

func (s *Sightings) addFields(seen *contract.Seen, prefix string, v *value.Value) {
	for i := range v.Kids {
		kid := &v.Kids[i]
		if v.Kind == value.Array {
			s.addFields(seen, prefix, kid)
			continue
		}
		s.addField(seen, prefix+kid.Key)
		if len(kid.Kids) > 0 {
			s.addFields(seen, prefix+kid.Key+".", kid)
		}
	}
}

func (s *Sightings) addField(seen *contract.Seen, path string) {
	if !seen.Fields[path] {
		seen.Fields[strings.Clone(path)] = true
		s.names++
	}
}

// Slips reports each name in the contract that the traffic so far shows to be misspelt.
func (s *Sightings) Slips() error {
	if s == nil {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.checked != s.names {
		s.checked = s.names
		s.slips = s.contract.Slips(s.seen)
	}
	return s.slips
}
