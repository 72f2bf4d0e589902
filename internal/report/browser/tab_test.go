//go:build browser

// Package browser_test drives the HTML report in headless Chromium. Start it with run.sh.
package browser_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
)

// browser is shared by the tests, which each open a tab in it.
var browser context.Context

func TestMain(m *testing.M) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-component-update", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	var closeBrowser context.CancelFunc
	browser, closeBrowser = chromedp.NewContext(allocator)
	defer closeBrowser()
	if err := chromedp.Do(browser, chromedp.Navigate("about:blank")); err != nil {
		fmt.Fprintf(os.Stderr, "Chromium did not start: %v; put chromium on PATH, or name it in CHROMIUM\n", err)
		stop()
		os.Exit(1)
	}
	m.Run()
}

// tab shows one report.
type tab struct {
	t   *testing.T
	ctx context.Context

	mutex sync.Mutex
	// incidents are uncaught errors, refusals by the page's policy, and requests for anything but the page.
	incidents []string
}

// open shows a report from a file, as a user would. Any incident fails the test.
func open(t *testing.T, r *outcome.Report) *tab {
	t.Helper()
	return openPage(t, func(w io.Writer) error { return report.HTML(w, r, report.Options{}) })
}

func openChecked(t *testing.T, c *outcome.Checked) *tab {
	t.Helper()
	html := report.Formats[slices.Index(report.FormatNames(), "html")]
	return openPage(t, func(w io.Writer) error { return html.WriteChecked(w, c, report.Options{}) })
}

func openPage(t *testing.T, render func(io.Writer) error) *tab {
	t.Helper()
	var page bytes.Buffer
	path := filepath.Join(t.TempDir(), "report.html")
	if err := cmp.Or(render(&page), os.WriteFile(path, page.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	b := &tab{t: t}
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithListener(func(event any) { b.note(event, address) }))
	b.ctx = ctx
	t.Cleanup(func() {
		closeTab()
		for _, incident := range b.takeIncidents() {
			t.Error(incident)
		}
	})
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(address))
	return b
}

func (b *tab) note(event any, address string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if asked := event.Request.URL; asked != address && !strings.HasPrefix(asked, "data:") {
			b.incidents = append(b.incidents, "the page asked for "+asked)
		}
	case *runtime.EventExceptionThrown:
		b.incidents = append(b.incidents, "the page threw: "+event.ExceptionDetails.Exception.Description)
	case *cdplog.EventEntryAdded:
		if event.Entry.Level == "error" {
			b.incidents = append(b.incidents, "the browser logged: "+event.Entry.Text)
		}
	}
}

func (b *tab) takeIncidents() (taken []string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	taken, b.incidents = b.incidents, nil
	return taken
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

func (b *tab) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%q)].map((e) => e.textContent.trim())`, selector)
}

func (b *tab) want(selector string, texts ...string) {
	b.t.Helper()
	got := b.texts(selector)
	for tries := 0; tries < 20 && !slices.Equal(got, texts); tries++ { // the page may still be drawing
		time.Sleep(50 * time.Millisecond)
		got = b.texts(selector)
	}
	if !slices.Equal(got, texts) {
		b.t.Errorf("%s shows %q, want %q", selector, got, texts)
	}
}

// click checks first, for chromedp would wait for ever for an element that is not there.
func (b *tab) click(selector string) {
	b.t.Helper()
	if len(b.texts(selector)) == 0 {
		b.t.Fatalf("there is no %s", selector)
	}
	// A click that comes before the scroll has been drawn lands on something else.
	evaluate[bool](b, `document.querySelector(%q).scrollIntoView({block: "center"});
		new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`, selector)
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// set gives a filter a value, and checks that it took.
func (b *tab) set(id, value string) {
	b.t.Helper()
	const script = `{ const e = document.getElementById(%q); e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true})); e.value }`
	if got := evaluate[string](b, script, id, value); got != value {
		b.t.Fatalf("%s has no choice %q", id, value)
	}
}

func (b *tab) setTheme(theme string) {
	b.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) screenshot(name string) {
	b.t.Helper()
	folder := os.Getenv("SCREENSHOTS")
	if folder == "" {
		return
	}
	image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	err = cmp.Or(err, os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, name+".png"), image, 0o644))
	if err != nil {
		b.t.Fatal(err)
	}
}

// cell selects a grid's cell, by its row and its model, both counted from 1.
func cell(row, model int) string {
	return fmt.Sprintf(".grid tbody tr:nth-child(%d) td:nth-of-type(%d) .cell", row, model)
}
