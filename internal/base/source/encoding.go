package source

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\uFEFF"

// Decode turns UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends, into a File.
func Decode(name, raw string) (*File, error) {
	if wide := wideEncoding(raw); wide != nil {
		raw, _ = wide.NewDecoder().String(raw) // these decoders replace what they cannot read
	}
	raw = strings.TrimPrefix(raw, byteOrderMark)
	if strings.IndexByte(raw, '\r') >= 0 {
		raw = strings.ReplaceAll(strings.ReplaceAll(raw, "\r\n", "\n"), "\r", "\n")
	}
	file := &File{Name: name, Text: raw}
	if at := strings.IndexByte(raw, 0); at >= 0 {
		return nil, file.Errorf(at, "found a NUL byte, so this is not a text file; save it as UTF-8 text")
	}
	text, mixedAt := ToUTF8(raw)
	if mixedAt >= 0 {
		return nil, file.Errorf(mixedAt, "%s", MixedEncodings)
	}
	file.Text = text
	return file, nil
}

// MixedEncodings is the message for a text that ToUTF8 cannot read.
const MixedEncodings = "found a byte that is not UTF-8 in text that otherwise is; save it all as UTF-8"

// ToUTF8 returns a text that is UTF-8 as it is, and reads any other as Windows-1252.
// If the text mixes the two, it returns the offset of the first stray byte, and otherwise -1.
func ToUTF8(raw string) (text string, mixedAt int) {
	if utf8.ValidString(raw) {
		return raw, -1
	}
	stray, multibyte := -1, false
	for i := 0; i < len(raw); {
		r, size := utf8.DecodeRuneInString(raw[i:])
		if r == utf8.RuneError && size == 1 && stray < 0 {
			stray = i
		}
		multibyte = multibyte || size > 1
		i += size
	}
	if multibyte {
		return "", stray
	}
	text, _ = charmap.Windows1252.NewDecoder().String(raw)
	return text, -1
}

// Narrow returns a stream without its byte order mark, with UTF-16 and UTF-32 turned into UTF-8.
func Narrow(stream io.Reader) *bufio.Reader {
	const bufferBytes = 64 << 10
	reader := bufio.NewReaderSize(stream, bufferBytes)
	start, _ := reader.Peek(4)
	if wide := wideEncoding(string(start)); wide != nil {
		reader = bufio.NewReaderSize(wide.NewDecoder().Reader(reader), bufferBytes)
	}
	if start, _ = reader.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = reader.Discard(len(byteOrderMark)) // already buffered
	}
	return reader
}

// wideEncoding tells UTF-16 and UTF-32 by their mark, or UTF-16 by the zeros in an ASCII start.
func wideEncoding(start string) encoding.Encoding {
	switch {
	case strings.HasPrefix(start, "\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case strings.HasPrefix(start, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case strings.HasPrefix(start, "\xff\xfe"), len(start) >= 4 && start[0] != 0 && start[1] == 0 && start[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(start, "\xfe\xff"), len(start) >= 4 && start[0] == 0 && start[1] != 0 && start[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}
