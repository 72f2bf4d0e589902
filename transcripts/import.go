package transcripts

import (
	"errors"
	"io"
	"slices"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// ImportOptions say where an import goes.
type ImportOptions struct {
	// Suite is the name of the suite to make or to add to, or the path of one to copy into the workspace
	// if it is not there yet.
	Suite string
	// Model, if set, names the run in place of what the recordings say.
	Model string
	// ID, if set, takes only the conversation that `check` gives that id or that place.
	ID string
	// Turn, if set, keeps only that reply of it, counted from 1, with what came before as its history.
	Turn int
	// Stdin is read for the path "-", or if there is no path.
	Stdin io.Reader
}

// Import turns cassettes, logs and `check` lines into cases and transcripts of the workspace at dir.
// If any cannot be read, it writes nothing. One whose verdict would change with its secrets gone is left out:
// the error then names it, and the Runs count the rest. Several imports may run at once.
func Import(dir string, options ImportOptions, paths ...string) (Imported, error) {
	w, err := workspace.OpenOrStart(dir)
	if err != nil {
		return Imported{}, err
	}
	im := &importer{workspace: w, model: options.Model, turn: options.Turn, undescribed: map[string]bool{}}
	im.name, im.outside, err = suiteAt(options.Suite)
	if err != nil {
		return Imported{}, err
	}
	if err := alone(w, im.findSuite); err != nil {
		return Imported{}, err
	}
	// The input may be a slow pipe, so other imports go on while it is read.
	passedOver, err := im.read(options, paths)
	if err != nil {
		return Imported{}, im.hide().Exit().Error(err)
	}
	err = alone(w, im.store)
	return Imported{
			Suite:      im.name,
			Runs:       im.counts,
			Remaining:  im.remaining,
			PassedOver: passedOver,
		}, im.hide().
			Exit().
			Error(err)
}

// importer collects conversations, and writes nothing until it has them all.
type importer struct {
	workspace   workspace.Workspace
	name, model string
	turn        int
	// into is the suite that takes them, or nil if it is still to be made. outside is one that was given by its path.
	into, outside *suite.Suite
	// adopts says that into is still to be copied into the workspace, and listsImported that
	// the copy names suite.ImportedCases.
	adopts, listsImported bool

	conversations []*imported
	offered       playback.Offered
	// undescribed are the tools that were called where no request listed any.
	undescribed map[string]bool

	// longestRun is the most replies to one of the user's turns, in a conversation that has several of those.
	longestRun int

	counts    []Count
	remaining string
}

// imported is one conversation on its way into the suite.
type imported struct {
	*transcript.Transcript
	place      source.Place
	id, system string
	intent     *value.Value
	// asks are the members of its case that say what a model is asked.
	asks *value.Value
	// source is the text of its record, if it has one.
	source string
	course course
	fate   fate
}

func (im *importer) findSuite() error {
	names, err := im.workspace.SuiteNames()
	if err != nil {
		return err
	}
	if !slices.Contains(names, im.name) {
		im.into = im.outside
		im.adopts = im.outside != nil
		return workspace.CheckSuiteName(im.name)
	}
	found, err := cases.Find(im.workspace.Root, im.name)
	if err != nil {
		return err
	}
	im.into = found[0].Suite
	im.adopts = false
	return nil
}

func (im *importer) hide() *redact.Redactor {
	if im.into == nil {
		return nil
	}
	return redact.New(nil, im.into.Redact)
}

// store looks at the suite afresh, since another import may have made or changed it.
func (im *importer) store() error {
	if err := im.findSuite(); err != nil {
		return err
	}
	refused, err := im.redactAll()
	if err != nil || len(im.conversations) == 0 {
		return errors.Join(err, refused)
	}
	if err := im.place(); err != nil {
		return err
	}
	return errors.Join(im.write(), refused)
}
