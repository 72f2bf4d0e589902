package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/recorder"
)

// progress shows a recording as it goes: a line for each case, and on a terminal a bar below them.
type progress struct {
	mutex           sync.Mutex
	stream          io.Writer
	log             *terminal.Screen
	hasBar          bool
	finished, total int
	began           time.Time
}

func newProgress(stream io.Writer) *progress {
	return &progress{stream: stream, log: terminal.New(stream), hasBar: terminal.IsTerminal(stream)}
}

// print prints lines above the bar.
func (p *progress) print(lines func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.hasBar {
		fmt.Fprint(p.stream, "\r\x1b[K")
	}
	lines()
	_ = p.log.Flush() // progress that cannot be shown must not stop the recording
	if p.hasBar && p.finished < p.total {
		const width = 24
		filled := width * p.finished / p.total
		fmt.Fprintf(p.stream, "%s%s %d/%d", strings.Repeat("█", filled), strings.Repeat("░", width-filled), p.finished, p.total)
		if p.finished > 0 {
			fmt.Fprintf(p.stream, ", about %s left", (time.Since(p.began) / time.Duration(p.finished) * time.Duration(p.total-p.finished)).Round(time.Second))
		}
	}
}

func (p *progress) begin(s *recorder.Run) {
	p.print(func() {
		if p.finished, p.total, p.began = 0, len(s.Tasks), time.Now(); p.total == 0 {
			return
		}
		p.log.Line("%s  %s  asking for %s", s.Suite, playback.Label(s.Model), terminal.Count(p.total, "recording"))
		if s.Remembered != "" {
			p.log.Line("  with %s, as before (--forget drops that)", s.Remembered)
		}
	})
}

func (p *progress) done(task *recorder.Task) {
	const mostLines = 100
	p.print(func() {
		if p.finished++; task.Err != nil || p.finished%(p.total/mostLines+1) == 0 {
			p.log.Line("  %d/%d  %s  %s", p.finished, p.total, keyOf(task.Case, task.Sample), report.State(cmp.Or(task.Bucket, task.Outcome)))
		}
	})
}

func (p *progress) notice(message string) { p.print(func() { p.log.Line("  %s", message) }) }

func (p *progress) end() { p.print(func() { p.total = 0 }) }
