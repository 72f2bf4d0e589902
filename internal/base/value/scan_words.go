package value

import (
	"encoding/binary"
	"math/bits"
)

// These look at the inside of a string in words of eight bytes.

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

// wordAt returns eight bytes, which are zero past the text's end.
func wordAt(text string, at int) uint64 {
	rest := text[at:]
	if len(rest) >= 8 {
		return binary.LittleEndian.Uint64([]byte(rest[:8]))
	}
	var last [8]byte
	copy(last[:], rest)
	return binary.LittleEndian.Uint64(last[:])
}

// bytesOf sets the high bit of each of a word's bytes that is c.
func bytesOf(word uint64, c byte) uint64 {
	word ^= lowBits * uint64(c)
	return ^(word&^highBits + ^uint64(highBits) | word) & highBits
}

// stopsIn sets the high bit of a word's first quote, backslash or control character, and of no byte before it.
func stopsIn(word uint64) uint64 {
	// Flipping that bit swaps quote and space, so one comparison finds quotes and control characters.
	quotes := word ^ (lowBits * 2)
	slashes := word ^ (lowBits * '\\')
	return (quotes - lowBits*'!' | (slashes - lowBits)) &^ word & highBits
}

// plainRun returns where the next quote, backslash or control character is, or the end, and the bytes up to about
// there, or-ed.
func plainRun(text string, at int) (end int, seen uint64) {
	for ; ; at += 8 {
		word := wordAt(text, at)
		seen |= word
		if stops := stopsIn(word); stops != 0 {
			return at + bits.TrailingZeros64(stops)/8, seen
		}
	}
}

// quotingRun is plainRun, but may pass escaped quotes too. JSON inside a string has one every few bytes.
func quotingRun(text string, at int) (end int) {
	var slashes uint64
	for ; ; at += 8 {
		word := wordAt(text, at)
		own := bytesOf(word, '\\')
		if !onlyQuotes(word, own, slashes) {
			break
		}
		slashes = own
	}
	end, _ = plainRun(text, at-int(slashes>>63))
	return end
}

// onlyQuotes reports whether a word has no escapes but those of quotes, and nothing that ends a string. It is given
// the word's backslashes, and those of the word before it.
func onlyQuotes(word, slashes, earlier uint64) bool {
	escaped := slashes<<8 | earlier>>56
	controls := (word - lowBits*' ') &^ word & highBits
	return escaped^bytesOf(word, '"')|controls == 0
}

// appendQuotingRun appends the whole words that quotingRun would pass, without their backslashes.
func appendQuotingRun(out []byte, text string, at int) (_ []byte, end int) {
	var slashes uint64
	for ; ; at += 8 {
		word := wordAt(text, at)
		own := bytesOf(word, '\\')
		if !onlyQuotes(word, own, slashes) {
			return out, at - int(slashes>>63)
		}
		slashes = own
		length := len(out) + 8 - bits.OnesCount64(own)
		// Few words have more than two, and taking out none costs less than a wrong guess at a branch.
		word, own = withoutFirst(withoutFirst(word, own))
		for own != 0 {
			word, own = withoutFirst(word, own)
		}
		out = binary.LittleEndian.AppendUint64(out, word)[:length]
	}
}

// withoutFirst takes the first marked byte, if any, out of a word and out of the marks.
func withoutFirst(word, marks uint64) (shorter, otherMarks uint64) {
	before := marks&-marks>>7 - 1
	return word&before | word>>8&^before, marks & (marks - 1) >> 8
}
