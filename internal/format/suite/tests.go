package suite

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// HasTests reports whether the suite's Agent is a test runner, whose tests are the cases.
func (s *Suite) HasTests() bool {
	_, set := s.Spots["tests"]
	return set
}

// WithTests returns the suite with a case for each test.
func (s *Suite) WithTests(ids []string) *Suite {
	with := *s
	with.Cases = nil
	with.caseIndex = map[string]int{}
	for i, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		with.Cases = append(with.Cases, s.TestCase(id))
		with.caseIndex[id] = i
	}
	return &with
}

// TestCase returns the case of a test.
func (s *Suite) TestCase(id string) Case { return Case{ID: id, Spot: s.Spots["tests"]} }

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
