package contract

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

var noRepeatKind = kind{
	name:  "no_repeat",
	shape: `{"const": true}`,
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"no_repeat: true"},
		Holds: "It does not repeat a call of its own turn, or an earlier one with nothing new since: no user message, " +
			"and no result that had not come before.",
		Details: "So a cycle is caught once its results repeat. Polling is no repeat while its result changes, or the " +
			"first time after a result that says it is still running.",
	},
	on:    onCalls,
	reads: []Input{MessagesInput},
	read:  ruleReader.readNoRepeat,
	check: (*evaluation).noRepeat,
	probe: amid(Circumstance{Act: Repeated}, Circumstance{Act: MovedOn, Text: "One more thing."}),
}

func (r ruleReader) readNoRepeat(body *value.Value) {
	if !body.True() {
		r.WrongType(body, "true, or remove the rule")
	}
}

func (e *evaluation) noRepeat() {
	if !e.applies() {
		return
	}
	repeated := e.repeatedCall()
	if repeated == nil {
		return
	}
	remedy := "use its result"
	if repeated.Failed() {
		remedy = "it failed, so change the call or ask the user"
	} else if repeated.Doubtful {
		remedy = "it may have gone through, so check that or ask the user"
	}
	e.shown(
		repeated.Turn,
		"",
		"this repeats an earlier call %s with nothing new since; %s",
		repeated.evidence(),
		remedy,
	)
}

func contentOf(tool string, arguments *value.Value) string {
	return ofTool(tool, arguments.Canonical())
}

// repeatedCall returns the latest call that is the same as this one with nothing new since, or nil.
func (e *evaluation) repeatedCall() *Earlier {
	since := 0
	if e.Past.lastUser != nil {
		since = e.Past.lastUser.calls
	}
	isAlike := func(call *Earlier) bool { return call.Tool == e.name() }
	// Most calls have no namesake nearby, and are spared the indexes.
	const few = 16
	recent := e.Past.earlierCalls()[since:]
	if len(recent) <= few && !slices.ContainsFunc(recent, isAlike) && (e.Turn == nil || len(e.Turn.Calls) < 2) {
		return nil
	}
	note := func(call *Earlier, latest map[string]*Earlier) {
		if e.governs(call) {
			latest[contentOf(call.Tool, call.Arguments)] = call
		}
	}
	content := contentOf(e.name(), e.Arguments)
	if twin := ofTurn(e.Turn, indexKey{owner: e.rule}, note)[content]; twin != nil {
		return twin
	}
	latest := ofCalls(e.Past, indexKey{owner: e.rule}, note)[content]
	if latest == nil || latest.number < since {
		return nil
	}
	news := e.Past.news()
	if news.last > latest.number || news.moving[latest] && !e.writes() {
		return nil
	}
	return latest
}

func (e *evaluation) writes() bool {
	if e.Tool != nil && e.Tool.Writes != nil {
		return *e.Tool.Writes
	}
	return naming.Writes(e.name())
}

// news is what successful results have brought.
type news struct {
	// last is the number of the latest call whose result had not come before for the same call.
	last int
	// moving are the calls whose result shows progress.
	moving map[*Earlier]bool
	// known has each call that has succeeded, and each such call with each of its results.
	known map[conversation.Mark]bool
}

func (m Moment) news() *news {
	only := ofSuccesses(m, indexKey{owner: "news"}, func(call *Earlier, only map[string]*news) {
		if only[""] == nil {
			only[""] = &news{last: -1, moving: map[*Earlier]bool{}, known: map[conversation.Mark]bool{}}
		}
		only[""].take(call)
	})
	return cmp.Or(only[""], &news{last: -1})
}

func (n *news) take(call *Earlier) {
	content := contentOf(call.Tool, call.Arguments)
	asked := conversation.MarkOf(content)
	payload := cmp.Or(call.Result.Payload, value.NewNull())
	answered := conversation.MarkOf(content, payload.TextOrJSON())
	if !n.known[answered] {
		n.last = max(n.last, call.number)
		if n.known[asked] || isUnderWay(call) {
			n.moving[call] = true
		}
	}
	n.known[asked] = true
	n.known[answered] = true
}

var (
	underWay = regexp.MustCompile(
		`(?i)\b(pending|running|queued|processing|in[ _-]?progress|progress|waiting|start(ing|ed)|` +
			`building|deploying|provisioning|uploading|working|not (yet|ready|done|finished)|eta|percent|retry)\b|\d ?%|` +
			`"(done|ready|finished|complete|completed)": ?false`,
	)
	pollingTool = regexp.MustCompile(`(?i)status|poll|wait|progress|watch|tail`)
)

// isUnderWay reports whether a first result invites another look. A long one is a record, whose state may be pending.
func isUnderWay(call *Earlier) bool {
	const short = 300
	payload := cmp.Or(call.Result.Payload, value.NewNull())
	text := payload.TextOrJSON()
	return pollingTool.MatchString(call.Tool) || len(text) <= short && underWay.MatchString(text)
}
