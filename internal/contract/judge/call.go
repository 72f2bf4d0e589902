package judge

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// judgeCall gives a call its findings and its bucket.
func (j *Judge) judgeCall(call *followed, reply *conversation.Reply) error {
	c := call.judged
	c.ending = reply.Ending
	call.subject.Name = c.Tool
	call.subject.Self = &call.Earlier
	call.subject.Approval = c.Approval
	call.subject.Tool = j.contract.Tool(c.Tool)
	call.subject.Arguments = cmp.Or(c.Arguments, &noArguments)
	if err := j.findFaults(c, &call.subject, reply); err != nil {
		return err
	}
	c.settle()
	call.Invalid = !c.MayRun()
	if c.MayRun() {
		call.subject.Turn.Admit(&call.Earlier)
	}
	return nil
}

// findFaults goes through the layers until one finds something.
func (j *Judge) findFaults(c *Call, subject *contract.Subject, reply *conversation.Reply) error {
	if c.Fault != nil {
		c.Findings = unreadable(c.Fault.Code, c.Fault.Message)
		return nil
	}
	offer := j.offerOf(&c.Call, reply)
	c.Undescribed = offer.undescribed
	if !offer.known {
		name := conversation.Qualified(c.Namespace, c.Tool)
		message := "there is no tool " + value.NewString(name).Brief() + suggest.HintOrList(name, j.namesOnOffer(reply))
		c.Findings = []contract.Finding{{Clause: "tool:unknown", Message: message, Layer: contract.OfferLayer}}
		return nil
	}
	err := j.checkSchemas(c, offer, subject)
	if err == nil && len(c.Findings) == 0 {
		c.Findings = subject.Check()
	}
	return err
}

// checkSchemas holds a call or an answer to the suite's schema and the request's.
func (j *Judge) checkSchemas(c *Call, offer offer, subject *contract.Subject) error {
	schemas, err := offer.schemas(j.contract.Formats)
	if err != nil {
		return err
	}
	for _, stated := range schemas {
		if stated.Schema == nil {
			continue
		}
		check := stated.Check
		if j.isRecalling {
			check = stated.CheckAlone
		}
		structure := check(c.Arguments)
		c.Abstained = c.Abstained || structure.Abstained
		subject.Schema = cmp.Or(subject.Schema, stated.Schema)
		switch {
		case structure.Limit != "":
			c.Findings = unreadable("limit", structure.Limit)
			return nil
		case structure.Disagreement:
			c.Findings = disagreement()
			return nil
		}
		c.Findings = withSchemaFindings(c.Findings, contract.SchemaFindings(structure, stated.spot))
	}
	return nil
}

// withSchemaFindings adds what one schema found, but for what the other has found already.
func withSchemaFindings(earlier, found []contract.Finding) []contract.Finding {
	all := earlier
	for _, finding := range found {
		isSame := func(f contract.Finding) bool { return f.Clause == finding.Clause && f.Path == finding.Path }
		if !slices.ContainsFunc(earlier, isSame) {
			finding.Layer = contract.SchemaLayer
			all = append(all, finding)
		}
	}
	return all
}

func unreadable(code, message string) []contract.Finding {
	return []contract.Finding{{Clause: "parse:" + code, Message: message, Layer: contract.ParseLayer}}
}

func disagreement() []contract.Finding {
	return []contract.Finding{{
		Clause:  "validator:disagreement",
		Message: "the two schema checkers disagree, which is a bug in callpact; report it with this schema and call",
		Layer:   contract.OracleLayer,
	}}
}
