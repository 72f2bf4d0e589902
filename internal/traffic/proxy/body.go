package proxy

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// readAll reads what should come to about that many bytes.
func readAll(body io.Reader, expected int64) (string, error) {
	var text strings.Builder
	text.Grow(int(min(max(expected, 0), limits.ResponseBytes)))
	buffer := copyBuffers.Get().(*[64 << 10]byte)
	defer copyBuffers.Put(buffer)
	if _, err := io.CopyBuffer(&text, io.LimitReader(body, limits.ResponseBytes+1), buffer[:]); err != nil {
		return "", fmt.Errorf("the request's body is cut off or damaged (%w)", err)
	}
	if text.Len() > limits.ResponseBytes {
		return "", fmt.Errorf("the request is larger than the limit of %d MiB", limits.ResponseBytes>>20)
	}
	return text.String(), nil
}

// ReadBody returns a request's body as it was sent, and without its compression.
func ReadBody(r *http.Request) (raw, plain string, err error) {
	if r.Body == nil {
		return "", "", nil
	}
	defer r.Body.Close()
	raw, err = readAll(r.Body, r.ContentLength)
	plain = raw
	for _, encoding := range slices.Backward(strings.Split(strings.Join(r.Header.Values("Content-Encoding"), ","), ",")) {
		if err == nil && plain != "" {
			plain, err = decompress(plain, strings.ToLower(strings.TrimSpace(encoding)))
		}
	}
	return raw, plain, err
}

func decompress(text, encoding string) (plain string, err error) {
	var stream io.Reader = strings.NewReader(text)
	switch encoding {
	case "", "identity":
		return text, nil
	case "gzip", "x-gzip":
		stream, err = gzip.NewReader(stream)
	case "deflate": // which clients send with zlib's wrapping or without
		stream, err = zlib.NewReader(stream)
		if err != nil {
			stream, err = flate.NewReader(strings.NewReader(text)), nil
		}
	case "br":
		stream = brotli.NewReader(stream)
	case "zstd":
		var decoder *zstd.Decoder
		decoder, err = zstd.NewReader(
			stream,
			zstd.WithDecoderConcurrency(1),
			zstd.WithDecoderMaxWindow(4*limits.ResponseBytes),
		)
		if err == nil {
			defer decoder.Close()
		}
		stream = decoder
	default:
		return "", fmt.Errorf("the request is compressed with %s; use gzip, deflate, zstd or br", value.Quote(encoding))
	}
	if err != nil {
		return "", fmt.Errorf("the request's body is not %s (%w)", encoding, err)
	}
	return readAll(stream, 0)
}

// bodyValue reads any body into what it says, so that a form's order or its random boundary does not count.
func bodyValue(contentType, text string) *value.Value {
	if text == "" {
		return nil
	}
	if parsed, err := value.Parse(text); err == nil && parsed.Kind >= value.Array {
		return parsed
	}
	switch kind, parameters, _ := mime.ParseMediaType(contentType); {
	case kind == "application/x-www-form-urlencoded" && strings.Contains(text, "="):
		if fields, err := url.ParseQuery(text); err == nil {
			return fieldsValue(fields)
		}
	case strings.HasPrefix(kind, "multipart/"):
		if fields, err := readParts(multipart.NewReader(strings.NewReader(text), parameters["boundary"])); err == nil {
			return fieldsValue(fields)
		}
	}
	return textValue(text)
}

func readParts(parts *multipart.Reader) (url.Values, error) {
	fields := url.Values{}
	for {
		part, err := parts.NextPart()
		if err == io.EOF {
			return fields, nil
		} else if err != nil {
			return nil, err
		}
		text, err := readAll(part, 0)
		if err != nil {
			return nil, err
		}
		fields.Add(strings.TrimSpace(part.FormName()+" "+part.FileName()), text)
	}
}

func fieldsValue(fields url.Values) *value.Value {
	if len(fields) == 0 {
		return nil
	}
	object := value.NewObject()
	for name, texts := range fields {
		field := value.Map(texts, textValue)
		if len(texts) == 1 {
			field = field.At(0)
		}
		object.Kids = append(object.Kids, field.Named(strings.ToValidUTF8(name, "?")))
	}
	object.Kids = object.SortedMembers()
	return object
}

func textValue(text string) *value.Value {
	if !utf8.ValidString(text) {
		text = fmt.Sprintf("(%d bytes, %s)", len(text), value.Hash(text))
	}
	return value.NewString(text)
}

var copyBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}
