package report_test

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/reporttest"
	"github.com/callpact/callpact/internal/report"
)

func TestSVGDrawsEachModelToScale(t *testing.T) {
	wantInOrder(t, rendered(t, "svg", reporttest.Depot(t).Replay(), report.Options{}),
		">openai/large<", "a schema check passes 4 of 4, the contract passes 3",
		`x="0.00%" width="75.00%" height="100%" fill="url(#valid)"`, `x="75.00%" width="25.00%" height="100%" fill="url(#semantic_violation)"`,
		">openai/small<", "a schema check passes 2 of 4, the contract passes 1", ">no_call 1</text>")
}

func TestSVGHoldsOnlyItsOwnElements(t *testing.T) {
	own := strings.Fields("svg title desc style defs pattern rect path line text tspan")
	decoder := xml.NewDecoder(strings.NewReader(rendered(t, "svg", reporttest.HostileReport(t), report.Options{})))
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if start, is := token.(xml.StartElement); is && !slices.Contains(own, start.Name.Local) {
			t.Errorf("it holds <%s>", start.Name.Local)
		}
	}
}
