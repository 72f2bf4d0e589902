package report

import (
	"net/url"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// pageRecordings bounds the recordings of changed cases on a page, and those of the others. Unlike turns, they never
// repeat.
const pageRecordings = 500

// recording says where a case's transcript is, what it holds, and why it is stale.
func (p *pagePools) recording(c *outcome.Case, changed bool) *value.Value {
	r := c.Recording
	if p.recordings[changed]++; r == nil || p.recordings[changed] > pageRecordings {
		return nil
	}
	var stale []string
	for _, cause := range r.Stale {
		stale = append(append(stale, Placed(cause.What, cause.Spot)), cause.Diff...)
		if cause.MayBeVolatile && len(cause.Breaks) == 0 {
			stale = append(stale, volatileHint)
		}
	}
	responses := value.Map(r.Responses, func(body string) *value.Value {
		return value.NewObject("text", shownBlock(body))
	})
	ending := EndingValue(c.Ending)
	if c.ReachedMaxTurns {
		ending = value.NewString("stopped by max_turns")
	}
	return value.NewObject(
		"path", shownLine(r.Path),
		"input_tokens", int(c.Detail.InputTokens),
		"output_tokens", int(c.Detail.OutputTokens),
		"ending", ending,
		"responses", responses,
		"stale", shownBlock(strings.Join(stale, "\n")),
	)
}

// countLink writes a figure that leads to its cases.
func (h *htmlSummary) countLink(run *outcome.Figures, label, filter, choice string) {
	h.Printf(`<button class="link" data-view="%s">%s</button>`, viewOf(run, filter, choice), label)
}

// viewOf returns the filters for some of a run's cases, as a part of the page's address.
func viewOf(run *outcome.Figures, filter, choice string) string {
	return url.Values{
		"only":  {printable.Line(run.Suite.Name)},
		"model": {printable.Line(Label(run))},
		filter:  {choice},
	}.Encode()
}
