package probe

import (
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Document returns the reports as `--format json` gives them.
func Document(reports []*Report) *value.Value {
	total := 0
	for _, r := range reports {
		total += r.Count(InvalidMarkedValid)
	}
	return value.NewObject(InvalidMarkedValid, total, "suites", value.Map(reports, (*Report).value))
}

func (r *Report) value() *value.Value {
	buckets := value.NewObject()
	for _, bucket := range judge.Buckets {
		buckets = buckets.With(bucket, value.NewInt(r.inBucket(bucket)))
	}
	return value.NewObject(
		"suite", r.Suite.Name,
		"probes", len(r.Probes),
		"buckets", buckets,
		InvalidMarkedValid,
		r.Count(InvalidMarkedValid),
		ValidMarkedInvalid,
		r.Count(ValidMarkedInvalid),
		OtherMislabel,
		r.Count(OtherMislabel),
		"oracle_abstained",
		r.Abstained,
		"mislabels",
		value.Map(r.Mislabels, func(m Mislabel) *value.Value {
			return value.NewObject("id", m.ID, "kind", m.Kind, "want", m.Want.Value(), "got", m.Got.Value())
		}),
		"rules", value.Map(r.Rules, func(rule *Rule) *value.Value {
			place := rule.Spot.Place()
			return value.NewObject(
				"tool", rule.Tool,
				"clause", rule.Name,
				"status", rule.Status(),
				"on", noun(rule.on),
				"models", value.NewStrings(rule.Models),
				"note", value.UnlessZero(rule.Note()),
				"file", place.File,
				"line", place.Line,
			)
		}),
		"not_constructed", value.Map(r.Gaps, func(gap Gap) *value.Value {
			return value.NewObject("tool", value.UnlessZero(gap.Tool), "what", gap.What)
		}),
	)
}

// Print writes the report for people.
func (r *Report) Print(s *terminal.Screen) {
	var tally []string
	for _, bucket := range judge.Buckets {
		if n := r.inBucket(bucket); n > 0 {
			tally = append(tally, fmt.Sprintf("%s %d", bucket, n))
		}
	}
	s.Line("%s  %s", terminal.Bold.Sprintf("%s", r.Suite.Name), terminal.Count(len(r.Probes), "probe"))
	if tally != nil {
		s.Line("  %s", strings.Join(tally, "  "))
	}
	counts := []terminal.Span{r.counted(InvalidMarkedValid), r.counted(ValidMarkedInvalid), r.counted(OtherMislabel)}
	if r.Abstained > 0 {
		counts = append(counts, terminal.Yellow.Sprintf("oracle_abstained %d", r.Abstained))
	}
	s.Line("  %s", counts)
	const shown = 20
	for _, m := range r.Mislabels[:min(shown, len(r.Mislabels))] {
		s.Line("    %s  is %s, and was marked %s", terminal.Red.Sprintf("%s", m.ID), m.Want, m.Got)
	}
	if len(r.Mislabels) > shown {
		s.Line("    and %d more, which --format json lists", len(r.Mislabels)-shown)
	}
	for _, rule := range r.Rules {
		s.Line("  %s %s: %s", rule.Tool, rule.Name, rule.words())
	}
	for _, gap := range r.Gaps {
		s.Line(
			"  %s %s",
			terminal.Yellow.Sprintf("%s", strings.TrimPrefix(gap.Tool+": could not construct", ": ")), gap.What,
		)
	}
}

func (r *Report) counted(kind string) terminal.Span {
	if n := r.Count(kind); n > 0 {
		return terminal.Red.Sprintf("%s %d", kind, n)
	}
	return terminal.Green.Sprintf("%s 0", kind)
}

func (r *Rule) words() terminal.Span {
	note := r.Note()
	if note != "" {
		note = "; " + note
	}
	switch place := r.Spot.Place(); r.Status() {
	case BrokenInRecording:
		return terminal.Plain.Sprintf("broken in a recording, by %s%s", strings.Join(r.Models, ", "), note)
	case BrokenByProbe:
		return terminal.Plain.Sprintf("broken only by a probe%s", note)
	case NeverBroken:
		return terminal.Red.Sprintf("never broken, perhaps dead (%s:%d): %s", place.File, place.Line, r.Note())
	}
	return terminal.Yellow.Sprintf("no breach could be constructed")
}

// Summarise writes the last line: what was found in all the suites, and what to do.
func Summarise(s *terminal.Screen, reports []*Report) {
	probes := 0
	mislabels := 0
	dead := 0
	for _, r := range reports {
		probes = probes + len(r.Probes)
		mislabels = mislabels + len(r.Mislabels)
		dead = dead + r.withStatus(NeverBroken)
	}
	s.Line(
		"%s, %d mislabelled. %s never broken.",
		terminal.Count(probes, "probe"), mislabels, terminal.Count(dead, "rule"),
	)
	if dead > 0 {
		s.Line("Correct or remove a rule that is never broken: it checks nothing.")
	}
	if mislabels > 0 {
		s.Line("A mislabelled probe is a bug in callpact. Report it with the suite, and its line from --output.")
	}
}
