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

// tokenBuilder is what would take the scanner's place: it builds the same values from the library's tokens.
// It has the scanner's savings, which are slabs, reused buffers and strings that share the text's memory,
// and it checks no limits.
type tokenBuilder struct {
	scanner
	decoder jsontext.Decoder
	input   bytes.Buffer
}

func (b *tokenBuilder) parse(text string, strict bool) (*Value, error) {
	b.start(text, reading{strict: strict})
	b.input.Reset()
	b.input.WriteString(text)
	b.decoder.Reset(&b.input, jsontext.AllowDuplicateNames(!strict), jsontext.AllowInvalidUTF8(!strict))
	if err := b.build(); err != nil {
		return nil, err
	}
	return &b.take(0, len(text))[0], nil
}

func (b *tokenBuilder) build() error {
	read := b.scalar
	if kind := b.decoder.PeekKind(); kind == '{' || kind == '[' {
		read = b.nested
	}
	v, err := read()
	b.pending = append(b.pending, v)
	return err
}

func (b *tokenBuilder) scalar() (Value, error) {
	raw, err := b.decoder.ReadValue()
	if err != nil {
		return Value{}, err
	}
	end := int(b.decoder.InputOffset())
	v := Value{Kind: Number, Offset: int32(end - len(raw)), Text: b.text[end-len(raw) : end]}
	switch raw[0] {
	case '"':
		v.Kind = String
		v.Text = v.Text[1 : len(v.Text)-1]
		if strings.IndexByte(v.Text, '\\') >= 0 {
			b.unescaped, err = jsontext.AppendUnquote(b.unescaped[:0], raw)
			v.Text = string(b.unescaped)
		}
	case 't', 'f':
		v.Kind = Bool
	case 'n':
		v.Kind = Null
		v.Text = ""
	}
	return v, err
}

func (b *tokenBuilder) nested() (Value, error) {
	opening, err := b.decoder.ReadToken()
	if err != nil {
		return Value{}, err
	}
	start := int(b.decoder.InputOffset()) - 1
	first := len(b.pending)
	kind := Array
	closing := jsontext.Kind(']')
	kid := b.build
	if opening.Kind() == '{' {
		kind = Object
		closing = '}'
		kid = b.named
	}
	for b.decoder.PeekKind() != closing {
		if err := kid(); err != nil {
			return Value{}, err
		}
	}
	_, err = b.decoder.ReadToken()
	end := int(b.decoder.InputOffset())
	return Value{Kind: kind, Offset: int32(start), Text: b.text[start:end], Kids: b.take(first, end)}, err
}

func (b *tokenBuilder) named() error {
	key, err := b.scalar()
	if err != nil {
		return err
	}
	err = b.build()
	member := &b.pending[len(b.pending)-1]
	member.Key = key.Text
	member.Offset = key.Offset
	return err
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
	library := new(tokenBuilder)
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
