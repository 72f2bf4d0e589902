package golden

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace"
)

// checksNothing are the keys of a suite and of a tool that are no part of a contract, or whose edits make recordings
// stale.
var checksNothing = strings.Fields(`callpact name description system settings mode timeouts server agent tests services
	redact lint_ignore cases cases_from models samples tools fixtures writes result rules`)

// exempting are the keys that loosen a contract by being added.
var exempting = []string{"volatile", "formats", "failed_when", "unpinned"}

// contractEdits lists what was removed from a suite's contract or changed in it since the base, since loosening one
// flips no verdict. It compares the files as they are written, so a suite that no longer loads serves too.
func contractEdits(s *suite.Suite, base goldens) []outcome.Notice {
	file, _ := base.read(workspace.Cases + "/" + s.Name + "/" + suite.FileName)
	if file == nil {
		return nil
	}
	then, _ := file.YAML() // one that cannot be read declared nothing
	now, _ := s.Spot.File.YAML()
	e := edits{file: s.Spot.File}
	e.section("the suite "+s.Name, then, now)
	today := byName(now.Get("tools"), "name")
	for _, tool := range then.Get("tools").Items() {
		name := tool.Get("name").Str()
		e.section(name, &tool, today[name])
		e.section("the result of "+name, tool.Get("result"), today[name].Get("result"))
	}
	for _, c := range casesAt(base, s.Name, then) {
		if kept := s.Case(c.Get("id").Text); kept != nil {
			e.found = append(e.found, expectationEdits(&c, kept)...)
		}
	}
	for _, model := range then.Get("models").Items() {
		name := s.RunOf(&model)
		if model.Get("must_pass").True() && !cmp.Or(s.Listed(name), &suite.Model{}).MustPass {
			e.note("`must_pass` of "+name, model.Get("must_pass"), nil, now.Get("models"))
		}
	}
	return e.found
}

// casesAt returns the cases that a suite had at the base, those of its `cases_from` included.
func casesAt(base goldens, suiteName string, root *value.Value) []value.Value {
	cases := slices.Clone(root.Get("cases").Items())
	for _, entry := range source.OneOrMore(root.Get("cases_from")) {
		named, encoding := suite.CaseList(&entry)
		if file, _ := base.readIn(encoding, path.Join(workspace.Cases, suiteName, named.Str())); file != nil {
			list, _ := file.Data()
			cases = append(cases, list.Items()...)
		}
	}
	return slices.DeleteFunc(cases, func(c value.Value) bool { return !c.Get("id").Given() })
}

func expectationEdits(then *value.Value, now *suite.Case) []outcome.Notice {
	e := edits{file: now.Spot.File}
	expect := cmp.Or(now.Expect, &contract.Expectation{Spot: now.Spot})
	within := &value.Value{Offset: expect.Spot.Offset}
	whole := expect.Meaning
	if expect.Turns != nil {
		whole = whole.Without("turns")
	}
	if then.Get("expect").Given() {
		e.note("the expectation of "+now.ID, then.Get("expect"), whole, within)
	}
	for i, turn := range then.Get("turns").Items() {
		if turn.Get("expect").Given() {
			subject := fmt.Sprintf("the expectation of %s in user turn %d", now.ID, i+1)
			e.note(subject, turn.Get("expect"), expect.Meaning.Get("turns").At(i), within)
		}
	}
	return e.found
}

func byName(list *value.Value, key string) map[string]*value.Value {
	entries := map[string]*value.Value{}
	for i, entry := range list.Items() {
		entries[entry.Get(key).Str()] = &list.Kids[i]
	}
	return entries
}

// edits collects the notices for one file.
type edits struct {
	file  *source.File
	found []outcome.Notice
}

func (e *edits) section(owner string, then, now *value.Value) {
	e.rules(owner, then.Get("rules").Items(), now)
	keys := slices.Concat(then.Keys(), exempting)
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if !slices.Contains(checksNothing, key) {
			e.note("`"+key+"` of "+owner, then.Get(key), now.Get(key), now)
		}
	}
}

// rules pairs rules by name. One without a name is known by all that it says.
func (e *edits) rules(owner string, then []value.Value, section *value.Value) {
	named := byName(section.Get("rules"), "name")
	for _, rule := range then {
		says := rule.Without("name", "message")
		saysTheSame := func(other value.Value) bool { return value.Equal(says, other.Without("name", "message")) }
		if slices.ContainsFunc(section.Get("rules").Items(), saysTheSame) {
			continue
		}
		if name := rule.Get("name").Str(); name != "" && named[name] != nil {
			e.note("the rule "+name+" of "+owner, says, named[name].Without("name", "message"), named[name])
		} else {
			e.note("the rule "+cmp.Or(name, says.JSON())+" of "+owner, says, nil, section)
		}
	}
}

func (e *edits) note(subject string, then, now, within *value.Value) {
	if value.Equal(then, now) || !then.Given() && !now.Given() {
		return
	}
	notice := outcome.Notice{Kind: outcome.ContractEdit, Message: subject + " was removed"}
	spot := source.Spot{File: e.file}
	if within != nil {
		spot.Offset = within.Offset
	}
	if now.Given() {
		notice.Message = subject + " changed"
		notice.Diff = diff.Values(then, now)
		spot.Offset = cmp.Or(now.Offset, spot.Offset)
	}
	notice.Place = spot.Place()
	e.found = append(e.found, notice)
}
