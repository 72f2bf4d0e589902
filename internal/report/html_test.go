package report_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/reporttest"
	"github.com/callpact/callpact/internal/report"
)

// What the page does in a browser is tested in the folder browser.

func TestHTMLKeepsHostileTextOutOfItsMarkup(t *testing.T) {
	text := rendered(t, "html", reporttest.HostileReport(t), report.Options{})
	if strings.Count(text, "<script") != 2 || strings.Count(text, "</script") != 2 || strings.Contains(text, "<img") {
		t.Fatal("the page has elements that are not its own")
	}
	_, data, _ := strings.Cut(text, `id="data">`)
	data, _, _ = strings.Cut(data, "</script>")
	if !json.Valid([]byte(data)) {
		t.Errorf("the data is not JSON: %s", data)
	}
}

func TestHTMLHoldsARepeatedTurnOnce(t *testing.T) {
	if size := len(rendered(t, "html", reporttest.Crowd(t, 10_000), report.Options{})); size > 1_500_000 {
		t.Errorf("10,000 equal answers take %d bytes", size)
	}
}
