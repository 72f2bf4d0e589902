//go:build browser

package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/check"
)

func TestTwoThousandCheckedConversationsArePaged(t *testing.T) {
	var log strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&log, `{"id": "chat-%d", "model": "m", "tools": [{"name": "refund", "input_schema": {"properties": {"cents": {"maximum": 1997}}}}], "messages": [`+
			`{"role": "user", "content": "Refund me."}, {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "refund", "input": {"cents": %[1]d}}]},`+
			`{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "paid"}]}, {"role": "assistant", "content": "Done."},`+
			`{"role": "user", "content": "<b>Thanks</b>"}]}`+"\n", i)
	}
	summary := check.NewSummary(nil, check.SummaryOptions{Cases: true, Details: true})
	reader := check.Reader{Stdin: strings.NewReader(log.String()), Batch: func(items []check.Item) error {
		for _, item := range items {
			verdicts, err := check.Checker{}.Check(item)
			if err != nil {
				return err
			}
			summary.Add(new(verdicts[0].Digest()))
		}
		return nil
	}}
	b := openChecked(t, summary.Report(0, reader.Read(nil)))
	b.want(".breaches :is(.badge, .link)", "2", "schema:maximum:cents", "chat-1998, call 1")
	b.want("#grids .status", "Cases 1–50 of 2,000")
	if elements := evaluate[int](b, `document.querySelectorAll("*").length`); elements > 2000 {
		t.Errorf("the page has %d elements", elements)
	}
	b.click(cell(1, 1))
	b.want("dialog[open] :is(h2, mark, .said, .steps code)", "chat-1998", "callpact import --id chat-1998 --turn 1 -", "Refund me.", `"cents": 1998`, "Done.", "<b>Thanks</b>")
}
