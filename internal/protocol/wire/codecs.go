package wire

import "slices"

// Codecs are protocols, for the work on a body whose own protocol is not known, or that a gateway
// may have mixed with another's.
type Codecs []Codec

// Gather returns the keys that any of the protocols lists in one of its traits.
func (c Codecs) Gather(trait func(*Traits) []string) (keys []string) {
	for _, codec := range c {
		for _, key := range trait(codec.Traits()) {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
