package check

import (
	"cmp"
	"fmt"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Verdict is the outcome for one line, or one exchange of a cassette.
type Verdict struct {
	ID *value.Value
	judge.Answer
	Place source.Place
	// Log is the whole verdict on a conversation of a log, and nil for anything else. Unlike Answer,
	// whose Model is then the last request's, it is not redacted.
	Log *judge.Verdict

	failsOnWarning bool
	applied        *contract.RuleSet
	hide           *redact.Redactor
	// files are where `import` finds a conversation of a log, if it takes it.
	files []string
}

// Warns reports whether a rule of level warn is broken.
func (v Verdict) Warns() bool {
	for i := range v.Calls {
		if v.Calls[i].Warnings() != nil {
			return true
		}
	}
	return v.Structured != nil && v.Structured.Warnings() != nil
}

// Fails is the answer's, or else true for a warning that is to fail.
func (v Verdict) Fails() bool { return v.Answer.Fails() || v.failsOnWarning && v.Warns() }

// Name returns the id as text.
func (v Verdict) Name() string { return cmp.Or(v.ID.Str(), v.ID.JSON()) }

// Checker judges items by a suite or, if that is nil, by the tools that they bring. It is safe for many goroutines.
type Checker struct {
	Suite *suite.Suite
	// FailOnWarning makes a verdict fail for a rule of level warn.
	FailOnWarning bool
	// Sightings may be nil.
	Sightings *judge.Sightings
}

// Check returns an item's verdicts: one for each exchange of a cassette, and one for a line or a conversation.
// A conversation that could be read only in part has both a verdict and an error.
func (c Checker) Check(item Item) ([]Verdict, error) { return c.judge(new(c.read(&item))) }

// readItem is an item with its conversation, or with the reason why it has none. A cassette has neither yet.
type readItem struct {
	*Item
	line Line
	talk *conversation.Conversation
	err  error
}

func (c Checker) read(item *Item) readItem {
	read := readItem{Item: item}
	if item.Exchanges != nil {
		return read
	}
	read.line, read.err = ParseLine(*item)
	if read.err == nil {
		read.talk, read.err = c.conversation(read.line)
	}
	return read
}

func (c Checker) judge(item *readItem) (verdicts []Verdict, err error) {
	switch {
	case item.err != nil:
		err = item.err
	case item.Exchanges != nil:
		verdicts, err = c.checkCassette(*item.Item)
	default:
		verdicts, err = c.checkLine(item)
	}
	for i := range verdicts {
		verdicts[i].failsOnWarning = c.FailOnWarning
	}
	return verdicts, c.conceal(item.Text, verdicts, err)
}

func (c Checker) checkLine(item *readItem) ([]Verdict, error) {
	line := &item.line
	options := judge.Options{Intent: line.Get("intent"), Sightings: c.Sightings, ErrorsPass: line.Logged != nil}
	judged, err := judge.Whole(c.Suite.Declared(), item.talk, options, nil)
	if err != nil {
		return nil, line.Fault("request", "%v", err)
	}
	if line.Logged != nil {
		v := Verdict{
			ID:      line.ID(),
			Answer:  summarise(judged, line.Model),
			Place:   item.Place,
			Log:     judged,
			applied: &judged.Applied,
		}
		if len(line.Unread) == 0 {
			v.files = item.files()
		}
		return []Verdict{v}, line.Unread.Err()
	}
	answer := &judged.Answers[0]
	if line.Get("result").Given() && len(answer.Calls) > 1 {
		return nil, line.Fault(
			"result",
			"the record has one `result` and %d calls; give each call a record of its own",
			len(answer.Calls),
		)
	}
	return []Verdict{{ID: line.ID(), Answer: *answer, Place: item.Place, applied: &judged.Applied}}, nil
}

// summarise makes one answer of a conversation.
func summarise(judged *judge.Verdict, model string) judge.Answer {
	whole := judge.Answer{Bucket: judged.Bucket, Calls: judged.Calls(), Structured: judged.Final(), Model: model}
	for _, answer := range judged.Answers {
		whole.Error = cmp.Or(whole.Error, answer.Error)
		whole.Ending = answer.Ending
	}
	return whole
}

// Mode returns the suite's mode.
func (c Checker) Mode() string {
	if c.Suite == nil {
		return suite.Native
	}
	return c.Suite.Mode
}

func (c Checker) conversation(line Line) (*conversation.Conversation, error) {
	switch request := line.Request(); {
	case line.Logged != nil:
		return line.Logged, line.refusePrompted(c.Mode())
	case request == nil && c.Suite == nil:
		return nil, line.Fault(
			"",
			"no tools are known for this record; pass --suite, or give it the `request` that offered them",
		)
	case request == nil && !line.IsExchange():
		return line.call(c.Mode(), c.Suite.Answer != nil), nil
	}
	codec, err := line.Codec()
	if err != nil && (c.Suite == nil || c.Suite.Partial) {
		return nil, err
	}
	if err == nil && line.isResponseAlone() {
		style := wire.StyleOf(cmp.Or(line.Get("mode").Str(), c.Mode()), codec, nil)
		return recorded.OfResponse(codec, style, line.Response(), c.Suite.Declared()), nil
	}
	t, err := line.Transcript(c.Mode(), "")
	if err != nil {
		return nil, err
	}
	return recorded.Conversation(t, c.Suite.Declared())
}

// checkCassette reads a cassette as one conversation, so that rules see the earlier calls.
func (c Checker) checkCassette(item Item) (verdicts []Verdict, err error) {
	judged, err := recorded.Judge(c.observe(item), c.Suite, nil)
	if err != nil {
		return nil, &source.Error{Place: item.Place, Message: err.Error()}
	}
	c.Sightings.Add(judged.Answers...)
	for i, answer := range judged.Answers {
		verdicts = append(verdicts, Verdict{
			ID:      value.NewString(fmt.Sprintf("%s#%d", item.Place.File, i+1)),
			Answer:  answer,
			Place:   item.Place,
			applied: &judged.Applied,
		})
	}
	return verdicts, nil
}
