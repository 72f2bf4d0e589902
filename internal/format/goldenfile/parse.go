package goldenfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

const remedy = "restore the golden from git, or delete it and run callpact accept"

// Parse reads a golden in any format up to Version.
func Parse(file *source.File) (*Golden, error) {
	if conflict := file.Conflict(); conflict != nil {
		conflict.Message += ", then run callpact accept"
		return nil, conflict
	}
	first, body, _ := strings.Cut(file.Text, "\n")
	version, err := versionOf(file, first)
	if err != nil {
		return nil, err
	}
	g := &Golden{Entries: make([]Entry, 0, strings.Count(body, "\ncase ")), firstSamplesOnly: version < 3}
	offset := len(first) + 1
	ended := false
	for raw := range strings.Lines(body) {
		switch line := strings.Trim(raw, " \t\n"); {
		case line == "":
		case line == "end" && !ended:
			ended = true
		case ended || !g.readLine(line):
			shown := value.NewString(line).Brief()
			return nil, file.Errorf(offset, "the line %s does not belong here; %s", shown, remedy)
		}
		offset += len(raw)
	}
	if !ended || g.Suite == "" || g.Model == "" || g.Tally == "" {
		const fault = "the golden is not whole: it needs its suite, model, tally and end lines"
		return nil, file.Errorf(len(file.Text), "%s; %s", fault, remedy)
	}
	slices.SortStableFunc(g.Entries, func(a, b Entry) int { return a.Compare(b.Key) })
	for i := 1; i < len(g.Entries); i++ {
		if key := g.Entries[i].Key; key == g.Entries[i-1].Key {
			offset := strings.LastIndex(file.Text, "case "+word(key.Case))
			return nil, file.Errorf(offset, "the case %q is pinned twice; %s", key, remedy)
		}
	}
	return g, nil
}

func (g *Golden) readLine(line string) (ok bool) {
	keyword, rest, _ := strings.Cut(line, " ")
	switch {
	case keyword == "case":
		var key Key
		key, rest, ok = cutKey(rest)
		g.Entries = append(g.Entries, Entry{Key: key})
		return ok && rest == ""
	case len(g.Entries) > 0:
		return g.Entries[len(g.Entries)-1].readLine(keyword, rest)
	case keyword == "suite":
		g.Suite, _, ok = cutWord(rest)
	case keyword == "model":
		g.Model, _, ok = cutWord(rest)
	case keyword == "tally":
		g.Tally = line
		return true
	}
	return ok
}

func cutKey(line string) (key Key, rest string, ok bool) {
	key.Sample = 1
	key.Case, rest, ok = cutWord(line)
	if after, sampled := strings.CutPrefix(rest, "sample "); sampled {
		var number string
		number, rest, _ = strings.Cut(after, " ")
		key.Sample, _ = strconv.Atoi(number)
	}
	return key, rest, ok && key.Sample >= 1
}

func (e *Entry) readLine(keyword, rest string) (ok bool) {
	switch {
	case slices.Contains(Buckets, keyword):
		ok = e.readCall(keyword, rest)
	case keyword == "stdout":
		var line string
		line, rest, ok = cutWord(rest)
		e.Stdout = append(e.Stdout, line)
		return ok && rest == ""
	case keyword == "expect":
		e.Expectation, rest, _ = strings.Cut(rest, " ")
		e.Misses, ok = cutWords(rest)
		return ok && slices.Contains(Expectations, e.Expectation)
	case keyword == "answer":
		ok = e.readAnswer(rest)
	case keyword == "breaks" && e.last() != nil:
		e.last().Breaks, ok = cutWords(rest)
	case keyword == "warns" && e.last() != nil:
		e.last().Warns, ok = cutWords(rest)
	case keyword == "injected" && len(e.Calls) > 0:
		e.Calls[len(e.Calls)-1].Injected = true
		return rest == ""
	case keyword == "result" && len(e.Calls) > 0:
		ok = e.Calls[len(e.Calls)-1].readResult(rest)
	}
	return ok
}

func (e *Entry) readCall(bucket, rest string) (ok bool) {
	call := Call{Bucket: bucket}
	if rest != "" {
		call.Tool, call.Arguments, ok = cutWord(rest)
		if !ok || !call.readArguments() {
			return false
		}
	}
	e.Calls = append(e.Calls, call)
	return true
}

func (c *Call) readArguments() bool {
	// Only escapes that were added for display need undoing.
	if strings.Contains(c.Arguments, `\u`) {
		v, err := value.Parse(c.Arguments)
		c.Arguments = v.Sorted()
		return err == nil
	}
	return c.Arguments == "" || strings.HasPrefix(c.Arguments, "{") && strings.HasSuffix(c.Arguments, "}")
}

func (c *Call) readResult(line string) bool {
	c.Unseen = line == Unseen
	if c.Unseen {
		return true
	}
	words, _ := cutWords(line)
	if last := len(words) - 1; last >= 2 && words[last-1] == "attempt" {
		c.Attempt, _ = strconv.Atoi(words[last])
		words = words[:last-1]
	}
	if len(words) == 0 || len(words) > 2 {
		return false
	}
	c.Disposition = words[0]
	c.Clause = strings.Join(words[1:], "")
	return slices.Contains(contract.Dispositions, c.Disposition)
}

func versionOf(file *source.File, firstLine string) (int, error) {
	version, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(firstLine), "callpact golden "))
	switch {
	case err != nil || version < 1:
		return 0, file.Errorf(0, "the file does not start with \"callpact golden %d\"; %s", Version, remedy)
	case version > Version:
		return 0, file.Errorf(0, "golden format %d is newer than this callpact, which reads up to %d; upgrade callpact",
			version, Version)
	}
	return version, nil
}

// last returns the answer or the call that was read last, or nil.
func (e *Entry) last() *Call {
	switch {
	case len(e.Answers) > 0:
		return &e.Answers[len(e.Answers)-1]
	case len(e.Calls) > 0:
		return &e.Calls[len(e.Calls)-1]
	}
	return nil
}
