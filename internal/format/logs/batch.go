package logs

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// batch is a request of a batch's input file and its answer in the output file, or either alone.
var batch = format{
	claims: func(record *value.Value) bool {
		return halfOf(record) != unknown || len(record.Items()) == 2 &&
			halfOf(record.At(0)) == batchRequest && halfOf(record.At(1)) == batchAnswer
	},
	isWhole: true,
	read: func(record *value.Value, s *segment) {
		s.kind = asked
		for _, half := range source.OneOrMore(record) {
			s.id = half.Get("custom_id")
			if halfOf(&half) == batchRequest {
				s.readInput(&half)
				continue
			}
			answer := cmp.Or(half.Get("response").Get("body"), half.Get("result").Get("message"))
			failure := cmp.Or(member(&half, "error"), half.Get("result").Get("error"), half.Get("result").Get("type"))
			s.readOutput(cmp.Or(answer, value.NewObject("error", failure)))
		}
		if halfOf(record) == batchRequest {
			s.cannotRead("this request of a batch has no answer; give the batch's output file too")
		}
	},
}

// halfOf tells the two kinds of line apart, in OpenAI's files and in Anthropic's. It is unknown for any other record.
func halfOf(record *value.Value) pieceKind {
	if record.Get("custom_id") == nil {
		return unknown
	}
	hasRequest := requestIn(record) != nil
	hasAnswer := responseIn(record) != nil || member(record, "result", "error") != nil
	switch {
	case hasRequest && !hasAnswer && member(record, "url", "params") != nil:
		return batchRequest
	case hasAnswer && !hasRequest:
		return batchAnswer
	}
	return unknown
}
