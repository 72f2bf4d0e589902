package judge

import (
	"testing"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func TestAResultCountsOnlyFromTheRequestThatCarriesIt(t *testing.T) {
	s, err := suite.Parse(&source.File{Text: "callpact: 1\nagent: [a]\ntools: [{name: book, rules: [{after: quote}]}]"}, "")
	if err != nil {
		t.Fatal(err)
	}
	var recording transcript.Transcript
	for _, exchange := range [][2]string{
		{`{"role":"user","content":"one"}`, "quote"},
		{`{"role":"user","content":"two"}`, "book"},
		{`{"role":"user","content":"one"},{"role":"tool","tool_call_id":"quote","content":"1"}`, "book"},
	} {
		recording.Observe(transcript.Exchange{
			Codec: wire.ByName("openai-chat"), Status: 200,
			Request: value.MustParse(`{"tools":[{"function":{"name":"quote"}},{"function":{"name":"book"}}],"messages":[` + exchange[0] + `]}`),
			Body:    `{"choices":[{"message":{"tool_calls":[{"id":"` + exchange[1] + `","function":{"name":"` + exchange[1] + `"}}]}}]}`,
		})
	}
	judged, err := NewJudge(s).Conversation(&recording, nil)
	if err != nil || judged.Answers[1].Bucket != SemanticViolation || judged.Answers[2].Bucket != Valid {
		t.Errorf("got %+v, %v", judged, err)
	}
}
