package transcripts

import (
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/scaffold"
)

// Count is what an import did for one model.
type Count struct {
	Model string
	// Skipped had a transcript already, which is never overwritten.
	Imported, Skipped int
}

// write adds the cases to the suite of that name, making it if need be, and saves the transcripts.
func (im *importer) write(w workspace.Workspace, name string) ([]Count, error) {
	if len(im.conversations) == 0 {
		return nil, errors.New("the input holds nothing to import; give a log, a cassette with requests to a model, or `check` lines")
	}
	if slices.ContainsFunc(im.conversations, func(c imported) bool { return c.Model == suite.ScriptModel }) {
		return nil, errors.New("the scripted run, and no other, is named script; name this one with --model")
	}
	if im.adopts {
		if err := im.adopt(w, name); err != nil {
			return nil, err
		}
	}
	if err := im.writeCases(w, name); err != nil {
		return nil, err
	}
	var counts []Count
	store := w.Store(name)
	for _, c := range im.conversations {
		index := slices.IndexFunc(counts, func(count Count) bool { return count.Model == c.Model })
		if index < 0 {
			index, counts = len(counts), append(counts, Count{Model: c.Model})
		}
		if _, err := os.Stat(store.Path(filename.Name(c.Model), transcript.FileName(c.id, 1))); err == nil {
			counts[index].Skipped++
		} else if err := store.Save(c.Transcript, c.id, 1); err != nil {
			return counts, err
		} else {
			counts[index].Imported++
		}
	}
	return counts, nil
}

func (im *importer) writeCases(w workspace.Workspace, name string) error {
	var lines strings.Builder
	seen := map[string]bool{}
	for _, c := range im.conversations {
		if !seen[c.id] && (im.into == nil || im.into.Case(c.id) == nil) {
			lines.WriteString(value.NewObject("id", c.id, "prompt", suite.Literal(c.Task.Get("prompt").Str()), "intent", c.intent).JSON() + "\n")
		}
		seen[c.id] = true
	}
	if im.into == nil {
		_, err := im.newSuite(path.Join(workspace.Cases, name), lines.String()).Write(w)
		return err
	}
	if lines.Len() == 0 {
		return nil
	}
	list := slices.IndexFunc(im.into.CaseFiles, func(file string) bool { return strings.HasSuffix(file, ".jsonl") })
	if list < 0 {
		// The suite's own file is the user's to edit, so the cases wait beside it.
		if _, err := (scaffold.Files{path.Join(workspace.Cases, name, suite.ImportedCases): lines.String()}).Write(w); err != nil {
			return err
		}
		if !im.into.Open && !im.listsImported {
			im.remaining = "Add this line to " + path.Join(workspace.Cases, name, suite.FileName) + ": cases_from: " + suite.ImportedCases
		}
		return nil
	}
	encoding := im.into.CaseEncodings[list]
	file, err := encoding.Read(im.into.CaseFiles[list], w.Name(im.into.CaseFiles[list]))
	if err != nil {
		return err
	}
	return atomicfile.Write(im.into.CaseFiles[list], encoding.Marked(strings.TrimRight(file.Text, "\n")+"\n"+lines.String()))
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
		tools.Kids = append(tools.Kids, *value.NewObject("name", tool.Name, "description", value.UnlessZero(tool.Description), "parameters", tool.Parameters))
		if first == nil {
			first = &contract.Tool{Name: tool.Name, Parameters: tool.Parameters}
		}
	}
	files, text := scaffold.Files{folder + "/cases.jsonl": cases}, scaffold.Header
	system := im.conversations[0].system
	if system != "" && !slices.ContainsFunc(im.conversations, func(c imported) bool { return c.system != system }) {
		text += "system: " + printable.JSON(value.Quote(suite.Literal(system))) + "\n"
	}
	if text += "cases_from: cases.jsonl\n"; first == nil {
		text += "tools: []\n"
	} else {
		const downToEachProperty = 4
		text += "tools_from: tools.json\n" + scaffold.ContractHint(first)
		files[folder+"/tools.json"] = tools.Indented(downToEachProperty) + "\n"
	}
	files[folder+"/"+suite.FileName] = text
	return files
}
