package record

import (
	"cmp"
	"fmt"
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
	log             *terminal.Screen
	status          *terminal.StatusLine
	finished, total int
	began           time.Time
}

// print prints lines above the bar.
func (p *progress) print(lines func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.status.Clear()
	lines()
	_ = p.log.Flush() // progress that cannot be shown must not stop the recording
	if p.finished < p.total {
		p.status.Show(p.bar())
	}
}

func (p *progress) bar() string {
	const width = 24
	filled := width * p.finished / p.total
	bar := fmt.Sprintf(
		"%s%s %d/%d",
		strings.Repeat("█", filled), strings.Repeat("░", width-filled), p.finished, p.total,
	)
	if p.finished == 0 {
		return bar
	}
	left := time.Since(p.began) / time.Duration(p.finished) * time.Duration(p.total-p.finished)
	return fmt.Sprintf("%s, about %s left", bar, left.Round(time.Second))
}

func (p *progress) begin(run *recorder.Run) {
	p.print(func() {
		p.finished = 0
		p.total = len(run.Tasks)
		p.began = time.Now()
		if p.total == 0 {
			return
		}
		p.log.Line("%s  %s  asking for %s", run.Suite, playback.Label(run.Model), terminal.Count(p.total, "recording"))
		if run.Remembered != "" {
			p.log.Line("  with %s, as before (--forget drops that)", run.Remembered)
		}
	})
}

func (p *progress) done(task *recorder.Task) {
	const mostLines = 100
	p.print(func() {
		p.finished++
		if task.Err != nil || p.finished%(p.total/mostLines+1) == 0 {
			state := report.State(cmp.Or(task.Bucket, task.Outcome))
			p.log.Line("  %d/%d  %s  %s", p.finished, p.total, keyOf(task), state)
		}
	})
}

func (p *progress) notice(message string) { p.print(func() { p.log.Line("  %s", message) }) }

func (p *progress) end() { p.print(func() { p.total = 0 }) }
