package learn

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// ownRecord has many exceptions, since taking another's record is a mistake that models often make.
var ownRecord = standard{support: fewConversations, exceptions: 1.0 / 3, sharing: allTools, ofAllChanges: true}

func (o *observer) noteKin(key string, object *value.Value) {
	const kept = 8
	kin := o.kin[key]
	o.kin[key] = append(kin[max(0, len(kin)-kept+1):], object)
}

// noteOwnership notes each field in which the object that a call names agrees with what another tool showed, as a
// line's phone number does with the customer's.
func (o *observer) noteOwnership(id identifier, key string, named *object, note func(fact)) {
	const shortest = 5
	isOther := func(other *value.Value) bool { return other.Get(key).Given() && other.Get(key).Text != id.text }
	if !slices.ContainsFunc(o.kin[key], isOther) {
		return
	}
	note(fact{kind: chosen, field: id.field, key: key})
	for _, member := range named.Kids {
		if member.Key == key || len(member.Str()) < shortest || isState(&member) || !isCELName(member.Key) {
			continue
		}
		differs := func(other *value.Value) bool {
			return other.Get(member.Key).Given() && !value.Equal(other.Get(member.Key), &member)
		}
		for tool, result := range o.latest {
			if result.Get(key) != nil || !value.Equal(result.Get(member.Key), &member) || !isCELName(tool) {
				continue
			}
			if slices.ContainsFunc(o.kin[key], differs) {
				note(fact{kind: toldApart, field: id.field, key: key, about: member.Key, is: tool})
			}
		}
	}
}

// ownership proposes that a change is to the user's own record, where conversations show several.
func (p *proposal) ownership() {
	const fewestToldApart = 3
	for _, f := range p.byKind[toldApart] {
		if p.tools[f.is].writes || !p.identifies(f.key) || p.inAllTools(f) < fewestToldApart || !p.mostlyMatches(f) {
			continue
		}
		e := p.entity(f.key, f.field)
		if slices.Contains(e.shownBy, f.is) || !isCELName(f.field) {
			continue
		}
		// It says nothing of a record that was not seen, or a user who was not looked up.
		const form = "!has(last.%[1]s) || !(args.%[4]s in seen.%[2]s) || seen.%[2]s[args.%[4]s].%[3]s == last.%[1]s.%[3]s"
		for _, t := range p.sortedTools() {
			if t.writes && p.takes(t, f.field) {
				p.add(t.name, Rule{
					Name:     slug("own", e.name),
					Body:     value.NewObject("assert", fmt.Sprintf(form, f.is, e.name, f.about, f.field)),
					standard: ownRecord,
					field:    f.field,
					entity:   e,
				})
			}
		}
	}
}

// inAllTools sums a fact over the tools.
func (p *proposal) inAllTools(f fact) (count int) {
	for tool := range p.tools {
		f.tool = tool
		count += p.count[f]
	}
	return count
}

// mostlyMatches reports whether calls that had several records to choose from nearly always named the user's own.
func (p *proposal) mostlyMatches(f fact) bool {
	return 100*p.inAllTools(f) >= 85*p.inAllTools(fact{kind: chosen, field: f.field, key: f.key})
}
