package check

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/callpact/callpact/internal/dev/testkit"
)

// toolsCalledIn returns the tool of each call in a file, in order.
func toolsCalledIn(t *testing.T, path string) (tools []string) {
	t.Helper()
	reader := Reader{Batch: func(items []Item) error {
		for _, item := range items {
			line, err := ParseLine(item)
			if err != nil || line.Unread != nil {
				t.Errorf("%s: %v %v", path, err, line.Unread)
				continue
			}
			for _, e := range line.Logged.Events {
				for _, call := range e.Calls {
					tools = append(tools, call.Tool)
				}
			}
		}
		return nil
	}}
	if err := reader.Read([]string{path}); err != nil {
		t.Error(err)
	}
	return tools
}

func TestPublicLogsGiveTheirCalls(t *testing.T) {
	folder := testkit.SharedData(t, "logs-more")
	text, _ := os.ReadFile(filepath.Join(folder, "expected.json"))
	var expected map[string]struct{ Calls []string }
	if err := json.Unmarshal(text, &expected); err != nil || len(expected) == 0 {
		t.Fatal(err)
	}
	for name, want := range expected {
		if got := toolsCalledIn(t, filepath.Join(folder, name)); !slices.Equal(got, want.Calls) {
			t.Errorf("%s: got %q, want %q", name, got, want.Calls)
		}
	}
}

func sampleCalling(tool string) []byte {
	return []byte(`{"id":1,"epoch":1,"target":"","messages":[{"role":"assistant","tool_calls":[{"id":"a","function":"` + tool + `","arguments":{}}]}]}`)
}

func TestAnEvalArchiveGivesTheLastRunOfEachSample(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	archive.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	for i, entry := range [][2]string{{"header", "none"}, {"samples/1", "old"}, {"samples/2", "two"}, {"samples/1", "one"}} {
		method := []uint16{zip.Deflate, zstd.ZipMethodWinZip}[i%2]
		file, _ := archive.CreateHeader(&zip.FileHeader{Name: entry[0] + ".json", Method: method})
		file.Write(sampleCalling(entry[1]))
	}
	archive.Close()
	folder := testkit.Workspace(t, "run.eval", packed.String())
	if got := toolsCalledIn(t, folder); !slices.Equal(got, []string{"two", "one"}) {
		t.Errorf("got %q", got)
	}
}

func TestACollectorsPackedFileIsReadWholeOrRefused(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	var packed []byte
	for _, message := range [][]byte{sampleCalling("one"), []byte(`{"resourceMetrics":[]}`), sampleCalling("two")} {
		frame := encoder.EncodeAll(message, nil)
		packed = append(binary.BigEndian.AppendUint32(packed, uint32(len(frame))), frame...)
	}
	folder := testkit.Workspace(t, "whole.json", string(packed), "cut.json", string(packed[:len(packed)-9]))
	if got := toolsCalledIn(t, filepath.Join(folder, "whole.json")); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("got %q", got)
	}
	reader := Reader{Batch: func([]Item) error { return nil }}
	if reader.Read([]string{filepath.Join(folder, "cut.json")}) == nil {
		t.Error("a cut file passes")
	}
}
