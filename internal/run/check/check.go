package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/cassette"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Verdict is the outcome for one line, or one exchange of a cassette.
type Verdict struct {
	ID *value.Value
	judge.Answer
}

// Fails reports whether the bucket is a failure, or some result is not accepted.
func (v Verdict) Fails() bool {
	refused := func(c judge.Call) bool { return c.Decision != nil && c.Disposition() != contract.Accept }
	return judge.Fails(v.Bucket) || slices.ContainsFunc(v.Calls, refused)
}

// Name returns the id as text.
func (v Verdict) Name() string { return cmp.Or(v.ID.Str(), v.ID.JSON()) }

// Checker judges items. It is safe for many goroutines.
type Checker struct {
	suite *suite.Suite
	judge *judge.Judge
	// selfContained says that the suite states every schema, so requests need not be read.
	selfContained bool
}

// New returns a checker for a suite or, given nil, for lines that bring their own tools.
func New(s *suite.Suite) *Checker {
	contractOnly := func(t *suite.Tool) bool { return t.Parameters == nil }
	return &Checker{s, judge.NewJudge(s), s != nil && s.Agent == nil && !slices.ContainsFunc(s.Tools, contractOnly)}
}

// Check returns an item's verdicts.
func (c *Checker) Check(item Item) ([]Verdict, error) {
	if item.Exchanges != nil {
		return c.checkCassette(item)
	}
	line, err := ParseLine(item)
	if err != nil {
		return nil, err
	}
	reply, validator, err := c.read(line)
	if err != nil {
		return nil, err
	}
	at := judge.Situation{History: line.history(), Intent: line.Get("intent")}
	answer := validator.Answer(reply, at)
	if result := contract.ResultOf(line.Get("result")); result != nil && len(answer.Calls) > 1 {
		return nil, line.Fault("result", "the record has one `result` and %d calls; give each call a record of its own", len(answer.Calls))
	} else if result != nil && len(answer.Calls) == 1 {
		validator.Dispose(&answer.Calls[0], result, at)
		answer.Settle()
	}
	return []Verdict{{line.ID(), answer}}, nil
}

func (c *Checker) mode() string {
	if c.suite == nil {
		return suite.Native
	}
	return c.suite.Mode
}

func (c *Checker) read(line Line) (wire.Reply, *judge.Validator, error) {
	request := line.Request()
	if request == nil && c.suite == nil {
		return wire.Reply{}, nil, line.Fault("", "no tools are known for this record; pass --suite, or give it the `request` that offered them")
	}
	var codec wire.Codec
	var err error
	if line.IsExchange() || request != nil && !c.selfContained {
		if codec, err = line.Codec(); err != nil {
			return wire.Reply{}, nil, err
		}
	}
	style := wire.Tools
	if mode := cmp.Or(line.Get("mode").Str(), c.mode()); line.IsExchange() {
		style = StyleOf(mode, codec, request)
	} else if mode == suite.Constrained {
		style = wire.StrictTools
	}
	reply, validator, err := c.readWith(codec, request, style, func(offers func(string) bool) wire.Reply {
		later := len(line.Get("history").Items()) > 0
		if line.IsExchange() {
			status, body := line.Response()
			return wire.Read(codec, style, status, body, later, offers)
		}
		if tool := line.Get("tool"); tool.Given() {
			return wire.Reply{Calls: []wire.Call{wire.NewCall(tool.Text, line.Get("arguments"))}}
		}
		return wire.Reply{Text: line.Get("text").Text, Calls: wire.PromptedCalls(line.Get("text").Text, later)}
	})
	if err != nil {
		err = line.Fault("request", "%v", err)
	}
	return reply, validator, err
}

// readWith reads a reply, and picks its tools: the suite's, with what only the request knows filled in.
func (c *Checker) readWith(codec wire.Codec, request *value.Value, style wire.Style, read func(func(string) bool) wire.Reply) (wire.Reply, *judge.Validator, error) {
	if request == nil || c.selfContained {
		validator, err := c.judge.Validator(style)
		if err != nil {
			return wire.Reply{}, nil, err
		}
		return read(validator.Offers), validator, nil
	}
	offered := codec.Offered(request)
	if c.suite != nil && c.suite.Agent == nil {
		var own []wire.Tool
		for _, tool := range c.suite.Tools {
			own = append(own, wire.Tool{Name: tool.Name})
			if i := slices.IndexFunc(offered, func(t wire.Tool) bool { return t.Name == tool.Name }); i >= 0 {
				own[len(own)-1] = offered[i]
			}
		}
		offered = own
	}
	return judge.ReadExchange(c.suite, offered, read)
}

// Observed returns a cassette's exchange in the form that a transcript takes in.
func Observed(x cassette.Exchange, mode string) transcript.Exchange {
	codec := wire.ByName(x.Protocol)
	return transcript.Exchange{
		Codec: codec, Model: x.Model, Request: x.Request, Stream: x.Request.Get("stream").True(), Style: StyleOf(mode, codec, x.Request),
		Status: x.Status, ContentType: x.ContentType, Body: x.Body,
	}
}

// checkCassette reads a cassette as one conversation, so that rules see the earlier calls.
func (c *Checker) checkCassette(item Item) (verdicts []Verdict, err error) {
	var t transcript.Transcript
	for _, x := range item.Exchanges {
		t.Observe(Observed(x, c.mode()))
	}
	var answers []judge.Answer
	for i, turn := range t.Turns {
		at := judge.Situation{History: judge.HistoryAfter(&t, answers)}
		codec, style := turn.Context.Codec(), turn.Context.Style
		reply, validator, err := c.readWith(codec, item.Exchanges[i].Request, style, func(offers func(string) bool) wire.Reply {
			return wire.Read(codec, style, turn.Status, turn.Body, i > 0, offers)
		})
		if err != nil {
			return nil, &source.Error{Place: item.Place, Message: fmt.Sprintf("exchange %d: %v", i+1, err)}
		}
		answer := validator.Answer(reply, at)
		if c.suite != nil { // without contracts there is nothing to decide on a result
			validator.DisposeRuns(&answer, turn.Runs, at)
		}
		answers = append(answers, answer)
		verdicts = append(verdicts, Verdict{value.NewString(fmt.Sprintf("%s#%d", item.Place.File, i+1)), answer})
	}
	return verdicts, nil
}
