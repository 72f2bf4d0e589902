package source

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

func named(t *testing.T, name string) Encoding {
	t.Helper()
	encoding, err := EncodingNamed(name)
	if err != nil {
		t.Fatal(err)
	}
	return encoding
}

func TestAByteOrderMarkDecidesWhateverIsNamed(t *testing.T) {
	clean := strings.Repeat("a: café € 😀\n", 500)
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, raw := range []string{"\uFEFF" + clean, little, big} {
		for _, encoding := range []Encoding{{}, named(t, "windows-1251")} {
			if file, err := encoding.Decode("f", raw); err != nil || file.Text != clean {
				t.Errorf("%.9q in %q is misread: %v", raw, encoding.name, err)
			}
		}
		if text, err := io.ReadAll(Narrow(iotest.OneByteReader(strings.NewReader(raw)))); string(text) != clean {
			t.Errorf("%.9q is misread as a stream: %v", raw, err)
		}
	}
}

func TestTextIsReadInTheNamedEncoding(t *testing.T) {
	for _, c := range []struct{ encoding, raw, want string }{
		{"utf-8", "", ""},
		{"utf-8", "é\r\n\uFFFD\r", "é\n\uFFFD\n"},
		{"utf-8", "\uFEFF\uFFFD", "\uFFFD"},
		{"Windows-1252", "caf\xe9 \x80\r\n", "café €\n"},
		{"cp1251", "\xd1\xee\xf4\xe8\xff", "София"},
		{"shift_jis", "\x93\x8c\x8b\x9e", "東京"},
		{"utf-16le", "a\x00\xe9\x00", "aé"},
	} {
		encoding := named(t, c.encoding)
		for _, raw := range []string{c.raw, encoding.Marked(c.want)} {
			if file, err := encoding.Decode("f", raw); err != nil || file.Text != c.want {
				t.Errorf("%q in %s is not read as %q: %v", raw, c.encoding, c.want, err)
			}
		}
	}
}

func TestBytesThatAreNoTextAreRefusedAtTheirPlace(t *testing.T) {
	for _, c := range []struct{ encoding, raw, want string }{
		{"utf-8", "a\r\ncaf\xe9", "f:2:4: not UTF-8: found the byte 0xE9"},
		{"utf-8", "\uFEFFé\xc3", "f:1:2: not UTF-8: found the byte 0xC3"},
		{"utf-8", "a\x00b\x00", "f:1:2: not UTF-8: found a NUL byte"},
		{"utf-8", "\xff\xfe\x00\x00a\x00\x00\x00", "f:1:1: not UTF-8: found a NUL byte"},
		{"utf-8", "\xff\xfea\x00b", "f:1:2: found a broken character"},
		{"utf-8", "\xff\xfea\x00\x3d\xd8b\x00", "f:1:2: found a broken character"},
		{"shift_jis", "a\n\x93", "f:2:1: found bytes that are no character in shift_jis"},
	} {
		if _, err := named(t, c.encoding).Decode("f", c.raw); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q in %s gave %v, want %s", c.raw, c.encoding, err, c.want)
		}
	}
	for _, name := range []string{"ansi", "iso-2022-kr", ""} {
		if _, err := EncodingNamed(name); err == nil {
			t.Errorf("%q is taken as an encoding", name)
		}
	}
}
