package contract

import (
	"regexp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/words"
)

var confirmedKind = kind{
	name:  "confirmed",
	shape: `{"anyOf": [{"const": true}, {"type": "string", "pattern": "^/.+/$"}]}`,
	manual: ManualEntry{
		Topic:   sequenceTopic,
		Forms:   []string{"confirmed: true", "confirmed: /pattern/"},
		Holds:   "The latest user message answers the assistant's prose, and assents or matches the pattern.",
		Details: "One assent covers the calls up to the next user message.",
	},
	on:    onCalls | onAnswers,
	reads: []Input{MessagesInput},
	read:  ruleReader.readConfirmed,
	check: (*evaluation).confirmed,
	probe: probeConfirmed,
}

func (r ruleReader) readConfirmed(body *value.Value) {
	text := body.Str()
	if body.True() {
		return
	}
	if len(text) < 3 || text[0] != '/' || text[len(text)-1] != '/' {
		r.WrongType(body, "true, or a /pattern/ that the user's answer must match")
		return
	}
	var err error
	r.rule.pattern, err = regexp.Compile(text[1 : len(text)-1])
	if err != nil {
		r.Fail(body, "%v; write the pattern in RE2 syntax", err)
	}
}

func (e *evaluation) confirmed() {
	if !e.applies() {
		return
	}
	const remedy = "%s needs their confirmation, so say what it will do and wait for the answer"
	said := e.Past.lastUser
	found := "which is no assent"
	switch {
	case said == nil:
		e.broken("", "the user has said nothing; "+remedy, e.name())
		return
	case !said.answers:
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
		assents = words.Assents(m.text)
	}
	if m.assents == nil {
		m.assents = map[*regexp.Regexp]bool{}
	}
	m.assents[pattern] = assents
	return assents
}
