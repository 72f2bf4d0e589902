package goldenfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
)

// String returns the golden's file.
func (g *Golden) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "callpact golden %d\n", g.version())
	writeLine(&out, "suite", g.Suite)
	writeLine(&out, "model", g.Model)
	out.WriteString(g.TallyLine() + "\n\n")
	for i := range g.Entries {
		g.Entries[i].write(&out)
		out.WriteByte('\n')
	}
	// A file that is cut between two cases would otherwise look whole.
	out.WriteString("end\n")
	return out.String()
}

// version returns the oldest format that can hold the golden.
func (g *Golden) version() int {
	if slices.ContainsFunc(g.Entries, func(e Entry) bool { return e.Stdout != nil || e.HasUnseen() || len(e.Answers) > 0 }) {
		return 2
	}
	return 1
}

func (e *Entry) write(out *strings.Builder) {
	if e.Sample > 1 {
		writeLine(out, "case", e.Case, "sample", strconv.Itoa(e.Sample))
	} else {
		writeLine(out, "case", e.Case)
	}
	for _, call := range e.Calls {
		out.WriteString("  " + call.Bucket)
		if call.Tool != "" || call.Arguments != "" {
			out.WriteString(" " + word(call.Tool))
		}
		if call.Arguments != "" {
			out.WriteString(" " + printable.JSON(call.Arguments))
		}
		if out.WriteByte('\n'); len(call.Breaks) > 0 {
			writeLine(out, "    breaks", call.Breaks...)
		}
		if call.Disposition != "" {
			call.writeResult(out)
		} else if call.Unseen {
			writeLine(out, "    result", Unseen)
		}
	}
	if e.writeAnswers(out); e.Expectation != "" {
		writeLine(out, "  expect "+e.Expectation, e.Misses...)
	}
	for _, line := range e.Stdout {
		writeLine(out, "  stdout", line)
	}
}

func (c *Call) writeResult(out *strings.Builder) {
	start := "    result " + c.Disposition
	if c.Clause != "" {
		start += " " + word(c.Clause)
	}
	if c.Attempt > 0 {
		start += " attempt " + strconv.Itoa(c.Attempt)
	}
	writeLine(out, start)
}
