package check

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
)

func (r *Reader) readPath(root string) error {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return r.readFile(root, named)
	}
	return r.readFolder(root, map[string]bool{})
}

// readFolder follows links too, and visits each folder once.
func (r *Reader) readFolder(folder string, visited map[string]bool) error {
	real, _ := filepath.EvalSymlinks(folder)
	if visited[real] {
		return nil
	}
	visited[real] = true
	entries, err := os.ReadDir(folder)
	for i := 0; i < len(entries) && err == nil; i++ {
		path := filepath.Join(folder, entries[i].Name())
		info, statErr := os.Stat(path)
		switch {
		case statErr == nil && info.IsDir():
			err = r.readFolder(path, visited)
		case statErr != nil || info.Mode().IsRegular():
			err = r.readFound(path)
		}
	}
	return err
}

// unreadable are the endings of exports and archives that may hold conversations, and that callpact cannot open.
var unreadable = strings.Fields(`.parquet .avro .orc .arrow .feather .xlsx .pb .binpb .protobuf .otlp .db .sqlite
	.sqlite3 .duckdb .pkl .pickle .msgpack .bson .zip .tar .tgz .bz2 .xz .7z .br .lz4 .snappy .sz`)

var exportColumns = regexp.MustCompile(
	`(?i)(^|[,;\t"])((context\.)?(trace|span)_?id|messages|role|tool_calls|run_type|observations|outputs?|completion|response)($|[,;\t"\r])`,
)

func (r *Reader) readFound(path string) error {
	name := strings.ToLower(path)
	for _, packing := range []string{".gz", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, packing)
	}
	ending := filepath.Ext(name)
	switch ending {
	case ".jsonl", ".ndjson":
		return r.readFile(path, foundLines)
	case ".json", ".eval":
		return r.readFile(path, foundJSON)
	case ".yaml", ".yml", ".har":
		return r.readFile(path, foundCassette)
	}
	start := startOf(path)
	header, _, _ := strings.Cut(start, "\n")
	isTable := (ending == ".csv" || ending == ".tsv") && exportColumns.MatchString(header)
	switch {
	case (strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")) && looksLikeLog(start):
		return r.readFile(path, foundJSON)
	case isTable || slices.Contains(unreadable, ending):
		r.refuse(&source.Error{
			Place:   source.Place{File: filepath.ToSlash(path), Line: 1, Col: 1},
			Message: "callpact cannot read " + ending + " files; export it as JSON Lines, or move it out of the folder",
		})
	}
	return nil
}

// startOf returns the first text of a file, or "".
func startOf(path string) string {
	const enough = 16 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	stream, err := unpacked(bufio.NewReader(file))
	if err != nil {
		return ""
	}
	defer stream.Close()
	start, _ := io.ReadAll(io.LimitReader(source.Narrow(stream), enough))
	return strings.TrimSpace(string(start))
}
