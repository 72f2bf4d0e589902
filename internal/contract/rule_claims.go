package contract

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/value"
)

var claimsKind = kind{
	name:  "claims",
	shape: `{"type": "string", "pattern": "^/.+/$"}`,
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"claims: /pattern/"},
		Holds: "Prose of the model that matches the pattern follows a successful call to the tool.",
		Details: "So the agent does not announce what it did not do. For a suite-wide rule, any of its `tools` will do. " +
			"The finding is on the reply, and stops no call.",
	},
	on:     onCalls,
	judged: inProse,
	reads:  []Input{HistoryInput},
	read:   ruleReader.readClaims,
	check:  (*evaluation).claims,
	probe:  probeClaims,
}

func (r ruleReader) readClaims(body *value.Value) {
	r.readPattern(body, "a /pattern/ for the words that announce a call")
	r.Contract.HasRulesOnProse = true
	if r.rule.pattern != nil {
		r.rule.claim = dfa.New(r.rule.pattern.String())
	}
	for _, key := range []string{"when", "unless"} {
		if guard := r.entry.Get(key); guard != nil {
			r.Fail(guard, "`claims` reads prose, which has no fields for `%s`; remove it", key)
		}
	}
	if r.rule.pattern != nil && r.rule.pattern.MatchString("") {
		r.Fail(body, "this pattern matches any reply; give the words that announce a call")
	}
	if r.rule.Name == "" && r.owner != nil {
		r.rule.Name = "claims:" + r.owner.Name
	}
}

// CheckProse returns a finding for each rule that a reply's words break.
func (c *Subject) CheckProse(text string) []Finding {
	e := evaluation{Subject: c, root: value.NewString(text), now: inProse}
	e.run(c.Contract.Rules)
	for _, c.Tool = range c.Contract.Tools {
		e.run(c.Tool.Rules)
	}
	for i := range e.findings {
		e.findings[i].Subject = AboutReply
		e.findings[i].Claim = true
	}
	return e.findings
}

// IsClaimedIn reports whether a text has words that the rule takes for a claim.
func (r *Rule) IsClaimedIn(text string) bool {
	return r.kind.judged == inProse && r.claim.MatchString(text)
}

func (e *evaluation) claims() {
	e.noteApplied(nil)
	if !e.rule.IsClaimedIn(e.root.Text) {
		return
	}
	done := ofSuccesses(e.Past, indexKey{owner: e.rule}, func(call *Earlier, done map[string]bool) {
		done[""] = done[""] || e.governs(call)
	})
	if done[""] {
		return
	}
	claim := e.rule.pattern.FindString(e.root.Text)
	tools := e.name()
	if e.rule.Wide {
		tools = cmp.Or(strings.Join(e.rule.Tools, " or "), "any tool")
	}
	e.broken("", "the reply says %s, and no call to %s has succeeded; make that call first, or say that it is not done",
		value.NewString(claim).Brief(), tools)
}

func probeClaims(rule *Rule) Probing {
	return Probing{Circumstances: []Circumstance{{Act: Repeated}, {Act: SaidBeside, Matches: rule.pattern}}}
}
