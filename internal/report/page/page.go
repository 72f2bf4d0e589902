// Package page is the frame of the HTML report: its style, its script and the policy that lets nothing else run.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/report/chart"
	"github.com/callpact/callpact/internal/report/markup"
)

//go:embed assets/*.js assets/*.css assets/*.html
var assets embed.FS

// Page is one report.
type Page struct {
	Title string
	// Summary is markup, which can be read without scripts.
	Summary string
	// Data is what the script shows. Its shape is in assets/data.d.ts.
	Data *value.Value
}

// With these written as escapes, JSON can neither end its element nor hold a CI runner's command.
var inertJSON = strings.NewReplacer("<", `\u003c`, "#", `\u0023`)

// Write writes the page as one file.
func (p Page) Write(w io.Writer) error {
	style := strings.ReplaceAll(chart.Style, "\r", "") + read("page.css", "grid.css", "conversation.css")
	script := bundle(
		"dom.js",
		"address.js",
		"pager.js",
		"transcript.js",
		"conversation.js",
		"changes.js",
		"matching.js",
		"filters.js",
		"grid.js",
		"main.js",
	)
	var b markup.Builder
	b.Printf(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>%s</title>
`, hashSource(style), hashSource(script), p.Title)
	b.WriteString(
		"<style>" + style + "</style>\n</head>\n<body>\n" + `<svg class="patterns" width="0" height="0" aria-hidden="true">`,
	)
	chart.Patterns(&b)
	b.WriteString("</svg>\n<main>\n" + p.Summary + read("explorer.html") + "</main>\n")
	b.WriteString(`<script type="application/json" id="data">`)
	b.WriteString(inertJSON.Replace(p.Data.JSON()))
	b.WriteString("</script>\n" + `<script type="module">` + script + "</script>\n</body>\n</html>\n")
	_, err := io.WriteString(w, b.String())
	return err
}

// read joins assets. A browser hashes them without carriage returns, which a checkout may have added.
func read(names ...string) (text string) {
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err)
		}
		text += strings.ReplaceAll(string(content), "\r", "")
	}
	return text
}

// bundle makes one script of modules whose imports each take one line, and whose top-level names all differ.
func bundle(names ...string) string {
	var script strings.Builder
	for line := range strings.Lines(read(names...)) {
		if !strings.HasPrefix(line, "import ") {
			script.WriteString(strings.TrimPrefix(line, "export "))
		}
	}
	return script.String()
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
