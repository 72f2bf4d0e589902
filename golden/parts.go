package golden

import (
	"fmt"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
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
	unpinnedPart     = "unpinned"
	// answerPart says that the suite has `answer`, and so pins the values.
	answerPart = "answer"
)

// everyTool owns the suite-wide rules in a basis.
const everyTool = ""

// formatsPart says whether `format` is asserted.
var formatsPart = goldenfile.Part{Kind: schemaPart, Name: "formats"}

// partsOf returns the fingerprint of each part of a suite that verdicts depend on.
func partsOf(s *suite.Suite) *goldenfile.Parts {
	parts := goldenfile.Parts{formatsPart: strconv.FormatBool(s.Formats)}
	for _, catalog := range s.Catalogs {
		parts[goldenfile.Part{Kind: catalogPart, Name: catalog.Name}] = catalog.Fingerprint()
	}
	for _, entity := range s.Entities {
		parts[goldenfile.Part{Kind: entityPart, Name: entity.Name}] = entity.Meaning.Fingerprint()
	}
	for _, let := range s.Lets {
		parts[goldenfile.Part{Kind: letPart, Name: let.Name}] = let.Meaning.Fingerprint()
	}
	addRuleParts(parts, rulePart, everyTool, s.Rules)
	for _, tool := range s.Tools {
		if s.Agent == nil {
			parts[goldenfile.Part{Kind: schemaPart, Tool: tool.Name}] = tool.Parameters.Fingerprint()
		}
		addRuleParts(parts, rulePart, tool.Name, tool.Rules)
		if tool.Unpinned != nil {
			parts[goldenfile.Part{Kind: unpinnedPart, Tool: tool.Name}] = value.Hash(fmt.Sprint(tool.Unpinned))
		}
		if tool.Result != nil {
			addResultParts(parts, tool.Name, tool.Result)
		}
	}
	if s.Answer != nil {
		addAnswerParts(parts, s.Answer)
	}
	for i := range s.Cases {
		if c := &s.Cases[i]; c.Defined != nil {
			addOwnParts(parts, c)
		}
	}
	addScriptParts(parts, s)
	addFailedWhenParts(parts, s)
	return &parts
}

func addRuleParts(parts goldenfile.Parts, kind, tool string, rules []*contract.Rule) {
	order := goldenfile.Part{Kind: orderPart, Tool: tool}
	for _, rule := range rules {
		// Unnamed rules may share a clause.
		parts[goldenfile.Part{Kind: kind, Tool: tool, Name: rule.Name}] += rule.Meaning.Fingerprint()
		parts[order] = value.Hash(parts[order] + rule.Name)
	}
}

func addResultParts(parts goldenfile.Parts, tool string, result *contract.ResultContract) {
	addRuleParts(parts, resultRulePart, tool, result.Rules)
	if result.Document != nil {
		parts[goldenfile.Part{Kind: resultSchemaPart, Tool: tool}] = result.Document.Fingerprint()
	}
	if result.Version != nil {
		parts[goldenfile.Part{Kind: versionPart, Tool: tool}] = result.Version.Fingerprint()
	}
	for _, policy := range result.FailuresMeaning.Members() {
		parts[goldenfile.Part{Kind: policyPart, Tool: tool, Name: policy.Key}] = policy.Fingerprint()
	}
}

func addAnswerParts(parts goldenfile.Parts, answer *contract.Tool) {
	parts[goldenfile.Part{Kind: answerPart}] = "pinned"
	addRuleParts(parts, rulePart, answer.Name, answer.Rules)
	if answer.Parameters != nil {
		parts[goldenfile.Part{Kind: schemaPart, Tool: answer.Name}] = answer.Parameters.Fingerprint()
	}
}

// addOwnParts adds the tools that a case defines.
func addOwnParts(parts goldenfile.Parts, c *suite.Case) {
	for part, fingerprint := range *partsOf(&suite.Suite{Contract: contract.Contract{Tools: c.Defined}}) {
		if part.Tool != everyTool {
			parts[ownPart(c, part)] = fingerprint
		}
	}
}

// ownPart names a part of a tool that a case defines.
func ownPart(c *suite.Case, part goldenfile.Part) goldenfile.Part {
	part.Tool += " in " + c.ID
	return part
}
