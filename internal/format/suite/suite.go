// Package suite loads suite.yaml: tools, contracts, catalogs and cases.
package suite

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/contract"
)

// Version is the newest suite format that this build reads.
const Version = 1

// The modes in which a model is asked for calls.
const (
	Native      = "native"
	Prompted    = "prompted"
	Constrained = "constrained"
)

// Modes lists the modes.
var Modes = []string{Native, Prompted, Constrained}

// ScriptModel names the run that plays each case's own script.
const ScriptModel = "script"

// InProcess, as `agent`, says that a Go test runs the agent instead of a command.
const InProcess = "in-process"

// Suite is a loaded and checked suite. It is not changed after loading.
type Suite struct {
	Name string
	// Dir is the folder that the suite's files are relative to.
	Dir  string
	Spot source.Spot

	Mode     string
	System   string
	Settings *value.Value
	MaxTurns int
	Samples  int
	Models   []Model

	Server *Server
	// Agent is nil without an agent, and empty for one that runs in process.
	Agent      []string
	Services   []Service
	Network    Network
	PinsStdout bool
	Timeouts   Timeouts
	Volatile   volatile.Set
	// Warnings are about what is valid in its files, and unlikely to be meant.
	Warnings source.Errors
	Redact   []*regexp.Regexp
	// LintIgnore gives the reason for each lint rule that is ignored in the whole suite.
	LintIgnore *value.Value

	contract.Contract
	Cases []Case

	// ToolFiles and CaseFiles are the paths in `tools_from` and `cases_from`.
	ToolFiles, CaseFiles []string
	// CaseEncodings has the encoding of each of CaseFiles.
	CaseEncodings []source.Encoding
	// Files are the paths of all the files that it names, but not of its programs.
	Files []string
	// Misspelt are the schema keywords in the suite's own file that check nothing as they are written, and
	// MisspeltElsewhere those in a list of tools. They do not keep it from loading, so that lint can explain them.
	Misspelt, MisspeltElsewhere source.Errors
	// Spots are the places of the top-level keys.
	Spots map[string]source.Spot

	caseIndex map[string]int
}

// Timeouts bound the programs that a suite starts.
type Timeouts struct{ Start, Call, Agent time.Duration }

// Model is a run that must exist.
type Model struct {
	// Model is PROVIDER/NAME or script. Name is the run's name, which `as` may set apart from it.
	Model, Name string
	Mode        string
	Params      *value.Value
	Cases       []string
	Samples     int
	MustPass    bool
	Spot        source.Spot
}

// OwnName is Name, unless the suite's file has a name of its own, as rooms.yaml does.
func (s *Suite) OwnName() string {
	if file := path.Base(s.Spot.File.Name); file != FileName {
		return strings.TrimSuffix(file, path.Ext(file))
	}
	return s.Name
}

// Case returns the case with that id, or nil.
func (s *Suite) Case(id string) *Case {
	if i, ok := s.caseIndex[id]; ok {
		return &s.Cases[i]
	}
	return nil
}

// CaseIDs returns the cases' ids in the suite's order.
func (s *Suite) CaseIDs() []string {
	ids := make([]string, len(s.Cases))
	for i := range ids {
		ids[i] = s.Cases[i].ID
	}
	return ids
}

// Listed returns the `models` entry for the run of that name, or nil.
func (s *Suite) Listed(name string) *Model {
	if i := slices.IndexFunc(s.Models, func(m Model) bool { return m.Name == name }); i >= 0 {
		return &s.Models[i]
	}
	return nil
}

// Covers reports whether the run of that name is meant to answer the case.
func (s *Suite) Covers(run string, c *Case) bool {
	model := run
	if listed := s.Listed(run); listed != nil {
		model = listed.Model
		if !Matches(listed.Cases, c.ID) {
			return false
		}
	}
	if model == ScriptModel {
		return c.Script != nil
	}
	return c.Script == nil || c.hasPrompt()
}

// Matches reports whether an id fits one of the globs. No globs match everything.
func Matches(globs []string, id string) bool { return glob.Any(globs, id) }

// TurnLimit returns how many replies each of the user's turns may have. An agent ends its own, so where the
// suite sets no limit, it gets one that only stops a loop.
func (s *Suite) TurnLimit() int {
	const agentTurns = 100
	if _, set := s.Spots["max_turns"]; s.Agent != nil && !set {
		return agentTurns
	}
	return s.MaxTurns
}

// Declared returns the suite's contract, or nil for a nil suite.
func (s *Suite) Declared() *contract.Contract {
	if s == nil {
		return nil
	}
	return &s.Contract
}

// SamplesOf returns how many recordings of each case a run is to have. A script never answers otherwise.
func (s *Suite) SamplesOf(run string) int {
	if run == ScriptModel {
		return 1
	}
	return cmp.Or(cmp.Or(s.Listed(run), &Model{}).Samples, s.Samples, 1)
}

// RunOf returns the name of the run that an entry of `models` stands for, or "" for a broken one.
func (s *Suite) RunOf(entry *value.Value) string {
	name, _ := s.runModel(entry.Get("model").Str())
	return cmp.Or(entry.Get("as").Str(), name)
}
