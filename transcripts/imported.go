package transcripts

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Imported is what an import did.
type Imported struct {
	// Suite is the name of the suite that took the conversations.
	Suite string
	Runs  []Count
	// Remaining is a step that is left to the user, if any.
	Remaining string
	// PassedOver are the JSON files in folders that held no conversation.
	PassedOver []string
}

// Count is what an import did for one model.
type Count struct {
	Model string
	// Skipped were in the run already. Grown are those of the Imported that replaced their own beginnings.
	Imported, Skipped, Grown int
}

// Value returns what `callpact import --format json` prints.
func (i Imported) Value() *value.Value {
	runs := value.Map(i.Runs, func(c Count) *value.Value {
		return value.NewObject("model", c.Model, "imported", c.Imported, "skipped", c.Skipped, "grown", c.Grown)
	})
	return value.NewObject("suite", i.Suite, "remaining", value.UnlessZero(i.Remaining), "runs", runs)
}

// Print writes what `callpact import` prints.
func (i Imported) Print(out *terminal.Screen) {
	for _, c := range i.Runs {
		run := terminal.Bold.Sprintf("%s  %s", i.Suite, c.Model)
		out.Line("%s  imported %s", run, terminal.Count(c.Imported, "transcript"))
		if c.Grown > 0 {
			out.Line("  %d of them had grown since an earlier import", c.Grown)
		}
		if c.Skipped > 0 {
			out.Line("  skipped %d that the run holds already", c.Skipped)
		}
	}
	out.Block("", i.Remaining)
	out.Line("Pin their verdicts with: callpact accept %s", terminal.Argument(i.Suite))
}
