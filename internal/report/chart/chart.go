// Package chart draws a model's cases by bucket, in SVG. Each bucket has a pattern as well as a colour.
package chart

import (
	_ "embed"

	"github.com/callpact/callpact/internal/report/markup"
)

// Style holds the colours of the buckets, for light and dark.
//
//go:embed chart.css
var Style string

// Chart is one model on one suite.
type Chart struct {
	Suite, Model string
	// Caption is the sentence that the chart illustrates.
	Caption  string
	Segments []Segment
	// Notes are small print.
	Notes []string
}

// Segment is one bucket.
type Segment struct {
	Bucket string
	Cases  int
	// Label is the bucket with its count, for the legend.
	Label string
}

// textures are drawn on a tile of 8 by 8. The colour serves viewers that do not know CSS variables.
var textures = [...]struct{ bucket, colour, path string }{
	{"valid", "#2c8c6b", ""},
	{"semantic_violation", "#d9930d", "M-2 2l4-4M0 8l8-8M6 10l4-4"},
	{"schema_violation", "#d1493f", "M0 0l8 8M0 8l8-8"},
	{"unknown_tool", "#8f5bd0", "M4 0v8"},
	{"parse_failure", "#bf4587", "M0 2h8M0 6h8"},
	{"no_call", "#8a94a0", "M1 2h2M5 6h2"},
	{"provider_error", "#3f77c9", "M-2 6l4 4M0 0l8 8M6-2l4 4"},
	{"validator_disagreement", "#1c2128", "M4 0v8M0 4h8"},
}

// Patterns writes the definitions that bars and swatches refer to. A document needs them once.
func Patterns(b *markup.Builder) {
	b.Printf("<defs>\n")
	for _, t := range textures {
		b.Printf(
			`<pattern id="%[1]s" class="%[1]s" width="8" height="8" patternUnits="userSpaceOnUse"><rect width="8" height="8" fill="%[2]s"/>`,
			t.bucket,
			t.colour,
		)
		if t.path != "" {
			b.Printf(`<path d="%s" fill="none" stroke="#fff" stroke-width="1.25" stroke-opacity=".75"/>`, t.path)
		}
		b.Printf("</pattern>\n")
	}
	b.Printf("</defs>\n")
}

// Bar writes the stacked bar, which fills whatever svg element is around it.
func (c Chart) Bar(b *markup.Builder) {
	total, before := 0, 0
	for _, s := range c.Segments {
		total += s.Cases
	}
	percent := func(cases int) float64 { return 100 * float64(cases) / float64(total) }
	for _, s := range c.Segments {
		if s.Cases == 0 {
			continue
		}
		b.Printf(
			`<rect x="%.2f%%" width="%.2f%%" height="100%%" fill="url(#%s)"><title>%s</title></rect>`,
			percent(before),
			percent(s.Cases),
			s.Bucket,
			s.Label,
		)
		if before > 0 {
			b.Printf(
				`<line class="gap" x1="%.2[1]f%%" x2="%.2[1]f%%" y2="100%%" stroke="#fff" stroke-width="2"/>`,
				percent(before),
			)
		}
		before += s.Cases
	}
}

// SwatchSize is the side of a Swatch.
const SwatchSize = 14

// Swatch writes a sample of the bucket's pattern, for a legend.
func (s Segment) Swatch(b *markup.Builder, x, y int) {
	b.Printf(
		`<rect x="%[1]d" y="%[2]d" width="%[3]d" height="%[3]d" rx="3" fill="url(#%[4]s)"/>`,
		x,
		y,
		SwatchSize,
		s.Bucket,
	)
}
