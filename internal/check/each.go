package check

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Unread counts what could not be read, and keeps the first few faults with their places.
type Unread struct {
	Count  int
	Faults source.Errors
}

// Add counts the faults in an error of Check, which may be nil.
func (u *Unread) Add(err error) {
	var faults source.Errors
	faults.Add(err, source.Spot{})
	u.Count += len(faults)
	if !u.Faults.Full() {
		u.Faults = append(u.Faults, faults...)
	}
}

// Err returns the faults, and their number if they are not all shown.
func (u *Unread) Err() error {
	if u.Faults.Full() {
		return errors.Join(u.Faults.Err(), fmt.Errorf("%d records or parts of them could not be read", u.Count))
	}
	return u.Faults.Err()
}

// Conversations calls each, on every core at once, for every conversation in files, folders or standard input ("-", or
// no path).
// Each has its ID and Place. What cannot be read costs the others nothing, and is in the error.
func (c Checker) Conversations(
	ctx context.Context,
	paths []string,
	stdin io.Reader,
	each func(*conversation.Conversation),
) error {
	var unread Unread
	reader := Reader{Stdin: stdin, Batch: func(items []Item) error {
		faults := make([]error, len(items))
		err := parallel.Each(ctx, 0, len(items), func(i int) {
			var talk *conversation.Conversation
			talk, faults[i] = c.conversationOf(items[i])
			if talk != nil {
				each(talk)
			}
		})
		for _, fault := range faults {
			unread.Add(fault)
		}
		return err
	}}
	err := reader.Read(paths)
	return errors.Join(unread.Err(), err)
}

func (c Checker) conversationOf(item Item) (*conversation.Conversation, error) {
	if item.Exchanges != nil {
		talk, err := recorded.Conversation(c.observe(item), c.Suite.Declared())
		if err == nil {
			talk.ID, talk.Place = value.NewString(item.Place.File), item.Place
		}
		return talk, err
	}
	read := c.read(&item)
	if read.err != nil {
		return nil, read.err
	}
	read.talk.ID = read.line.ID()
	read.talk.Place = item.Place
	return read.talk, read.line.Unread.Err()
}

func (c Checker) observe(cassette Item) *transcript.Transcript {
	t := &transcript.Transcript{}
	for _, x := range cassette.Exchanges {
		t.Observe(x, c.Mode())
	}
	return t
}
