package cassette

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// text returns a body as the client read it.
func (r *reader) text(b body) (string, *source.Error) {
	if !b.content.Given() {
		return "", nil
	}
	stored := b.content.Text
	if b.content.Kind != value.String {
		stored = b.content.JSON()
	}
	raw, err := unpack(stored, b.packing)
	if err != nil {
		return "", r.fault(b.content, "this body is not valid %s; record the cassette again", b.packing)
	}
	text, err := decompress(raw, b.contentEncoding)
	r.room -= len(text)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return "", r.fault(b.content, "this body is compressed with %s, and only gzip and deflate can be read; "+
			"record it again with the header Accept-Encoding: gzip, or have the recorder decode responses", value.Quote(b.contentEncoding))
	case err != nil:
		return "", r.fault(b.content, "this compressed body is damaged (%v); record the cassette again", err)
	case len(text) > limits.ResponseBytes:
		return "", r.fault(
			b.content,
			"this body is larger than the limit of %d MiB; remove its interaction",
			limits.ResponseBytes>>20,
		)
	case r.room <= 0:
		return "", r.fault(
			b.content,
			"the bodies up to here are larger than the limit of %d MiB in all; split the cassette",
			limits.FileBytes>>20,
		)
	}
	return text, nil
}

func unpack(stored, packing string) (string, error) {
	if packing == "" {
		return stored, nil
	}
	decode, chunks := decodeBase64, []value.Value{*value.NewString(stored)}
	if packing == "hex" {
		decode = hex.DecodeString
	}
	if list, _ := value.Parse(stored); list.Is(value.Array) { // Polly.js packs each chunk of a body by itself
		chunks = list.Kids
	}
	var raw strings.Builder
	for _, chunk := range chunks {
		decoded, err := decode(chunk.Text)
		if err != nil {
			return "", err
		}
		raw.Write(decoded)
	}
	return raw.String(), nil
}

func decodeBase64(text string) ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
}

// decompress goes by the bytes first, because recorders keep the header of a body that they have
// decoded, and filters drop that of one they have not. It stops one byte past the limit.
func decompress(raw, encoding string) (string, error) {
	var stream io.Reader
	var err error
	switch {
	case strings.HasPrefix(raw, "\x1f\x8b"):
		stream, err = gzip.NewReader(strings.NewReader(raw))
	case utf8.ValidString(raw):
		return raw, nil
	case len(raw) > 1 && raw[0] == 0x78 && (0x7800+int(raw[1]))%31 == 0:
		stream, err = zlib.NewReader(strings.NewReader(raw))
	case encoding == "deflate":
		stream = flate.NewReader(strings.NewReader(raw))
	case encoding == "br" || encoding == "zstd":
		err = errors.ErrUnsupported
	default:
		return raw, nil
	}
	if err != nil {
		return "", err
	}
	var text strings.Builder
	_, err = io.Copy(&text, io.LimitReader(stream, limits.ResponseBytes+1))
	if errors.Is(err, io.ErrUnexpectedEOF) && text.Len() > 0 {
		err = nil // a client may hang up at a stream's last event; the protocol tells whether it is whole
	}
	return text.String(), err
}
