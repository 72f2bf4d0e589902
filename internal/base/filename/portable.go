// Package filename turns case ids and model names into file names that are safe on every system.
// Stored workspaces depend on this mapping, so it never changes.
package filename

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

const longest = 80

// Name returns a name that is already lower-case letters, digits, '.', '_' and '-' as it is, with
// '/' as '+' and ':' as '@'. Any other becomes what can be kept of it, '=' and a hash of the whole.
// Different names never share a result, even where letter case is ignored.
func Name(name string) string {
	exact := name != "" && len(name) <= longest
	kept := strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9', r == '.', r == '_', r == '-':
			return r
		case r == '/':
			return '+'
		case r == ':':
			return '@'
		}
		exact = false
		if 'A' <= r && r <= 'Z' {
			return r
		}
		return '-'
	}, name)
	stem, _, _ := strings.Cut(kept, ".")
	if exact && strings.Trim(kept, ".") == kept && kept[0] != '_' && kept[0] != '-' && !isWindowsDevice(stem) {
		return kept
	}
	kept = strings.TrimLeft(strings.ReplaceAll(kept, ".", "-"), "_-")
	return kept[:min(len(kept), longest-20)] + "=" + value.Hash(name)[:12]
}

func isWindowsDevice(stem string) bool {
	numbered := len(stem) == 4 && '0' <= stem[3] && stem[3] <= '9'
	return stem == "con" || stem == "prn" || stem == "aux" || stem == "nul" ||
		numbered && (stem[:3] == "com" || stem[:3] == "lpt")
}
