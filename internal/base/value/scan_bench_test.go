package value

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/callpact/callpact/internal/dev/testkit"
)

// libraryScanner is what would take the scanner's place: it notes the same tokens from the library's. It builds
// its values as the scanner does, and checks no limits.
type libraryScanner struct {
	scanner
	decoder jsontext.Decoder
	input   bytes.Buffer
}

func (l *libraryScanner) parse(text string, strict bool) (*Value, error) {
	l.start(text, reading{})
	l.input.Reset()
	l.input.WriteString(text)
	l.decoder.Reset(&l.input, jsontext.AllowDuplicateNames(!strict), jsontext.AllowInvalidUTF8(!strict))
	if err := l.element(); err != nil {
		return nil, err
	}
	root, _ := l.build()
	return root, nil
}

func (l *libraryScanner) element() error {
	if kind := l.decoder.PeekKind(); kind == '{' || kind == '[' {
		return l.nested()
	}
	t, err := l.scalar()
	l.tokens = append(l.tokens, t)
	return err
}

func (l *libraryScanner) scalar() (token, error) {
	raw, err := l.decoder.ReadValue()
	if err != nil {
		return token{}, err
	}
	end := int(l.decoder.InputOffset())
	start := end - len(raw)
	t := token{kind: Number, offset: int32(start), text: spanOf(start, end)}
	switch raw[0] {
	case '"':
		t.kind = String
		t.text = spanOf(start+1, end-1)
		if bytes.IndexByte(raw, '\\') >= 0 {
			unescaped, err := jsontext.AppendUnquote(l.unescaped, raw)
			t.text = l.keep(unescaped)
			return t, err
		}
	case 't', 'f':
		t.kind = Bool
	case 'n':
		t.kind = Null
		t.text = span{}
	}
	return t, nil
}

func (l *libraryScanner) nested() error {
	opening, err := l.decoder.ReadToken()
	if err != nil {
		return err
	}
	start := int(l.decoder.InputOffset()) - 1
	kind := Array
	closing := jsontext.Kind(']')
	kid := l.element
	if opening.Kind() == '{' {
		kind = Object
		closing = '}'
		kid = l.member
	}
	own := len(l.tokens)
	l.add(kind, start, span{}, span{})
	for ; l.decoder.PeekKind() != closing; l.tokens[own].kids++ {
		if err := kid(); err != nil {
			return err
		}
	}
	_, err = l.decoder.ReadToken()
	l.tokens[own].text = spanOf(start, int(l.decoder.InputOffset()))
	return err
}

func (l *libraryScanner) member() error {
	key, err := l.scalar()
	if err != nil {
		return err
	}
	own := len(l.tokens)
	if err := l.element(); err != nil {
		return err
	}
	l.tokens[own].key = key.text
	l.tokens[own].offset = key.offset
	return nil
}

func textsOf(b *testing.B, pattern ...string) (texts []string) {
	paths, _ := filepath.Glob(filepath.Join(pattern...))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		if filepath.Ext(path) == ".jsonl" {
			texts = append(texts, strings.Split(strings.TrimSpace(string(content)), "\n")...)
		} else {
			texts = append(texts, string(content))
		}
	}
	if len(texts) == 0 {
		b.Fatalf("no file matches %s", filepath.Join(pattern...))
	}
	return texts
}

// BenchmarkParse sets the scanner beside the library. The scanner earns its code only while it is well ahead.
func BenchmarkParse(b *testing.B) {
	b.Run("calls", func(b *testing.B) {
		compareParsers(b, textsOf(b, testkit.Root(), "cases", "robot-ops", "probes.jsonl"), false)
	})
	b.Run("transcripts", func(b *testing.B) {
		compareParsers(b, textsOf(b, testkit.Root(), "transcripts", "robot-ops", "*", "*.json"), true)
	})
	b.Run("logs", func(b *testing.B) {
		compareParsers(b, textsOf(b, testkit.SharedData(b, "tau", "retail", "gpt-4o.jsonl")), false)
	})
}

func compareParsers(b *testing.B, texts []string, strict bool) {
	library := new(libraryScanner)
	size := 0
	for _, text := range texts {
		size += len(text)
		want, _ := parse(text, reading{strict: strict})
		if got, err := library.parse(text, strict); err != nil || !sameValues(got, want) {
			b.Fatalf("the two read %.80s differently: %v", text, err)
		}
	}
	measure := func(name string, read func(text string) (*Value, error)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				for _, text := range texts {
					if _, err := read(text); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
	measure("scanner", func(text string) (*Value, error) { return parse(text, reading{strict: strict}) })
	measure("jsontext", func(text string) (*Value, error) { return library.parse(text, strict) })
}

func sameValues(a, b *Value) bool {
	same := a.Kind == b.Kind && a.Offset == b.Offset && a.Key == b.Key && a.Text == b.Text
	return same && slices.EqualFunc(a.Kids, b.Kids, func(x, y Value) bool { return sameValues(&x, &y) })
}
