package source

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/suggest"
)

// headerRows is how far below a title the header is looked for.
const headerRows = 30

// Column returns the cells under a CSV header, trimmed, without the empty ones. The header is found
// whatever the separator, letter case or spacing, and below any title.
func (f *File) Column(name string) ([]string, error) {
	header, err := f.findHeader(name)
	if err != nil {
		return nil, err
	}
	var cells []string
	reader := f.csvReader(header.separator)
	for row := 0; ; row++ {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return cells, nil
		}
		if err != nil {
			return nil, f.Errorf(int(reader.InputOffset()), "not valid CSV: %v; correct the row", err)
		}
		if row < header.row {
			continue
		}
		line, _ := reader.FieldPos(0)
		if fault := quoteFault(record, f.Text[f.LineStart(line):reader.InputOffset()], header.separator); fault != "" {
			return nil, &Error{Place{f.Name, line, 1}, fault}
		}
		if filled(record[min(header.width, len(record)):]) > 0 {
			const message = "the row has more cells than the header; put quotes around a cell that holds the separator"
			return nil, &Error{Place{f.Name, line, 1}, message}
		}
		if row > header.row && header.column < len(record) {
			if cell := strings.TrimSpace(record[header.column]); cell != "" {
				cells = append(cells, cell)
			}
		}
	}
}

// quoteFault finds a cell that the lenient reader let run on past a separator or the end of its line.
func quoteFault(record []string, written string, separator rune) string {
	for _, cell := range record {
		switch {
		case !strings.ContainsRune(cell, separator) && !strings.Contains(cell, "\n"):
		case strings.Contains(written, `"`+strings.ReplaceAll(cell, `"`, `""`)+`"`):
		case strings.Contains(cell, `"`):
			return `text follows the closing quote of a cell, or a quote opens and never closes; ` +
				`quote the whole cell and double the quotes in it, as in "12"" ruler"`
		default:
			return "a quote opens in this row and never closes; close it"
		}
	}
	return ""
}

type csvHeader struct {
	separator          rune
	row, column, width int
	line, matches      int
}

func (f *File) csvReader(separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(f.Text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func (f *File) findHeader(name string) (csvHeader, error) {
	var best csvHeader
	var widest []string
	bestFilled := 0
	for _, separator := range ",;\t|" {
		reader := f.csvReader(separator)
		for row := range headerRows {
			record, err := reader.Read()
			if err != nil {
				break
			}
			if filled(record) > filled(widest) {
				widest = slices.Clone(record)
			}
			matches := func(cell string) bool {
				return name != "" && folded(cell) == folded(name)
			}
			if column := slices.IndexFunc(record, matches); column >= 0 && filled(record) > bestFilled {
				line, _ := reader.FieldPos(0)
				best = csvHeader{separator, row, column, len(record), line, 0}
				bestFilled = filled(record)
				for _, cell := range record {
					if matches(cell) {
						best.matches++
					}
				}
				// A title may be the column's name alone, so only a wider row ends the search.
				if bestFilled > 1 {
					break
				}
			}
		}
	}
	for i := range widest {
		widest[i] = strings.TrimSpace(widest[i])
	}
	switch {
	case name == "":
		// Even a single column is ambiguous: its first line may be a header or an entry.
		return best, f.Errorf(0, "a table needs the `column` to read (a list without a header is a .txt file)%s",
			suggest.HintOrList("", widest))
	case best.matches == 0:
		return best, f.Errorf(0, "no column is headed %q%s", name, suggest.HintOrList(name, widest))
	case best.matches > 1:
		return best, &Error{Place{f.Name, best.line, 1}, "two columns are headed " + name + "; rename one"}
	}
	return best, nil
}

func filled(record []string) (cells int) {
	for _, cell := range record {
		if strings.TrimSpace(cell) != "" {
			cells++
		}
	}
	return cells
}

func folded(header string) string {
	header = strings.NewReplacer("_", "", "-", "", `"`, "").Replace(strings.ToLower(header))
	return strings.Join(strings.Fields(header), "")
}
