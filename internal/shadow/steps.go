package shadow

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Original is a recording, cut into steps.
type Original struct {
	Transcript *transcript.Transcript
	Steps      []Step
	// Fingerprint is the same for two recordings that differ only in ids and timing.
	Fingerprint string
	// unanswered are the events after the last step began.
	unanswered []conversation.Event
}

// Step is a place where the run answered a user or a result.
type Step struct {
	transcript.Step
	// Shown is Before as events, less the system messages that System holds.
	Shown  []conversation.Event
	System string
	// Tools were on offer, as recorded.Tools reads them. They are the suite's, unless Requested.
	Tools     *value.Value
	Requested bool
	// Answer is the schema, if any, that a reply in prose was to keep to.
	Answer *value.Value
	// Spoken says that an agent had the calls written in the model's text, and gave their results as the user's.
	Spoken bool
}

// Read cuts the recording of a case into steps. The suite's tools stand in where it does not say what was offered.
func Read(t *transcript.Transcript, s *suite.Suite, c *suite.Case, suiteTools *value.Value) (*Original, error) {
	talk, err := recorded.OfCase(t, s, c)
	if err != nil {
		return nil, err
	}
	events := talk.Events
	if t.Origin == transcript.Direct {
		events = withRefusals(events)
	} else if len(events) > 0 && t.Log == "" && events[0].Kind == conversation.Assistant && c.Prompt != "" {
		// A line without its request answers the case.
		opening := []conversation.Event{
			{Kind: conversation.System, Text: s.System},
			{Kind: conversation.User, Text: c.Prompt},
		}
		events = append(opening, events...)
	}
	cut := cutter{
		Original:    &Original{Transcript: t},
		suiteTools:  suiteTools,
		statesTools: slices.ContainsFunc(talk.Events, statesTools),
	}
	for _, e := range events {
		cut.take(e)
	}
	cut.mark(value.Map(cut.pending, transcript.EventValue))
	cut.unanswered = cut.pending
	return cut.Original, nil
}

func statesTools(e conversation.Event) bool { return e.Reply != nil && len(e.Reply.Offered) > 0 }

// withRefusals gives a failed result, without a text, to each call that callpact would not run.
func withRefusals(events []conversation.Event) (whole []conversation.Event) {
	answered := map[int]bool{}
	for _, e := range events {
		answered[e.Call] = true
	}
	number := 0
	for _, e := range events {
		whole = append(whole, e)
		for range e.Calls {
			number++
			if !answered[number] {
				whole = append(whole, conversation.Event{Kind: conversation.ToolResult, Call: number, IsError: true})
			}
		}
	}
	return whole
}
