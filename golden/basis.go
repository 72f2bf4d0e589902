package golden

import (
	"strconv"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// The kinds of part in a basis.
const (
	schemaPart       = "schema"
	rulePart         = "rule"
	catalogPart      = "catalog"
	resultSchemaPart = "result-schema"
	resultRulePart   = "result-rule"
	policyPart       = "failure"
	orderPart        = "order"
	entityPart       = "entity"
	letPart          = "let"
	versionPart      = "version"
)

// everyTool owns the suite-wide rules in a basis.
var everyTool = &contract.Tool{}

// causes holds a run's basis and today's parts. A replay without changes never needs either.
type causes struct {
	suite *suite.Suite
	basis func() goldenfile.Basis
	today func() *goldenfile.Parts
}

func newCauses(s *suite.Suite, from goldens, basisName string) *causes {
	read := func() goldenfile.Basis {
		if file, _ := from.read(basisName); file != nil { // one that cannot be read names no causes
			return goldenfile.ParseBasis(file)
		}
		return nil
	}
	return &causes{s, sync.OnceValue(read), sync.OnceValue(func() *goldenfile.Parts { return partsOf(s) })}
}

func partsOf(s *suite.Suite) *goldenfile.Parts {
	parts := goldenfile.Parts{{Kind: schemaPart, Name: "formats"}: strconv.FormatBool(s.Formats)}
	addRules := func(kind string, tool *contract.Tool, rules []*contract.Rule) {
		for _, rule := range rules {
			// Unnamed rules may share a clause.
			parts[goldenfile.Part{Kind: kind, Tool: tool.Name, Name: rule.Name}] += rule.Meaning.Fingerprint()
			order := goldenfile.Part{Kind: orderPart, Tool: tool.Name}
			parts[order] = value.Hash(parts[order] + rule.Name)
		}
	}
	for _, catalog := range s.Catalogs {
		parts[goldenfile.Part{Kind: catalogPart, Name: catalog.Name}] = catalog.Fingerprint()
	}
	for _, entity := range s.Entities {
		parts[goldenfile.Part{Kind: entityPart, Name: entity.Name}] = entity.Meaning.Fingerprint()
	}
	for _, let := range s.Lets {
		parts[goldenfile.Part{Kind: letPart, Name: let.Name}] = let.Meaning.Fingerprint()
	}
	addRules(rulePart, everyTool, s.Rules)
	for _, tool := range s.Tools {
		if s.Agent == nil {
			parts[goldenfile.Part{Kind: schemaPart, Tool: tool.Name}] = tool.Parameters.Fingerprint()
		}
		addRules(rulePart, tool, tool.Rules)
		contract := tool.Result
		if contract == nil {
			continue
		}
		addRules(resultRulePart, tool, contract.Rules)
		for kind, stated := range map[string]*value.Value{resultSchemaPart: contract.Document, versionPart: contract.Version} {
			if stated != nil {
				parts[goldenfile.Part{Kind: kind, Tool: tool.Name}] = stated.Fingerprint()
			}
		}
		for _, policy := range contract.FailuresMeaning.Members() {
			parts[goldenfile.Part{Kind: policyPart, Tool: tool.Name, Name: policy.Key}] = policy.Fingerprint()
		}
	}
	if s.Answer != nil {
		parts[goldenfile.Part{Kind: answerPart}] = "pinned"
		if addRules(rulePart, s.Answer, s.Answer.Rules); s.Answer.Parameters != nil {
			parts[goldenfile.Part{Kind: schemaPart, Tool: s.Answer.Name}] = s.Answer.Parameters.Fingerprint()
		}
	}
	for i := range s.Cases {
		if c := &s.Cases[i]; c.Defined != nil {
			for part, fingerprint := range *partsOf(&suite.Suite{Contract: contract.Contract{Tools: c.Defined}}) {
				if part.Tool != "" {
					parts[ownPart(c, part)] = fingerprint
				}
			}
		}
	}
	addScriptParts(parts, s)
	addFailedWhenParts(parts, s)
	return &parts
}

// ownPart names a part of a tool that a case defines.
func ownPart(c *suite.Case, part goldenfile.Part) goldenfile.Part {
	part.Tool += " in " + c.ID
	return part
}

func (c *causes) basisOf(played *playback.Played, of *suite.Case) goldenfile.CaseBasis {
	var raw, answers, results strings.Builder
	raw.WriteString(played.Transcript.Log)
	answers.WriteString(played.Transcript.Log)
	if shadow := played.Transcript.Shadow; shadow != nil { // the history decides its verdicts too
		raw.WriteString(shadow.Recording)
		answers.WriteString(shadow.Recording)
	}
	unread := played.Verdict.Answers
	for _, turn := range played.Transcript.Turns {
		raw.WriteString(turn.Body + turn.Context.Hash + strconv.FormatInt(turn.Elapsed.Milliseconds(), 10))
		if turn.History {
			answers.WriteString(turn.Body)
			continue
		}
		answer := unread[0]
		unread = unread[1:]
		answers.WriteString(string(turn.Context.Style) + answer.Error)
		if turn.Context.Suite == nil { // the schemas are then part of the recording
			answers.WriteString(turn.Context.Request.Get("tools").Canonical())
		}
		for i, call := range answer.Calls {
			answers.WriteString(call.Tool + call.Raw + "\n")
			// As stored, so that reading a result in a better way is not taken for a new recording.
			attempts := value.Value{Kind: value.Array, Kids: turn.Attempts(i)}
			results.WriteString(conversation.ResultOf(attempts.At(len(attempts.Kids) - 1)).Value().Without("elapsed_ms").Canonical())
		}
	}
	basis := goldenfile.CaseBasis{Bytes: short(raw.String()), Answers: short(answers.String()), Results: short(results.String()), Parts: c.today()}
	if of.Expect != nil {
		basis.Expectation = short(of.Expect.Meaning.Canonical())
	}
	if of.Intent != nil {
		basis.Intent = short(of.Intent.Canonical())
	}
	return basis
}

// short is a fingerprint that only has to tell two versions of one case apart.
func short(text string) string { return value.Hash(text)[:8] }
