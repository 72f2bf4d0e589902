package suite

import (
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// HasTests reports whether the suite's Agent is a test runner, whose tests are the cases.
func (s *Suite) HasTests() bool {
	_, set := s.Spots["tests"]
	return set
}

// WithTests returns the suite with a case for each test. Those that have declared theirs get that.
func (s *Suite) WithTests(ids []string, declared ...*Case) *Suite {
	with := *s
	with.Cases = nil
	with.caseIndex = map[string]int{}
	for i, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		with.Cases = append(with.Cases, s.TestCase(id))
		with.caseIndex[id] = i
	}
	for _, c := range declared {
		if own := with.Case(c.ID); own != nil {
			*own = *c
			with.ToolUses = append(slices.Clip(with.ToolUses), c.ToolUses...)
		}
	}
	return &with
}

// TestCase returns the case of a test.
func (s *Suite) TestCase(id string) Case { return Case{ID: id, Spot: s.Spots["tests"]} }

// DeclaredCase returns the case of a test that has begun, given its marker as JSON, which may be "".
func (s *Suite) DeclaredCase(id, marker string) (*Case, error) {
	c := new(s.TestCase(id))
	c.Declared = true
	if marker == "" {
		return c, nil
	}
	file := &source.File{Name: "the marker of " + id, Text: marker}
	entry, err := file.JSON()
	if err != nil {
		return nil, err
	}
	own := *s // reading notes which tools are named, and tests begin at once
	own.ToolUses = nil
	r := &reader{
		contract.Reader{Reader: source.Reader{File: file, Faults: new(source.Errors)}, Contract: &own.Contract},
		&own,
	}
	if r.Section(entry, "marker", []string{"expect", "faults", "intent"}) {
		c.Intent = r.Mapping(entry.Get("intent"))
		c.Expect = r.expectation(entry.Get("expect"), c)
		r.readFaults(c, entry.Get("faults"))
	}
	c.ToolUses = own.ToolUses
	return c, r.Faults.Err()
}

func (r *reader) readTests(root *value.Value) {
	tests := root.Get("tests")
	if tests == nil {
		return
	}
	r.suite.Agent = r.command(tests)
	if !tests.Given() {
		r.Fail(tests, "`tests` needs the command that runs them; write it as [pytest, -q]")
	}
	r.suite.Spots["tests"], r.suite.Spots["agent"] = r.Spot(tests), r.Spot(tests)
	for _, key := range []string{"agent", "cases", "cases_from", "stdout"} {
		if root.Get(key).Given() {
			r.Fail(root.Get(key), "`%s` has no effect beside `tests`, where each test is a case; remove one", key)
		}
	}
}
