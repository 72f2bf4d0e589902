package transcripts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace/recorded"
	"github.com/callpact/callpact/internal/workspace/storable"
)

// redactAll leaves the conversations that can be stored, as they will be, and says which cannot.
// Any other error stops the import.
func (im *importer) redactAll() (refused, err error) {
	var changed, faults check.Unread
	im.conversations = slices.DeleteFunc(im.conversations, func(c *imported) bool {
		err := im.redact(c)
		if _, isChanged := errors.AsType[*storable.ChangedError](err); isChanged {
			changed.Add(&source.Error{Place: c.place, Message: err.Error()})
		} else if err != nil {
			faults.Add(&source.Error{Place: c.place, Message: err.Error()})
		}
		return err != nil
	})
	return changed.Err(), faults.Err()
}

// redact judges a conversation, and then takes the secrets out of it and out of its id.
func (im *importer) redact(c *imported) error {
	record := redact.Record{IsLog: true}
	credentials := redact.New(record.Credentials(c.source), nil)
	hide := im.hide().And(credentials)
	// Two models with one name would be pooled.
	if hide.Name(c.Model) != c.Model {
		return errors.New("its model's name holds a secret, and would name a folder; name the run with --model")
	}
	var own *suite.Case
	if im.into != nil {
		own = im.into.Case(c.id)
	}
	c.Seal(credentials)
	stored, err := storable.Make(c.Transcript, im.into, cmp.Or(own, &suite.Case{Intent: c.intent}))
	if _, isChanged := errors.AsType[*storable.ChangedError](err); isChanged {
		return err
	} else if err != nil {
		return fmt.Errorf("%w; leave this recording out", credentials.Exit().Error(err))
	}
	switch {
	case c.id == "": // it is named for its content, since the next file has the same line numbers
		c.id = "line-" + value.Hash(record.Without(hide.Data(c.source)))[:8]
	case own == nil:
		c.id = hide.Name(c.id)
	}
	im.take(c, stored)
	return nil
}

// take puts what is stored in the place of what came.
func (im *importer) take(c *imported, stored *storable.Recording) {
	talk := stored.Verdict.Conversation
	system, _ := conversation.Prompt(talk.Events)
	c.Transcript = stored.Transcript
	c.Task = im.taskOf(talk)
	c.asks = asksOf(c.Task)
	if c.OnlyTurn > 0 && !im.hasAgent() {
		c.asks = im.stepOf(talk)
	}
	im.longestRun = max(im.longestRun, longestRun(talk))
	recorded.Finish(c.Transcript, nil)
	c.system = system
	c.intent = stored.Case.Intent
	c.course = courseOf(talk)
	c.source = ""
	im.offered.Add(talk)
	for _, call := range stored.Verdict.Calls() {
		if call.Undescribed {
			im.undescribed[call.Tool] = true
		}
	}
}
