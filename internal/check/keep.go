package check

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// Whatever a summary keeps is copied, since any part of a line would hold all of it in memory.

// The lengths to which kept texts are cut.
const nameLength, lineLength, messageLength = 200, 160, 1000

func short(text string, characters int) string { return strings.Clone(value.Shorten(text, characters)) }

func (s *Summary) record(d *Digest) *outcome.Record {
	r := &outcome.Record{ID: short(d.Name(), nameLength), Place: d.Place, Faults: slices.Clone(d.faults)}
	for i := range r.Faults {
		f := &r.Faults[i]
		f.Step = d.stepOf(f)
		f.Finding = contract.Finding{
			Clause:  short(f.Clause, nameLength),
			Message: short(f.Message, messageLength),
			Spot:    f.Spot,
			Turn:    f.Turn,
			Level:   f.Level,
		}
		if f.Call > 0 {
			f.Written = d.Calls[f.Call-1].Written(lineLength)
		}
		f.Written = short(f.Written, nameLength+lineLength)
	}
	if d.files != nil && d.Fails() {
		r.Import = []string{}
		s.imports = append(s.imports, pendingImport{r, d.files})
	}
	return r
}

// stepOf returns the reply that holds a fault, in a conversation of several.
func (v Verdict) stepOf(f *outcome.Fault) int {
	if v.Log == nil || len(v.Log.Answers) < 2 || f.AtEnd {
		return 0
	}
	calls := 0
	for i, answer := range v.Log.Answers {
		calls += len(answer.Calls)
		if f.Call > 0 && calls >= f.Call ||
			f.Call == 0 && answer.Structured != nil && judge.Fails(answer.Structured.Bucket) {
			return i + 1
		}
	}
	return 0
}

type pendingImport struct {
	record *outcome.Record
	files  []string
}

// importArguments picks a conversation by its id or, if another has that too or it cannot be shown as it is, by its
// place.
func (s *Summary) importArguments(p pendingImport) []string {
	id := p.record.ID
	if !s.ids.isUnique(id) || id == "" || strings.HasSuffix(id, "…") || redact.Shows(id) ||
		printable.Log(printable.Line(id)) != id {
		id = p.record.Place.String()
	}
	arguments := append(slices.Clip(s.ImportFlags), "--id", id)
	if slices.ContainsFunc(p.files, func(file string) bool { return strings.HasPrefix(file, "-") && file != "-" }) {
		arguments = append(arguments, "--")
	}
	p.record.Piped = slices.Contains(p.files, "-")
	return append(arguments, p.files...)
}

// idCounts counts ids by their hashes, so it may take a unique one for a repeated one, but never the reverse.
type idCounts []uint8

func (c idCounts) at(id string) *uint8 { return &c[crc32.ChecksumIEEE([]byte(id))%uint32(len(c))] }

func (c *idCounts) add(id string) {
	if *c == nil {
		*c = make(idCounts, 1<<20)
	}
	count := c.at(id)
	*count = min(*count+1, 2)
}

func (c idCounts) isUnique(id string) bool { return *c.at(id) == 1 }

type spending struct{ cases, detailBytes, detailLimit int }

// keep lists a record, if there is room or it is an example.
func (s *Summary) keep(m *modelSummary, d *Digest, example *outcome.Record) {
	spent := s.kept[d.Fails()]
	spent.cases++
	if spent.cases > limits.ListedRecords && example == nil {
		return
	}
	record := example
	if record == nil {
		record = s.record(d)
	}
	record.Bucket = d.Bucket
	if s.Details {
		exit := s.Exit.With(d.hide)
		if d.Log != nil {
			_, prompt := conversation.Prompt(d.Log.Conversation.Events)
			record.Prompt = short(exit.Text(prompt), nameLength)
		}
		limit := spent.detailLimit
		if example == nil {
			limit -= limit / 4 // the rest is for the examples
		}
		if size := d.size(); spent.detailBytes+size <= limit {
			spent.detailBytes += size
			record.Detail = redact.Conceal(exit, d.detail())
		}
	}
	m.Records = append(m.Records, record)
}

func (v Verdict) said() (events []conversation.Event) {
	if v.Log == nil {
		return nil
	}
	for _, e := range v.Log.Conversation.Events {
		if e.Kind == conversation.System || e.Kind == conversation.User {
			events = append(events, conversation.Event{Kind: e.Kind, Turn: e.Turn, Text: e.Text})
		}
	}
	return events
}

func (v Verdict) answers() []judge.Answer {
	if v.Log == nil {
		return []judge.Answer{v.Answer}
	}
	return v.Log.Answers
}

// size is about how much text the verdict's detail has.
func (v Verdict) size() (bytes int) {
	const perPart = 100
	for _, e := range v.said() {
		bytes += perPart + len(e.Text)
	}
	for _, answer := range v.answers() {
		bytes += perPart + len(answer.Text) + len(answer.Error)
	}
	for _, call := range v.Calls {
		bytes += perPart + len(call.Tool) + len(call.Raw)
		if call.Result != nil && call.Result.Payload != nil {
			bytes += len(call.Result.Payload.Text)
		}
	}
	return bytes
}

// detail returns a copy of the conversation: its answers, and of its events what the system and the user said.
func (v Verdict) detail() *judge.Verdict {
	detail := &judge.Verdict{Bucket: v.Bucket, Conversation: &conversation.Conversation{Events: v.said()}}
	for i := range detail.Conversation.Events {
		e := &detail.Conversation.Events[i]
		e.Text = strings.Clone(e.Text)
	}
	calls := v.Calls // these have their results
	for _, a := range v.answers() {
		kept := judge.Answer{
			Bucket: a.Bucket,
			Text:   strings.Clone(a.Text),
			Error:  strings.Clone(a.Error),
			Ending: a.Ending,
		}
		for _, call := range calls[:len(a.Calls)] {
			kept.Calls = append(kept.Calls, copyCall(call))
		}
		if a.Structured != nil {
			kept.Structured = new(copyCall(*a.Structured))
		}
		calls = calls[len(a.Calls):]
		detail.Answers = append(detail.Answers, kept)
	}
	return detail
}

func copyCall(c judge.Call) judge.Call {
	copyValue := func(v *value.Value) *value.Value {
		if v == nil {
			return nil
		}
		text := strings.Clone(v.JSON())
		copied, _ := value.ParseLenient(text)
		return cmp.Or(copied, value.NewString(text))
	}
	copyFindings := func(findings []contract.Finding) (copies []contract.Finding) {
		for _, f := range findings {
			f.Clause = strings.Clone(f.Clause)
			f.Path = strings.Clone(f.Path)
			f.Message = strings.Clone(f.Message)
			copies = append(copies, f)
		}
		return copies
	}
	kept := judge.Call{
		Bucket:   c.Bucket,
		Findings: copyFindings(c.Findings),
		Result:   conversation.ResultOf(copyValue(c.Result.Value())),
	}
	kept.Tool, kept.Arguments = strings.Clone(c.Tool), copyValue(c.Arguments)
	if c.Arguments == nil {
		kept.Raw = strings.Clone(c.Raw)
	}
	if d := c.Decision; d != nil {
		kept.Decision = &contract.Decision{
			Disposition: d.Disposition,
			Clause:      strings.Clone(d.Clause),
			Reason:      strings.Clone(d.Reason),
			Spot:        d.Spot,
			Findings:    copyFindings(d.Findings),
		}
	}
	return kept
}

// files returns the paths that `import` must read to find the item's conversation.
func (item Item) files() (paths []string) {
	paths = append(paths, item.Place.File)
	for _, piece := range item.records {
		if !slices.Contains(paths, piece.Place.File) {
			paths = append(paths, piece.Place.File)
		}
	}
	if i := slices.Index(paths, "stdin"); i >= 0 {
		paths[i] = "-"
	}
	return paths
}
