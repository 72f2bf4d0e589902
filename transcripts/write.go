package transcripts

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/scaffold"
)

func (im *importer) transcripts() *transcript.Store {
	store := im.workspace.Store(im.name)
	store.Hide = im.hide()
	return store
}

// inSuite returns the workspace's name for a file in the suite's folder.
func (im *importer) inSuite(file string) string { return path.Join(workspace.Cases, im.name, file) }

// write adds the cases to the suite, making it if need be, and then saves the transcripts, so that none is an orphan.
func (im *importer) write() error {
	if im.adopts {
		if err := im.adopt(im.workspace, im.name); err != nil {
			return err
		}
	}
	if err := im.writeCases(); err != nil {
		return err
	}
	store := im.transcripts()
	for _, c := range im.conversations {
		if c.fate != known {
			if err := store.Save(c.Transcript, c.id, 1); err != nil {
				return err
			}
		}
		im.count(c)
	}
	return nil
}

func (im *importer) count(c *imported) {
	index := slices.IndexFunc(im.counts, func(count Count) bool { return count.Model == c.Model })
	if index < 0 {
		index = len(im.counts)
		im.counts = append(im.counts, Count{Model: c.Model})
	}
	switch count := &im.counts[index]; c.fate {
	case known:
		count.Skipped++
	case grown:
		count.Grown++
		count.Imported++
	default:
		count.Imported++
	}
}

func (im *importer) writeCases() error {
	lines, err := im.newCases()
	if err != nil {
		return err
	}
	if im.into == nil {
		_, err := im.newSuite(im.inSuite(""), lines).Write(im.workspace)
		return err
	}
	if list := im.caseList(); list != "" {
		return im.appendCases(list, lines)
	}
	// The suite's own file is the user's to edit, so the cases wait beside it.
	list := im.workspace.Path(im.inSuite(suite.ImportedCases))
	if err := im.appendCases(list, lines); err != nil {
		return err
	}
	if _, err := os.Stat(list); err == nil && !im.into.Open && !im.listsImported {
		im.remaining = "Add this line to " + im.inSuite(suite.FileName) + ": cases_from: " + suite.ImportedCases
	}
	return nil
}

// caseList returns the path of the suite's list that takes imported cases, or "".
func (im *importer) caseList() string {
	for _, file := range im.into.CaseFiles {
		if strings.HasSuffix(file, ".jsonl") {
			return file
		}
	}
	return ""
}

// waitingCases returns the ids of the imported cases that the suite does not list yet.
func (im *importer) waitingCases() (ids []string, err error) {
	if im.into == nil || im.caseList() != "" {
		return nil, nil
	}
	text, err := im.readList(im.workspace.Path(im.inSuite(suite.ImportedCases)))
	for line := range strings.Lines(text) {
		if entry, err := value.Parse(line); err == nil { // a broken line is reported once the suite lists it
			ids = append(ids, entry.Get("id").Str())
		}
	}
	return ids, err
}

// newCases returns a line for each case that the suite lacks.
func (im *importer) newCases() (string, error) {
	waiting, err := im.waitingCases()
	seen := map[string]bool{}
	for _, id := range waiting {
		seen[id] = true
	}
	var lines strings.Builder
	for _, c := range im.conversations {
		if !seen[c.id] && (im.into == nil || im.into.Case(c.id) == nil) {
			lines.WriteString(c.line())
		}
		seen[c.id] = true
	}
	return lines.String(), err
}

func (im *importer) appendCases(list, lines string) error {
	text, err := im.readList(list)
	updated := im.withGrownTurns(text)
	if err != nil || lines == "" && updated == text {
		return err
	}
	if text != "" {
		updated = strings.TrimRight(updated, "\n") + "\n"
	}
	return atomicfile.Write(list, updated+lines)
}

// readList gives "" for one that is not there yet.
func (im *importer) readList(list string) (string, error) {
	file, err := source.Read(list, im.workspace.Name(list))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return file.Text, nil
}

func (im *importer) newSuite(folder, cases string) scaffold.Files {
	offered := &im.offered
	tools, first := value.NewArray(), (*contract.Tool)(nil)
	listed := offered.Tools()
	for _, name := range slices.Sorted(maps.Keys(im.undescribed)) {
		if !slices.ContainsFunc(listed, func(tool conversation.Tool) bool { return tool.Name == name }) {
			listed = append(listed, conversation.Tool{Name: name})
		}
	}
	for _, tool := range listed {
		// Where recordings disagree on a schema, the suite states none, and each keeps its own.
		if _, err := judge.Compile(tool, true); err != nil || !offered.Agree(tool.Name) {
			tool.Parameters = nil
		}
		entry := value.NewObject(
			"name", tool.Name,
			"description", value.UnlessZero(tool.Description),
			"parameters", tool.Parameters,
		)
		tools.Kids = append(tools.Kids, *entry)
		if first == nil {
			first = &contract.Tool{Name: tool.Name, Parameters: tool.Parameters}
		}
	}
	files := scaffold.Files{folder + "/cases.jsonl": cases}
	text := scaffold.Header
	system := im.conversations[0].system
	if system != "" && !slices.ContainsFunc(im.conversations, func(c *imported) bool { return c.system != system }) {
		text += "system: " + printable.JSON(value.Quote(suite.Literal(system))) + "\n"
	}
	if im.longestRun > 1 { // or a recording would end before the user's later turns
		text += "max_turns: " + strconv.Itoa(im.longestRun) + "\n"
	}
	text += "cases_from: cases.jsonl\n"
	if first == nil {
		text += "tools: []\n"
	} else {
		const downToEachProperty = 4
		text += "tools_from: tools.json\n" + scaffold.ContractHint(first)
		files[folder+"/tools.json"] = tools.Indented(downToEachProperty) + "\n"
	}
	files[folder+"/"+suite.FileName] = text
	return files
}
