package logs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// placing finds the call that each run carried out, and makes a call of one that no message accounts for.
type placing struct {
	requests []*segment
	index    callIndex
	// callOf has the call that a run was matched with, and byID the latest call that ran under an id.
	callOf map[*segment]*shownCall
	byID   map[string]*shownCall
	bySpan map[string]*segment
	// parents are the spans that have a run directly in them.
	parents map[string]bool
	ran     []*shownCall
	events  []timed
}

func runEvents(runs []*segment, calls []*shownCall, requests []*segment) []timed {
	p := placing{
		requests: requests,
		index:    callIndex{},
		callOf:   map[*segment]*shownCall{},
		byID:     map[string]*shownCall{},
		bySpan:   map[string]*segment{},
		parents:  map[string]bool{},
	}
	for _, call := range calls {
		p.index.add(call)
	}
	p.match(runs)
	for _, run := range runs {
		if call := p.callOf[run]; call != nil {
			p.placeMatched(run, call)
		} else {
			p.placeUnmatched(run)
		}
	}
	for _, call := range p.ran {
		p.addResult(call)
	}
	return p.events
}

var pause = regexp.MustCompile(`GraphInterrupt|Interrupt\(|ApprovalRequired|CallDeferred`)

func (p *placing) match(runs []*segment) {
	// The surer ways go first for all runs, so that a guess never takes another's call.
	for way := range 3 {
		for _, run := range runs {
			if p.callOf[run] == nil {
				p.callOf[run] = p.index.take(run, way)
			}
		}
	}
	for _, run := range runs {
		if pause.MatchString(run.failure) { // it waited for a person, and did nothing
			run.failure = ""
			run.result = nil
			run.paused = true
		}
		p.bySpan[run.span] = run
		p.parents[run.parent] = true
		if p.callOf[run] != nil {
			p.byID[run.callID] = p.callOf[run]
		}
	}
}

func (p *placing) placeMatched(run *segment, call *shownCall) {
	if !call.ranOtherwise(run) {
		p.ran = append(p.ran, call)
		return
	}
	call.Replaced = true
	p.addCall(run, call)
}

func (p *placing) placeUnmatched(run *segment) {
	earlier := p.byID[run.callID]
	if run.callID == "" || earlier != nil && run.tool != "" && earlier.Tool != run.tool {
		earlier = nil
	}
	switch {
	case p.wraps(run):
	case earlier != nil && earlier.run.isSameRun(run) && !earlier.ranOtherwise(run):
	case earlier != nil && earlier.run.didNothing() && !earlier.ranOtherwise(run):
		earlier.run = run
	case earlier != nil && earlier.run.didNothing():
		earlier.Replaced = true
		p.addCall(run, earlier)
	case earlier != nil:
		run.tool = earlier.Tool
		run.arguments = cmp.Or(run.arguments, earlier.Arguments)
		p.addCall(run, earlier)
	case run.tool == "" && run.arguments == nil && run.callID == "":
	case run.tool == "":
		run.cannotRead("this run of a tool does not name it; have the instrumentation record the name")
	case run.arguments == nil:
		const words = "this run of %s is in no reply, and its arguments are missing or have no names; " +
			"have the instrumentation record them"
		run.cannotRead(words, value.Quote(run.tool))
	default:
		p.addCall(run, nil)
	}
}

// wraps reports whether a span only stands around a call, or within one, and is none itself.
func (p *placing) wraps(run *segment) bool {
	if outer := p.bySpan[run.parent]; run.parent != "" && outer != nil && outer != run && outer.tool == run.tool {
		return run.arguments == nil || outer.arguments == nil || run.call().Content() == outer.call().Content()
	}
	if len(replyBefore(run, p.requests).Offered) > 0 { // it is a tool that was on offer
		return false
	}
	isKnown := func(g wire.Glimpse) bool { return len(p.index["tool "+g.Tool]) > 0 }
	hasOwnArguments := len(run.arguments.Members()) > 0
	return slices.ContainsFunc(wire.Glimpses(run.arguments), isKnown) ||
		run.span != "" && p.parents[run.span] && !hasOwnArguments
}

// addCall makes a call of a run. It follows the earlier call, if any, that it repeats or replaces.
func (p *placing) addCall(run *segment, earlier *shownCall) {
	call := &shownCall{Call: run.call(), time: run.start, run: run}
	if earlier != nil {
		call.time = max(call.time, earlier.time)
		call.offered = earlier.offered
		call.result = earlier.result
		earlier.next = call
		earlier.result = nil
	}
	p.byID[run.callID] = call
	p.ran = append(p.ran, call)
	reply := conversation.Event{Kind: conversation.Assistant, Reply: replyBefore(run, p.requests)}
	p.events = append(p.events, timed{Event: reply, time: call.time, calls: []*shownCall{call}})
}

// addResult gives a call what its run says, if the model was shown nothing.
func (p *placing) addResult(call *shownCall) {
	run := call.run
	if call.Replaced || call.result != nil || run.result == nil && run.failure == "" {
		return
	}
	result := conversation.Event{
		Kind:   conversation.ToolResult,
		CallID: call.ID,
		Tool:   call.Tool,
		Text:   cmp.Or(resultText(run.result), run.failure),
	}
	// It ended before the request that starts at the same instant.
	at := max(run.end-1, run.start, call.time)
	p.events = append(p.events, timed{Event: result, time: at, calls: []*shownCall{call}})
}

// isSameRun reports whether two spans of one call are two instrumentations' views of one run.
func (s *segment) isSameRun(later *segment) bool {
	return later.start < s.end || later.start <= s.start
}

// didNothing reports whether a run is known to have had no effect, so that another is only a further try.
func (s *segment) didNothing() bool {
	result := conversation.ResultOfAgent(cmp.Or(resultText(s.result), s.failure), s.failure != "")
	isLost := result.LeavesDoubt() || s.failure != "" && conversation.ResultOfText(s.failure, true).LeavesDoubt()
	return s.paused || !result.Succeeded() && !isLost
}

// injected are the arguments that frameworks add for their own use.
var injected = []string{"self", "ctx", "context", "config", "state", "runtime", "run_manager", "tool_call_id", "input"}

// ranOtherwise reports whether a run's arguments differ from the call's by more than a type or a default.
func (c *shownCall) ranOtherwise(run *segment) bool {
	if c.Arguments == nil {
		return false
	}
	var properties *value.Value
	if i := slices.IndexFunc(c.offered, func(tool conversation.Tool) bool { return tool.Name == c.Tool }); i >= 0 {
		properties = c.offered[i].Parameters.Get("properties")
	}
	return slices.ContainsFunc(run.arguments.Members(), func(used value.Value) bool {
		if asked := c.Arguments.Get(used.Key); asked.Given() {
			return !isConverted(asked, &used)
		}
		declared := properties.Get(used.Key)
		isEmpty := len(used.Kids) == 0 && slices.Contains([]string{"", "0", "false", "null", "{}", "[]"}, used.Text)
		isAdded := properties == nil && !slices.Contains(injected, used.Key) ||
			declared != nil && !value.Equal(declared.Get("default"), &used)
		return isAdded && !isEmpty
	})
}

// isConverted reports whether a value is what a framework may make of another, as it parses and prints it.
func isConverted(asked, used *value.Value) bool {
	switch {
	case value.Equal(asked, used):
		return true
	case asked.Kind == value.Object && used.Kind == value.Object:
		differs := func(member value.Value) bool {
			return used.Get(member.Key) != nil && !isConverted(&member, used.Get(member.Key))
		}
		return !slices.ContainsFunc(asked.Kids, differs)
	case asked.Kind == value.Array && used.Kind == value.Array:
		return slices.EqualFunc(asked.Kids, used.Kids, func(a, b value.Value) bool { return isConverted(&a, &b) })
	case asked.Kind >= value.Array && used.Kind == value.String:
		printed := wire.Unwritten(used.Text)
		return printed == nil || isConverted(asked, printed)
	case source.IsNumber(asked.Text) && source.IsNumber(used.Text):
		return value.CompareNumbers(asked.Text, used.Text) == 0
	}
	return strings.EqualFold(asked.Text, used.Text) || isMask(used.Text) ||
		instant(asked) != 0 && instant(asked) == instant(used)
}
