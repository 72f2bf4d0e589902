package transcripts

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/scaffold"
)

// suiteAt loads the suite at a path, with the name that it takes in a workspace. For a plain name it returns just that.
func suiteAt(typed string) (name string, s *suite.Suite, err error) {
	isYAML := path.Ext(typed) == ".yaml" || path.Ext(typed) == ".yml"
	if _, err := os.Stat(typed); err != nil || !isYAML && !strings.ContainsAny(typed, `/\`) {
		return typed, nil, nil
	}
	s, err = suite.Load(typed, typed)
	if err != nil {
		return "", nil, err
	}
	name = s.OwnName()
	if workspace.CheckSuiteName(name) != nil {
		name = strings.ToLower(filename.Name(strings.ToLower(name)))
	}
	return name, s, nil
}

// adopt copies the suite and the files that it names into the workspace.
func (im *importer) adopt(w workspace.Workspace, name string) error {
	original := im.into
	folder, text := path.Join(workspace.Cases, name), original.Spot.File.Text
	files := scaffold.Files{}
	for _, file := range original.Files {
		relative, _ := filepath.Rel(original.Dir, file)
		if !filepath.IsLocal(relative) {
			return fmt.Errorf(
				"%s reads %s from outside its folder, so it cannot be copied; put the suite in %s, and import with --suite %s",
				original.Spot.File.Name, relative, folder, name,
			)
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		files[path.Join(folder, filepath.ToSlash(relative))] = string(content)
	}
	// A suite for logs finds its imported cases itself. One that is not written as a block is left as it is, and the
	// import says what to add.
	extended := &source.File{Text: strings.TrimRight(text, "\r\n") + "\n\ncases_from: " + suite.ImportedCases + "\n"}
	if root, err := extended.YAML(); err == nil && !original.Open && len(original.CaseFiles) == 0 &&
		root.Get("cases_from").Str() == suite.ImportedCases {
		text, im.listsImported = extended.Text, true
	}
	files[path.Join(folder, suite.FileName)] = text
	copied := *original
	copied.CaseFiles = nil
	for _, file := range original.CaseFiles {
		relative, _ := filepath.Rel(original.Dir, file)
		copied.CaseFiles = append(copied.CaseFiles, filepath.Join(w.Path(folder), relative))
	}
	im.into = &copied
	_, err := files.Write(w)
	return err
}
