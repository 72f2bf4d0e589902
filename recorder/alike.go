package recorder

import (
	"fmt"
	"regexp"
)

// firstCases watches the first cases of a run for a fault that they all share, which the rest would meet too.
type firstCases struct {
	// enough is how many must fail alike. It is 0 once one has ended otherwise.
	enough  int
	failed  map[string]bool
	message string
}

// newFirstCases waits for as many cases as are asked at once, so that a slow success is seldom cut off.
func newFirstCases(jobs int) *firstCases {
	return &firstCases{enough: min(max(jobs, 3), 8), failed: map[string]bool{}}
}

// serial matches what differs between two reports of one fault: request ids, times and ports. A status is shorter.
var serial = regexp.MustCompile(`[\w.:-]{3,}\d[\w.:-]*|[\w.:-]*\d[\w.:-]{3,}`)

// take notes a task that has ended, and returns an error if the run should stop.
func (f *firstCases) take(task *Task) error {
	if task.Err == nil {
		f.enough = 0
	}
	if f.enough == 0 {
		return nil
	}
	message := serial.ReplaceAllString(task.Err.Error(), "")
	if len(f.failed) > 0 && message != f.message {
		f.enough = 0
		return nil
	}
	f.message, f.failed[task.Case] = message, true
	if len(f.failed) < f.enough {
		return nil
	}
	return fmt.Errorf(
		"the first %d cases all failed alike, so the rest were not asked; mend that fault, or pick other cases with --case",
		f.enough,
	)
}
