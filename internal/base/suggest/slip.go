package suggest

// Slip returns a candidate that is one slip of the hand from the name, or "". It is for where
// the candidates are not all that there are, so that a name which is only like one may be right.
func Slip(name string, candidates []string) string {
	for _, candidate := range candidates {
		fits := min(len(name), len(candidate)) > 3 && max(len(name), len(candidate)) <= longestName
		if fits && name[0] == candidate[0] && distance(name, candidate, 2) == 1 {
			return candidate
		}
	}
	return ""
}
