package report

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/page"
	"github.com/callpact/callpact/internal/shadow"
)

// telling says how a run's conversations came about, which decides what the page says beside their calls.
type telling struct {
	// isDirect says that callpact held them itself: it ran the calls, and the suite has all that the model was told.
	isDirect bool
	// history names whoever made the calls that are not judged.
	history string
}

func tellingOf(run *outcome.Run) telling {
	followed := shadow.Followed(run.Model)
	return telling{isDirect: followed == "" && !run.Imported && run.Suite.Agent == nil, history: followed}
}

// dialogue returns a conversation's turns. Unless the suite has it, all that the model was shown stands between them.
func (p *pagePools) dialogue(v *judge.Verdict, how telling) *value.Value {
	turns := value.NewArray()
	var shown []conversation.Event
	if !how.isDirect && v.Conversation != nil {
		shown = unjudged(v.Conversation.Events)
	}
	showUpTo := func(turn int) {
		for ; len(shown) > 0 && shown[0].Turn <= turn; shown = shown[1:] {
			turns.Kids = append(turns.Kids, *p.turns.add(shownEvent(shown[0])))
		}
	}
	for i, answer := range v.Answers {
		showUpTo(i + 1)
		turns.Kids = append(turns.Kids, *p.turn(answer, how, i == len(v.Answers)-1))
	}
	showUpTo(len(v.Answers) + 1)
	return turns
}

// unjudged returns what the system and the user said, and the replies that are mere history with their results.
func unjudged(events []conversation.Event) (kept []conversation.Event) {
	isHistory := []bool{false} // by the number of a call
	for _, e := range events {
		for range e.Calls {
			isHistory = append(isHistory, e.History)
		}
		isJudged := e.Kind == conversation.Assistant && !e.History ||
			e.Kind == conversation.ToolResult && (e.Call >= len(isHistory) || !isHistory[e.Call])
		if !isJudged {
			kept = append(kept, e)
		}
	}
	return kept
}

var shownRoles = map[conversation.Kind]string{
	conversation.System:     "system",
	conversation.User:       "user",
	conversation.Assistant:  "earlier reply",
	conversation.ToolResult: "earlier result",
}

func shownEvent(e conversation.Event) *value.Value {
	lines := []string{e.Text}
	if e.Result != nil && e.Text == "" {
		lines = []string{e.Result.Value().Without("elapsed_ms").JSON()}
	}
	for _, call := range e.Calls {
		lines = append(lines, call.Tool+" "+cmp.Or(call.Raw, call.Arguments.JSON()))
	}
	return value.NewObject("role", shownRoles[e.Kind], "text", shownBlock(strings.TrimSpace(strings.Join(lines, "\n"))))
}

func (p *pagePools) turn(a judge.Answer, how telling, isLast bool) *value.Value {
	var structured, trial *value.Value
	if a.Structured != nil {
		structured, a.Text = shownCall(*a.Structured), ""
	}
	if t := a.Trial; t != nil {
		trial = shownLine("Here the result of " + t.Tool + " was replaced (" + t.Fault + "), and the model " + t.Reaction + ".")
	}
	calls := value.Map(a.Calls, func(c judge.Call) *value.Value {
		isRefused := how.isDirect && !c.MayRun() && c.Result == nil
		shown := shownCall(c).With("refused", value.UnlessZero(isRefused))
		if isRefused && !isLast {
			return shown.With("refusal", shownBlock(c.Refusal()))
		}
		return shown
	})
	return p.turns.add(value.NewObject(
		"user_turn", value.UnlessZero(a.UserTurn),
		"answer", structured,
		"trial", trial,
		"text", shownBlock(a.Text),
		"error", shownBlock(a.Error),
		"ending", shownLine(EndingLine(a.Ending)),
		"calls", unlessEmpty(calls),
	))
}

func shownFinding(f contract.Finding) *value.Value {
	return value.NewObject(
		"clause", shownLine(f.Clause),
		"message", shownLine(f.Message),
		"place", shownLine(line(f.Spot)),
		"turn", value.UnlessZero(f.Turn),
	)
}

func shownCall(c judge.Call) *value.Value {
	arguments := value.NewObject(
		"text", shownBlock(c.Raw),
		"findings", unlessEmpty(value.Map(c.Findings, shownFinding)),
	)
	if c.Arguments != nil {
		arguments = marked(c.Arguments, c.Findings, func(contract.Finding) bool { return true })
	}
	return value.NewObject(
		"tool", shownLine(value.Shorten(c.Tool, 200)),
		"bucket", c.Bucket,
		"arguments", arguments,
		"result", shownResult(c),
	)
}

func shownResult(c judge.Call) *value.Value {
	if c.Result == nil {
		return nil
	}
	d := cmp.Or(c.Decision, &contract.Decision{}) // without a suite, nothing decides on a result
	var payload, reason *value.Value
	if c.Result.Payload != nil || len(d.Findings) > 0 {
		// A result's rule may name an argument, so only the schema can say that the payload lacks a field.
		payload = marked(cmp.Or(c.Result.Payload, value.NewNull()), d.Findings, func(f contract.Finding) bool {
			return strings.HasPrefix(f.Clause, "schema:")
		})
	}
	if c.Decision != nil && d.Disposition != contract.Accept {
		reason = shownFinding(contract.Finding{Clause: d.Clause, Message: d.Reason, Spot: d.Spot})
	}
	var facts []string
	for _, member := range c.Result.Value().Without("payload", "elapsed_ms").Members() {
		facts = append(facts, member.Key+" "+value.Shorten(member.Text, 200))
	}
	return value.NewObject(
		"disposition", value.UnlessZero(d.Disposition),
		"facts", shownLine(strings.Join(facts, " · ")),
		"payload", payload,
		"reason", reason,
	)
}

// marked lays a value out, with each finding on the lines of its field.
func marked(v *value.Value, findings []contract.Finding, mayBeAbsent func(contract.Finding) bool) *value.Value {
	marks := make([]page.Mark, len(findings))
	for i, f := range findings {
		marks[i] = page.Mark{Path: f.Path, Absent: mayBeAbsent(f)}
	}
	text, spans := page.List(v, marks)
	list := value.Map(findings, shownFinding)
	for i, span := range spans {
		list.Kids[i] = *list.Kids[i].With("first", value.UnlessZero(span.First)).With("last", value.UnlessZero(span.Last))
	}
	return value.NewObject("text", text, "findings", unlessEmpty(list))
}
