package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
)

// announcing is how an agent says that a thing is done. The word that follows it is learnt.
const announcing = `(?i)\b(?:has|have) (?:now )?been (?:successfully )?`

var announcement = dfa.New(announcing + `([a-z]{2,20}ed|sent|paid|made)\b`)

// hear notes what a reply announces right after a tool has succeeded.
func (o *observer) hear(e *conversation.Event) {
	if e.Kind == conversation.User {
		o.lastDone = ""
	}
	if e.Kind != conversation.Assistant || o.lastDone == "" {
		return
	}
	for _, match := range announcement.FindAllStringSubmatch(e.Text) {
		o.facts[fact{kind: announced, tool: o.lastDone, is: strings.ToLower(match[1])}] = true
	}
}

// claims proposes that a word which announces a tool's change follows one. Prose may tell of the past too, so such a
// rule only warns.
func (p *proposal) claims() {
	byWord := map[string][]string{}
	support := map[string]int{}
	for _, f := range p.byKind[announced] {
		if p.tools[f.tool].writes {
			byWord[f.is] = append(byWord[f.is], f.tool)
			support[f.is] = max(support[f.is], p.count[f])
		}
	}
	const mostTools = 2
	for _, word := range slices.Sorted(maps.Keys(byWord)) {
		isItsVerb := func(tool string) bool {
			return slices.ContainsFunc(naming.Words(tool), func(verb string) bool {
				return strings.HasPrefix(word, verb)
			})
		}
		isUsual := func(tool string) bool { return isItsVerb(tool) || 2*support[word] > p.support(tool) }
		if support[word] < fewConversations || len(byWord[word]) > mostTools ||
			!slices.ContainsFunc(byWord[word], isUsual) {
			continue
		}
		for _, tool := range byWord[word] {
			body := value.NewObject("claims", "/"+announcing+word+`\b/`)
			needs := standard{support: fewConversations, exceptions: 0.05, sharing: allTools, allOrNothing: true}
			p.add(tool, Rule{Name: slug("really", word), Body: body, standard: needs, Warns: true})
		}
	}
}

// announcingReplies returns the indexes of the few answers that may hold a claim.
func announcingReplies(v *judge.Verdict) (turns []int) {
	for turn := range v.Answers {
		if announcement.MatchString(v.Answers[turn].Text) {
			turns = append(turns, turn)
		}
	}
	return turns
}

// takeClaims is take for a rule on prose, given those answers. Its evidence is kept under its first tool.
func (r *Rule) takeClaims(v *judge.Verdict, announced []int, conceal func(string) string) {
	tool, claimed := r.Tools[0], false
	var breaches []Exception
	for _, turn := range announced {
		answer := &v.Answers[turn]
		if !r.parsed.IsClaimedIn(answer.Text) {
			continue
		}
		claimed = true
		r.trial.byTool[tool].calls++
		if said := answer.Structured; said != nil && slices.ContainsFunc(said.Findings, r.gave) {
			finding := said.Findings[slices.IndexFunc(said.Findings, r.gave)]
			breaches = append(breaches, exception(v.Conversation, turn+1, said, finding.Message))
		}
	}
	r.trial.byTool[tool].addBreaches(breaches, conceal)
	if claimed {
		r.trial.conversations[tool]++
	}
}
