package golden

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// answerPart says that the suite has `answer`, and so pins the values.
const answerPart = "answer"

// answerChanges lists how a case's structured answers differ from the pinned ones.
func answerChanges(before, after *goldenfile.Entry, verdict *judge.Verdict, why *explainer) (changes []outcome.Change) {
	judged := verdict.Structured()
	if len(judged) != len(after.Answers) {
		judged = slices.DeleteFunc(judged, func(answer judge.Call) bool { return answer.Bucket == judge.Valid })
	}
	for _, pair := range align(before.Answers, after.Answers) {
		old, now, change := &goldenfile.Call{}, &goldenfile.Call{}, outcome.Change{Axis: outcome.BucketAxis}
		if pair.old >= 0 {
			old = &before.Answers[pair.old]
		}
		if pair.now >= 0 {
			now, change.Findings = &after.Answers[pair.now], judged[pair.now].Findings
		}
		if old.SameVerdict(now) {
			continue
		}
		change.Kind, change.Before, change.After, change.Causes = kindOf(old.Bucket, now.Bucket, judge.Valid), verdictSide(old), verdictSide(now), why.ofAnswer(old, now)
		switch failed, fails := judge.Fails(before.Bucket()), judge.Fails(after.Bucket()); {
		case change.Kind == outcome.New && now.Bucket != judge.Valid && !failed:
			change.Kind = outcome.Regressed
		case change.Kind == outcome.Removed && old.Bucket != judge.Valid && !fails:
			change.Kind = outcome.Fixed
		}
		changes = append(changes, change)
	}
	return changes
}

func (e *explainer) ofAnswer(old, now *goldenfile.Call) []outcome.Cause {
	if e == nil {
		return nil
	}
	declared := cmp.Or(e.suite.Answer, &contract.Tool{Name: contract.AnswerName, Spot: e.suite.Spot})
	e.addRecording(e.rerecorded && (!old.SameCall(now) || now.Arguments == ""))
	if e.addPart(goldenfile.Part{Kind: answerPart}, outcome.RuleCause, "`answer`", declared.Spot); old.Bucket != now.Bucket || !slices.Equal(old.Breaks, now.Breaks) {
		e.addPart(goldenfile.Part{Kind: schemaPart, Tool: declared.Name}, outcome.SchemaCause, "the schema of "+declared.Name, declared.SchemaSpot())
		e.addFormats(old.Breaks, now.Breaks)
	}
	for _, clause := range flipped(old.Breaks, now.Breaks) {
		e.addRule(rulePart, declared, declared.Rules, clause)
	}
	e.addRecording(len(e.found) == 0 && e.rerecorded) // a request's schema is in the recording
	return e.take()
}
