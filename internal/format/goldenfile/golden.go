// Package goldenfile is the format of goldens and of their basis files.
package goldenfile

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

// Version is the golden format that this build writes. It reads the earlier ones too.
const Version = 3

// Unseen stands in the place of a disposition where a result contract had no result to judge.
const Unseen = "unseen"

// Golden is one run's pinned verdicts.
type Golden struct {
	Suite, Model string
	// Entries are in the order of Key.Compare.
	Entries []Entry
	// Tally is the line as it was read, which a merge can leave out of step with the entries.
	Tally string
	// firstSamplesOnly is how the tally of a file before format 3 counts.
	firstSamplesOnly bool
}

// Key names one transcript of a run.
type Key struct {
	Case   string
	Sample int
}

// Compare orders keys by case, then sample.
func (k Key) Compare(other Key) int {
	return cmp.Or(strings.Compare(k.Case, other.Case), k.Sample-other.Sample)
}

func (k Key) String() string {
	if k.Sample > 1 {
		return k.Case + "~" + strconv.Itoa(k.Sample)
	}
	return k.Case
}

// Entry is what is pinned of one conversation.
type Entry struct {
	Key
	// Calls end with a stand-in whose bucket is provider_error where the case has that, or else no_call if there
	// are none.
	Calls []Call
	// Answers are the structured ones, with their values as Arguments.
	Answers []Call
	// Expectation is met, missed or "", and Misses are the clauses that were missed.
	Expectation string
	Misses      []string
	// Stdout is the lines that an agent printed, and nil where they are not pinned.
	Stdout []string
}

// Call is what is pinned of one call.
type Call struct {
	Bucket, Tool string
	// Arguments are JSON with sorted keys, or "" if they cannot be read.
	Arguments string
	// Breaks are the clauses that fail it, and Warns those of level warn that it or its result breaks.
	Breaks, Warns []string
	// Disposition is "" if the call did not run. Attempt is 0 for the first.
	Disposition, Clause string
	Attempt             int
	// Unseen marks a valid call whose tool has a result contract, and whose result is in no recording.
	Unseen bool
	// Injected marks a result that is the case's own fault.
	Injected bool
}

// Clauses returns all that it breaks, at either level.
func (c *Call) Clauses() []string { return slices.Concat(c.Breaks, c.Warns) }

// IsStandIn reports whether this stands for an answer without a call.
func (c *Call) IsStandIn() bool {
	return c.Bucket == judge.NoCall || c.Bucket == judge.ProviderError
}

// Of returns what is pinned of a conversation. It shares no memory with the transcript.
func Of(key Key, c *judge.Verdict, declared *contract.Contract) Entry {
	entry := Entry{Key: key, Answers: answersOf(c, declared), Expectation: c.Expectation.Name()}
	if c.Expectation != nil {
		entry.Misses = clauses(c.Expectation.Misses)
	}
	for _, call := range c.Calls() {
		entry.Calls = append(entry.Calls, callOf(&call, declared))
	}
	if c.Bucket == judge.ProviderError {
		entry.Calls = append(entry.Calls, Call{Bucket: c.Bucket})
	} else if entry.Calls == nil {
		entry.Calls = []Call{{Bucket: judge.NoCall}}
	}
	return entry
}

func callOf(call *judge.Call, declared *contract.Contract) Call {
	pinned := Call{Bucket: call.Bucket, Tool: strings.Clone(call.Tool)}
	pinned.pinFindings(call)
	pinned.Injected = call.Injected
	if call.Arguments != nil {
		pinned.Arguments = declared.Tool(call.Tool).Pinned(call.Arguments).Sorted()
	}
	if call.Decision == nil {
		tool := declared.Tool(call.Tool)
		pinned.Unseen = call.Bucket == judge.Valid && tool != nil && tool.Result != nil
		return pinned
	}
	pinned.Disposition = call.Decision.Disposition
	pinned.Clause = strings.Clone(call.Decision.Clause)
	if pinned.Clause == call.Result.Error && strings.Contains(pinned.Clause, " ") {
		pinned.Clause = "error" // it is a sentence, and rewording it must not change a golden
	}
	if call.Result.Attempt > 1 {
		pinned.Attempt = call.Result.Attempt
	}
	return pinned
}

func (c *Call) pinFindings(call *judge.Call) {
	c.Breaks = clauses(call.Faults())
	c.Warns = clauses(call.Warnings())
}

func clauses(findings []contract.Finding) (names []string) {
	for _, finding := range findings {
		names = append(names, finding.Clause)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Bucket returns the case's bucket: the earliest among its calls' and its failing answers'.
func (e *Entry) Bucket() string {
	bucket := judge.NoCall
	for i := range e.Calls {
		bucket = judge.Earliest(bucket, e.Calls[i].Bucket)
	}
	for _, answer := range e.Answers {
		if judge.Fails(answer.Bucket) {
			bucket = judge.Earliest(bucket, answer.Bucket)
		}
	}
	return bucket
}

// Passes reports whether nothing fails on any of the three axes.
func (e *Entry) Passes() bool {
	refused := func(c Call) bool { return judge.Standing{Disposition: c.Disposition, Injected: c.Injected}.Fails() }
	return !judge.Fails(e.Bucket()) && e.Expectation != judge.Missed && !slices.ContainsFunc(e.Calls, refused)
}

// HasUnseen reports whether a result contract had no result to judge.
func (e *Entry) HasUnseen() bool {
	return slices.ContainsFunc(e.Calls, func(c Call) bool { return c.Unseen })
}

// Equal reports whether two entries pin the same.
func (e *Entry) Equal(other *Entry) bool {
	same := func(a, b Call) bool { return a.SameVerdict(&b) && a.SameDecision(&b) }
	return slices.Equal(e.Stdout, other.Stdout) &&
		e.SameExpectation(other) &&
		slices.EqualFunc(e.Calls, other.Calls, same) &&
		slices.EqualFunc(e.Answers, other.Answers, same)
}

// SameExpectation reports whether two entries agree on the expectation axis.
func (e *Entry) SameExpectation(other *Entry) bool {
	return e.Expectation == other.Expectation && slices.Equal(e.Misses, other.Misses)
}

// SameVerdict reports whether two calls agree on the bucket axis.
func (c *Call) SameVerdict(other *Call) bool {
	return c.SameCall(other) && c.Bucket == other.Bucket && slices.Equal(c.Breaks, other.Breaks) &&
		slices.Equal(c.Warns, other.Warns)
}

// SameCall reports whether the model wrote the same in both.
func (c *Call) SameCall(other *Call) bool {
	return c.Tool == other.Tool && c.Arguments == other.Arguments
}

// SameDecision reports whether two calls agree on the disposition axis.
func (c *Call) SameDecision(other *Call) bool {
	return c.Disposition == other.Disposition &&
		c.Clause == other.Clause &&
		c.Attempt == other.Attempt &&
		c.Unseen == other.Unseen &&
		c.Injected == other.Injected
}

// Find returns the entry with that key, or nil. The golden may be nil.
func (g *Golden) Find(key Key) *Entry {
	if g == nil {
		return nil
	}
	if i := g.firstFrom(key); i < len(g.Entries) && g.Entries[i].Key == key {
		return &g.Entries[i]
	}
	return nil
}

// firstFrom returns the index of the first entry that does not come before a key.
func (g *Golden) firstFrom(key Key) int {
	return sort.Search(len(g.Entries), func(i int) bool { return g.Entries[i].Compare(key) >= 0 })
}

// SamplesOf returns the entries of a case. The golden may be nil.
func (g *Golden) SamplesOf(id string) []Entry {
	if g == nil {
		return nil
	}
	start := g.firstFrom(Key{Case: id})
	end := start
	for end < len(g.Entries) && g.Entries[end].Case == id {
		end++
	}
	return g.Entries[start:end:end]
}
