package transcript

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func storedLog(log string) string {
	return (&Transcript{Origin: Imported, Task: value.NewObject(), Log: log}).Encode()
}

func TestALogComesBackByteForByte(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		parts := []string{",", "\r\n", "é", `"`, strings.Repeat("long, and ", 12), strings.Repeat("ø", 70) + ","}
		log := "[" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 40).Draw(t, "parts"), "")
		if read, err := Decode(&source.File{Text: storedLog(log)}, nil); err != nil || read.Log != log {
			t.Fatalf("%v, from %s", err, storedLog(log))
		}
	})
}

func TestRequestsThatRepeatTakeRoomOnce(t *testing.T) {
	var log, history strings.Builder
	for turn := range 200 {
		history.WriteString(`{"role": "user", "content": "` + strings.Repeat(value.Hash(history.String()), 20) + `"}, `)
		log.WriteString(`{"turn": ` + value.NewInt(turn).Text + `, "messages": [` + history.String() + "]}\n")
	}
	if stored := len(storedLog(log.String())); stored > 3*history.Len() {
		t.Errorf("a conversation of %d bytes is stored in %d", history.Len(), stored)
	}
}
