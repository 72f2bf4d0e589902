package schema

import "github.com/callpact/callpact/internal/base/value"

// AskOracle returns the oracle's own answer, in which the built-in checker has no part.
func (s *Schema) AskOracle(v *value.Value) (valid, answered bool) {
	valid, reason := s.oracle.judge(s.root, v, 0)
	return valid, reason == ""
}

// PlainPattern rewrites an ECMAScript pattern in RE2's syntax, but for its lookarounds and
// backreferences. It returns "" for a malformed one.
func PlainPattern(source string) string {
	plain, _, err := translatePattern(source)
	if err != nil {
		return ""
	}
	return plain
}

// FormatExample returns a text in a well-known format, or "" for any other name.
func FormatExample(name string) string {
	if known := formats[name]; known != nil {
		return known.example
	}
	return ""
}
