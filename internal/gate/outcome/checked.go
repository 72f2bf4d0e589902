package outcome

import (
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

// Checked is the outcome of `check`. It holds no figure across models.
type Checked struct {
	Models []*Traffic
	// Unread counts the records or parts that could not be read. Faults say why for the first of them, or why the input
	// ended.
	Unread int
	Faults []string
	// Unapplied are the suite's rules that applied to no call.
	Unapplied []*contract.Rule
	// Untallied is set if there were too many models to give each a tally.
	Untallied bool
	Failing   bool
}

// Status returns the exit code.
func (c *Checked) Status() Status {
	switch {
	case len(c.Faults) > 0:
		return Failed
	case c.Failing:
		return Differs
	}
	return Clean
}

// Traffic is what `check` found in one model's records.
type Traffic struct {
	Figures
	// Records are those that are listed, within a limit.
	Records []*Record
	// Noun is what one record is called.
	Noun    string
	Failing int
	// Breaches have the one in most records first. Unranked is set if there were too many to count them all.
	Breaches []*Breach
	Unranked bool
	// ToolErrors counts the results that failed, of tools without a result contract.
	ToolErrors int
	// Undescribed counts the calls that had no schema, and UndescribedTools are the first of their tools.
	Undescribed      int
	UndescribedTools []string
}

// Breach is one clause, with how many records break it and the first that does.
type Breach struct {
	Records int
	Fault
	Example *Record
}

// Fault is the first place where a record breaks a clause.
type Fault struct {
	contract.Finding
	// Call counts from 1, and is 0 for a final answer or a provider's error. Written is that call, cut short.
	Call    int
	Written string
	// Step is the reply, counted from 1, that shows the fault with its history alone. It is 0 if none does.
	Step int
	// Disposition is set if the fault is in the call's result.
	Disposition string
}

// Record is a conversation, or another line, that `check` judged. It is redacted, and shares no memory with the input.
type Record struct {
	ID, Prompt string
	Bucket     string
	// Detail is the whole conversation, where there was room for it.
	Detail *judge.Verdict
	Place  source.Place
	Faults []Fault
	// Import are the arguments with which `import` takes just this one, or nil. Piped says that it came on standard
	// input.
	Import []string
	Piped  bool
}
