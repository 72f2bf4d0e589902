package chart

import (
	"strings"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/report/markup"
)

const (
	width, margin = 760, 24
	barHeight     = 26
	lineHeight    = 22
	// An SVG cannot measure its text, so the legend is in a monospaced font, whose letters are this wide.
	letterWidth = 7.3
	titleLength = 72
	noteLength  = 110
)

const standaloneStyle = `.card { fill: var(--paper); stroke: var(--rule); }
text { fill: var(--ink); }
.soft { fill: var(--soft); }
`

// Standalone returns an SVG file with the charts one below the other. It brings its own
// background, since the page around it may have another theme than the system.
func Standalone(charts []Chart, footer []string) string {
	var body, b markup.Builder
	var description []string
	y := margin
	for _, c := range charts {
		y = c.draw(&body, y) + margin
		description = append(description, c.Suite+", "+c.Model+": "+c.Caption+".")
	}
	if len(charts) == 0 {
		description = []string{"Nothing is recorded."}
		body.Printf(`<text x="%d" y="%d">%s</text>`+"\n", margin, y+12, description[0])
		y += 16 + margin
	}
	if len(footer) > 0 {
		y = smallPrint(&body, y-12, footer) + margin
	}
	b.Printf(
		`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" font-size="14" `+
			`font-family="-apple-system, 'Segoe UI', 'Noto Sans', Helvetica, Arial, sans-serif">`+"\n",
		width,
		y,
	)
	b.Printf("<title>Cases by bucket, for each model</title>\n<desc>%s</desc>\n", strings.Join(description, " "))
	b.WriteString("<style>\n" + strings.ReplaceAll(Style, "\r", "") + standaloneStyle + "</style>\n")
	Patterns(&b)
	b.Printf(
		`<rect class="card" x=".5" y=".5" width="%d" height="%d" rx="8" fill="#fff" stroke="#d8dde3"/>`+"\n",
		width-1,
		y-1,
	)
	return b.String() + body.String() + "</svg>\n"
}

// draw writes one chart from y down, and returns where it ends.
func (c Chart) draw(b *markup.Builder, y int) int {
	model := value.Shorten(printable.Line(c.Model), titleLength*2/3)
	suite := value.Shorten(printable.Line(c.Suite), titleLength-utf8.RuneCountInString(model))
	b.Printf(
		`<text x="%d" y="%d" font-size="16" font-weight="600">%s<tspan class="soft" font-size="14" font-weight="400"> on %s</tspan></text>`+"\n",
		margin,
		y+14,
		model,
		suite,
	)
	y += 14 + lineHeight
	b.Printf(`<text x="%d" y="%d">%s</text>`+"\n", margin, y, c.Caption)
	y += 12
	b.Printf(`<svg x="%d" y="%d" width="%d" height="%d">`, margin, y, width-2*margin, barHeight)
	c.Bar(b)
	b.Printf("</svg>\n")
	y += barHeight + 12
	x := margin
	for _, s := range c.Segments {
		const afterSwatch, between = 6, 20
		needed := SwatchSize + afterSwatch + int(letterWidth*float64(utf8.RuneCountInString(s.Label)))
		if x+needed > width-margin {
			x, y = margin, y+lineHeight
		}
		s.Swatch(b, x, y)
		b.Printf(
			`<text x="%d" y="%d" font-size="12" font-family="ui-monospace, Menlo, Consolas, monospace">%s</text>`+"\n",
			x+SwatchSize+afterSwatch,
			y+11,
			s.Label,
		)
		x += needed + between
	}
	return smallPrint(b, y+SwatchSize+4, c.Notes)
}

func smallPrint(b *markup.Builder, y int, lines []string) int {
	for _, line := range lines {
		y += 18
		b.Printf(
			`<text class="soft" x="%d" y="%d" font-size="12">%s</text>`+"\n",
			margin,
			y,
			value.Shorten(printable.Line(line), noteLength),
		)
	}
	return y
}
