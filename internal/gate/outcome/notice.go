package outcome

import "github.com/callpact/callpact/internal/base/source"

// The kinds of notice.
const (
	// Warning is something in a suite that is unlikely to be meant.
	Warning = "warning"
	// ContractEdit is a part of a contract that was removed or changed since the base.
	ContractEdit = "contract"
	// Narrowed says what a filter left unchecked.
	Narrowed = "not checked"
)

// Notice is something that a reviewer should see, and that does not fail the gate.
type Notice struct {
	Kind, Message string
	// Diff shows a change in a few lines.
	Diff  []string
	Place source.Place
}
