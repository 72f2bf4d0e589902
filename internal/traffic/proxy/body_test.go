package proxy

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

func TestCompressedRequestsAreRead(t *testing.T) {
	const body = `{"model":"m"}`
	for encoding, packer := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"Deflate": func(w io.Writer) io.WriteCloser { raw, _ := flate.NewWriter(w, 1); return raw },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd":    func(w io.Writer) io.WriteCloser { packer, _ := zstd.NewWriter(w); return packer },
	} {
		var packed strings.Builder
		w := packer(&packed)
		io.WriteString(w, body)
		w.Close()
		for sent, readable := range map[string]bool{packed.String(): true, packed.String()[:packed.Len()/2]: false} {
			r := httptest.NewRequest("POST", "/v1/messages", strings.NewReader(sent))
			r.Header.Set("Content-Encoding", encoding)
			if _, text, refusal := new(Requests).Read(r); readable != (refusal == nil) || readable && text != body {
				t.Errorf("%s, whole %t: got %q, %v", encoding, readable, text, refusal)
			}
		}
	}
}

func TestBodiesAreReadByWhatTheySay(t *testing.T) {
	for _, c := range [][3]string{
		{"application/x-www-form-urlencoded", "b=1&a=x+y&b=2", `{"a":"x y","b":["1","2"]}`},
		{"multipart/form-data; boundary=q7", "--q7\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--q7--\r\n", `{"a":"1"}`},
		{"text/plain", "a=1", `"a=1"`},
	} {
		if got := bodyValue(c[0], c[1]).JSON(); got != c[2] {
			t.Errorf("%s gives %s", c[0], got)
		}
	}
	if bodyValue("", "\xff\x01").Text == bodyValue("", "\xfe\x01").Text {
		t.Error("two binary bodies read the same")
	}
}
