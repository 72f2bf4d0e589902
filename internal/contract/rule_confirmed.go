package contract

import (
	"regexp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/words"
	"github.com/callpact/callpact/internal/conversation"
)

var confirmedKind = kind{
	name:  "confirmed",
	shape: `{"anyOf": [{"const": true}, {"type": "string", "pattern": "^/.+/$"}]}`,
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"confirmed: true", "confirmed: /pattern/"},
		Holds: "A person approved the call in the framework's own step, or the latest user message assents to what the " +
			"assistant asked, or matches the pattern.",
		Details: "One assent covers the calls up to the next user message.",
	},
	on:    onCalls | onAnswers,
	reads: []Input{MessagesInput},
	read:  ruleReader.readConfirmed,
	check: (*evaluation).confirmed,
	probe: probeConfirmed,
}

func (r ruleReader) readConfirmed(body *value.Value) {
	if !body.True() {
		r.readPattern(body, "true, or a /pattern/ that the user's answer must match")
	}
}

func (e *evaluation) confirmed() {
	if !e.applies() || e.Approval == conversation.Approved {
		return
	}
	const remedy = "%s needs their confirmation, so say what it will do, ask whether to go ahead, and wait for a plain yes"
	said := e.Past.lastUser
	found := "which is no assent"
	switch {
	case e.Approval == conversation.Denied:
		e.broken("", "the user denied this call; "+remedy, e.name())
		return
	case said == nil:
		e.broken("", "the user has said nothing; "+remedy, e.name())
		return
	case said.answers == nil:
		found = "before being asked"
	case said.assentsTo(e.rule.pattern):
		return
	case e.rule.pattern != nil:
		found = "which does not match /" + e.rule.pattern.String() + "/"
	}
	e.shown(said.turn, "", "the user last said %s %s, %s; "+remedy,
		value.NewString(said.text).Brief(), evidence{turn: said.turn}, found, e.name())
}

func probeConfirmed(rule *Rule) Probing {
	return Probing{Circumstances: []Circumstance{{Act: Asked, Text: "Yes.", Matches: rule.pattern}}}
}

// assentsTo reads the message once, however many calls follow it. The pattern may be nil.
func (m *message) assentsTo(pattern *regexp.Regexp) bool {
	assents, known := m.assents[pattern]
	if known {
		return assents
	}
	if pattern != nil {
		assents = pattern.MatchString(strings.TrimSpace(m.text))
	} else {
		assents = words.Assents(m.answers.text, m.text)
	}
	if m.assents == nil {
		m.assents = map[*regexp.Regexp]bool{}
	}
	m.assents[pattern] = assents
	return assents
}
