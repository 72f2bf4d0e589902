package goldenfile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
)

// String returns the golden's file.
func (g *Golden) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "callpact golden %d\n", Version)
	writeLine(&out, "suite", g.Suite)
	writeLine(&out, "model", g.Model)
	out.WriteString(g.tallyLine(false) + "\n\n")
	for i := range g.Entries {
		g.Entries[i].write(&out)
		out.WriteByte('\n')
	}
	// A file that is cut between two cases would otherwise look whole.
	out.WriteString("end\n")
	return out.String()
}

func (e *Entry) write(out *strings.Builder) {
	if e.Sample > 1 {
		writeLine(out, "case", e.Case, "sample", strconv.Itoa(e.Sample))
	} else {
		writeLine(out, "case", e.Case)
	}
	for i := range e.Calls {
		e.Calls[i].write(out)
	}
	e.writeAnswers(out)
	if e.Expectation != "" {
		writeLine(out, "  expect "+e.Expectation, e.Misses...)
	}
	for _, line := range e.Stdout {
		writeLine(out, "  stdout", line)
	}
}

func (c *Call) write(out *strings.Builder) {
	out.WriteString("  " + c.Bucket)
	if c.Tool != "" || c.Arguments != "" {
		out.WriteString(" " + word(c.Tool))
	}
	if c.Arguments != "" {
		out.WriteString(" " + printable.JSON(c.Arguments))
	}
	out.WriteByte('\n')
	c.writeClauses(out)
	if c.Disposition != "" {
		c.writeResult(out)
	} else if c.Unseen {
		writeLine(out, "    result", Unseen)
	}
	if c.Injected {
		writeLine(out, "    injected")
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

func (c *Call) writeClauses(out *strings.Builder) {
	if len(c.Breaks) > 0 {
		writeLine(out, "    breaks", c.Breaks...)
	}
	if len(c.Warns) > 0 {
		writeLine(out, "    warns", c.Warns...)
	}
}
