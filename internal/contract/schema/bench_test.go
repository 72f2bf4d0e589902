package schema

import (
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

const (
	typicalSchema = `{"type":"object","required":["waypoint","speed_mps"],"additionalProperties":false,"properties":{
		"waypoint":{"type":"string","description":"Where to go.","enum":["dock","lab","lobby"]},
		"speed_mps":{"type":"number","description":"How fast.","minimum":0.1,"maximum":2},
		"note":{"anyOf":[{"type":"string","maxLength":80},{"type":"null"}]}}}`
	typicalCall = `{"waypoint":"lab","speed_mps":1.5,"note":"mind the door"}`
	faultyCall  = `{"waypoint":"loby","speed_mps":5}`
)

func TestTheBuiltInCheckerAllocatesNothingForAValidCall(t *testing.T) {
	s, call := mustCompile(t, typicalSchema), value.MustParse(typicalCall)
	if allocations := testing.AllocsPerRun(10, func() { new(checker).findings(s.root, call) }); allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
}

func BenchmarkBuiltIn(b *testing.B) {
	s, call := mustCompile(b, typicalSchema), value.MustParse(typicalCall)
	for b.Loop() {
		new(checker).findings(s.root, call)
	}
}

func BenchmarkBothCheckers(b *testing.B) {
	for _, test := range [][2]string{{"valid", typicalCall}, {"invalid", faultyCall}} {
		s, call := mustCompile(b, typicalSchema), value.MustParse(test[1])
		s.Check(call)
		b.Run(test[0]+"/repeated", func(b *testing.B) {
			for b.Loop() {
				s.Check(call)
			}
		})
		b.Run(test[0]+"/new", func(b *testing.B) {
			for b.Loop() {
				s.oracle.number = oracleCount.Add(1) // so that none of its answers is known
				s.Check(call)
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		mustCompile(b, typicalSchema)
	}
}

func BenchmarkCompileAndFirstCheck(b *testing.B) {
	call := value.MustParse(typicalCall)
	for b.Loop() {
		mustCompile(b, typicalSchema).Check(call)
	}
}

// BenchmarkHeavy shows how long the limits let a check run.
func BenchmarkHeavy(b *testing.B) {
	for _, test := range heavyCases() {
		b.Run(test.name, func(b *testing.B) {
			data := value.MustParse(test.data)
			for b.Loop() {
				mustCompile(b, test.schema).Check(data)
			}
		})
	}
}
