// Package lint finds faults in the design of tools, and says which change to a schema would have
// prevented the failures that were recorded.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/provider"
)

// Finding is one way in which a tool breaks a rule.
type Finding struct {
	Rule, Suite, Tool string
	// Path is the dotted field, or "" for the tool as a whole.
	Path                string
	Message, Suggestion string
	Place               source.Place
	// Reason is what `lint_ignore` gives, if the finding is ignored.
	Reason string
}

// Report is all that has been found so far.
type Report struct {
	Tools             int
	Findings, Ignored []Finding
	Evidence          []Evidence
}

// Linter gathers one report from any number of suites and tool lists.
type Linter struct {
	// Providers are those whose limits are checked too.
	Providers []*provider.Provider
	// Mode, if set, replaces the mode in which the tools are taken to be offered.
	Mode string
	Report
}

type rule struct {
	id    string
	check func(*subject)
}

// allRules are in the order in which findings at one place are shown.
func allRules() []rule {
	return []rule{
		{"verb-name", checkVerbName},
		{"negative-guidance", checkNegativeGuidance},
		{"constrained-fields", checkConstrainedFields},
		{"units", checkUnits},
		{"flat-arguments", checkFlatArguments},
		{"small-results", checkSmallResults},
		{"teachable-errors", checkTeachableErrors},
		{"idempotent-writes", checkIdempotentWrites},
		{"argument-description", checkArgumentDescriptions},
		{"argument-type", checkArgumentTypes},
		{"unknown-keyword", checkUnknownKeywords},
		{"deprecated-keyword", checkDeprecatedKeywords},
		{"nonstandard-schema", checkNonstandardSchema},
		{"provider-name", checkProviderNames},
		{"provider-keyword", checkProviderKeywords},
		{"provider-strict", checkProviderStrict},
	}
}

// RuleIDs returns the id of every rule.
func RuleIDs() []string {
	var ids []string
	for _, r := range allRules() {
		ids = append(ids, r.id)
	}
	return ids
}

// ToolList lints a bare OpenAI, Anthropic, Gemini or MCP list. A fault in one tool is returned,
// and does not spare the others.
func (l *Linter) ToolList(file *source.File) error {
	s, err := suite.LoadToolList(file)
	l.lint(s, declaredTools(s))
	return err
}

// Suite lints a suite, with its recordings if it is in a workspace. It starts no program.
// After an error the report still holds what could be found.
func (l *Linter) Suite(s *suite.Suite) error {
	recorded, err := readRecordings(s)
	tools := declaredTools(s)
	if s.Agent != nil {
		tools = agentTools(s, tools, recorded.offered.Tools())
		err = errors.Join(err, recorded.offered.Check(s))
		if len(tools) == 0 && err == nil {
			err = s.Spots["agent"].Errorf(
				"an agent's tools are known from its recordings, and none offers any; make some with: callpact record --model MODEL %s",
				s.Name,
			)
		}
	}
	for _, t := range tools {
		t.results = append(t.results, recorded.results[t.Name]...)
	}
	l.lint(s, tools)
	l.Evidence = append(l.Evidence, recorded.evidence.list()...)
	return errors.Join(checkIgnores(s), err)
}

func (l *Linter) lint(s *suite.Suite, tools []*subject) {
	l.Tools += len(tools)
	tools = slices.DeleteFunc(tools, (*subject).isBuiltIn)
	l.offer(tools)
	for _, t := range tools {
		for _, r := range allRules() {
			t.rule = r.id
			r.check(t)
		}
		slices.SortStableFunc(t.findings, func(a, b Finding) int {
			return cmp.Or(
				strings.Compare(a.Place.File, b.Place.File),
				a.Place.Line-b.Place.Line,
				a.Place.Col-b.Place.Col,
			)
		})
		for _, f := range t.findings {
			f.Reason = ignoreReason(s, t.Tool, f.Rule)
			if f.Reason != "" {
				l.Ignored = append(l.Ignored, f)
			} else {
				l.Findings = append(l.Findings, f)
			}
		}
	}
}

// report adds a finding under the rule that is being checked.
func (t *subject) report(at source.Spot, path, suggestion, format string, args ...any) {
	t.findings = append(t.findings, Finding{
		Rule: t.rule, Suite: t.suite.Name, Tool: t.Name, Path: path,
		Message: fmt.Sprintf(format, args...), Suggestion: suggestion, Place: at.Place(),
	})
}

// reportField is report for an argument, whose name starts the message.
func (t *subject) reportField(f *field, suggestion, format string, args ...any) {
	t.report(t.spot(f.declaration), f.path, suggestion, "%s %s", t.label(f.path), fmt.Sprintf(format, args...))
}
