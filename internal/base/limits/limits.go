// Package limits holds every bound on input size and work, so that docs/limits.md has one source.
package limits

const (
	// FileBytes bounds a suite's side file, a transcript, a golden or a JSON cassette.
	FileBytes = 256 << 20
	// YAMLBytes bounds a YAML file, which costs far more to parse than JSON.
	YAMLBytes = 32 << 20
	// YAMLEntries bounds its lines and commas, since the parser's memory follows those.
	YAMLEntries = 2_000_000
	// LineBytes bounds one line of `check` input.
	LineBytes = 64 << 20
	// WindowBytes bounds the lines of a log that wait for later ones to extend them.
	WindowBytes = 16 << 20
	// ConversationBytes bounds the records of one conversation of a log.
	ConversationBytes = 128 << 20
	// KeptConversations and KeptBytes bound the history that a guard or a gateway keeps by id, and
	// ForgottenConversations the ids of which it still knows that it has lost that.
	KeptConversations, KeptBytes, ForgottenConversations = 10_000, 256 << 20, 200_000
	// GatewayRequests and GatewayBytes bound the requests that a gateway has open, and the bytes that it holds for
	// them.
	GatewayRequests, GatewayBytes = 10_000, 1 << 30
	// MetricLabels bounds the combinations of model, tool and rule that its metrics tell apart.
	MetricLabels = 5000
	// TalliedModels bounds the models in a report of `check`, and RankedClauses each one's schema clauses and errors.
	TalliedModels, RankedClauses = 100, 100
	// ListedRecords bounds the failing records that its HTML and JUnit list, and those that pass.
	ListedRecords = 10_000
	// FailingDetailBytes and PassingDetailBytes bound the text of the conversations that its HTML shows whole.
	FailingDetailBytes, PassingDetailBytes = 16 << 20, 2 << 20
	// ResponseBytes bounds a provider's response or a tool's result.
	ResponseBytes = 32 << 20
	// AttachedTextBytes and AttachedBinaryBytes bound the parts of an MCP result that are kept whole,
	// and not by digest.
	AttachedTextBytes, AttachedBinaryBytes = 64 << 10, 256
	// OtherExchanges and OtherBytes bound an agent's exchanges with services and the like, in one case.
	OtherExchanges = 10_000
	OtherBytes     = 128 << 20
	// StdoutBytes bounds the output of an agent that is pinned for one case.
	StdoutBytes = 1 << 20
	// ArgumentBytes bounds the arguments of one call.
	ArgumentBytes = 2 << 20
	// ImageBytes bounds the file of an image in a case.
	ImageBytes = 20 << 20
	// Depth bounds the nesting of arrays and objects.
	Depth = 128
	// Values bounds the values in one JSON text, each of which takes far more memory than its bytes.
	Values = 4_000_000
	// NumberLength bounds the characters of one number.
	NumberLength = 1000
	// Exponent bounds the power of ten that a number is written with.
	Exponent = 1000
	// AliasValues bounds the values that YAML aliases may add to one file.
	AliasValues = 1_000_000
	// SchemaSteps bounds the subschema visits for one value.
	SchemaSteps = 2_000_000
	// PatternSteps bounds the backtracking of the patterns for one value.
	PatternSteps = 50_000_000
	// RuleCost bounds one `assert`, in CEL cost units.
	RuleCost = 1_000_000
	// Suggestions is the largest list that is searched for a "did you mean".
	Suggestions = 10_000
)
