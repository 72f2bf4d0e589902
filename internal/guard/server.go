// Package guard is the co-process behind the Python and TypeScript guards. After a greeting, each line of JSON gets
// exactly one in reply. It never waits for a live catalog: the reply asks for the look-up, and that conversation
// is parked until a later line brings the answer. docs/architecture.md lists the lines.
package guard

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/version"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/guard/journal"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/watched"
)

// Protocol changes whenever a package of another release could misread a line, or be misread.
const Protocol = 1

// Options are the choices of `callpact guard`.
type Options struct {
	// Load reads the suite, at the start and after each edit.
	Load func() (*suite.Suite, error)
	// Live are the catalogs that the program looks up itself.
	Live []string
	// Journal may be nil.
	Journal *journal.Journal
}

// Server judges the conversations of one program.
type Server struct {
	Options
	watched *watched.Suite
	chats   map[int]*chat
	memory  *judge.Memory
	// notices go with the next reply.
	notices []string

	// These are of the suite that is in force.
	suite     *suite.Suite
	exit      *redact.Exit
	sightings *judge.Sightings
}

// New returns a server.
func New(options Options) (s *Server, err error) {
	s = &Server{Options: options, chats: map[int]*chat{}}
	if s.watched, err = watched.Watch(s.load, s.noteEdit); err != nil {
		return nil, err
	}
	s.refresh()
	s.memory = judge.NewMemory(&s.suite.Contract)
	return s, nil
}

func (s *Server) load() (*suite.Suite, error) {
	loaded, err := s.Load()
	if err == nil {
		loaded, err = playback.Completed(loaded)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range s.Live {
		if loaded.Catalog(name) == nil {
			return nil, fmt.Errorf(
				"the suite has no catalog %q%s",
				name, suggest.HintOrList(name, loaded.CatalogNames()),
			)
		}
	}
	return loaded, playback.RequireSchemas(loaded)
}

func (s *Server) noteEdit(fault error) {
	if fault != nil {
		s.notices = append(s.notices, fault.Error())
	}
}

// refresh puts the suite's latest good edit in force.
func (s *Server) refresh() {
	if current := s.watched.Current(); current != s.suite {
		s.suite = current
		s.exit = redact.NewExit(current.Redact)
		s.sightings = judge.NewSightings(&current.Contract)
	}
}

// Refuse writes the greeting of a server that could not start.
func Refuse(out io.Writer, reason string) error {
	return send(out, greeting().With("error", value.NewString(reason)))
}

func greeting() *value.Value {
	return value.NewObject("protocol", Protocol, "version", version.String())
}

func send(out io.Writer, line *value.Value) error {
	_, err := io.WriteString(out, line.JSON()+"\n")
	return err
}

// Serve greets, and replies until the input ends.
func (s *Server) Serve(in io.Reader, out io.Writer) error {
	defer func() { s.close(slices.Collect(maps.Keys(s.chats))...) }()
	lines := bufio.NewReaderSize(in, 64<<10)
	reply := greeting().With("needs", needs(&s.suite.Contract))
	for {
		if err := send(out, reply); err != nil {
			return err
		}
		line, err := readLine(lines)
		before := s.suite
		if err == nil {
			s.refresh()
			reply, err = s.answer(line)
		} else if err == io.EOF {
			return nil
		} else if err != errTooLong {
			return err
		}
		if err != nil {
			reply = value.NewObject("error", s.exit.Text(err.Error()))
		}
		if s.suite != before {
			reply = reply.With("needs", needs(&s.suite.Contract))
		}
		if s.notices != nil {
			reply = reply.With("notices", s.exit.Strings(value.NewStrings(s.notices)))
			s.notices = nil
		}
	}
}

var errTooLong = fmt.Errorf(
	"the messages take more than %d MiB; leave out their images and files",
	limits.LineBytes>>20,
)

func readLine(lines *bufio.Reader) (string, error) {
	var line []byte
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= limits.LineBytes {
			line = append(line, part...)
		}
		if err == nil && len(line) > limits.LineBytes {
			return "", errTooLong
		} else if err != bufio.ErrBufferFull {
			return string(line), err
		}
	}
}

func (s *Server) answer(line string) (*value.Value, error) {
	if fault := source.NotUTF8(line); fault != nil {
		return nil, fmt.Errorf(
			"the messages are not UTF-8 at byte %d of their line; send them as UTF-8",
			fault.Offset+1,
		)
	}
	request, err := value.ParseLenient(line)
	if err != nil {
		return nil, fmt.Errorf("the messages cannot be read: %w", err)
	}
	for _, id := range request.Get("close").Items() {
		if id.Is(value.String) {
			s.memory.Drop(id.Text)
		} else {
			s.close(id.IntOr(0))
		}
	}
	id, named := request.Get("conversation").Int()
	if !named {
		return value.NewObject("open", len(s.chats)), nil
	}
	if opening := request.Get("open"); opening != nil {
		s.close(id)
		s.chats[id] = s.open(opening)
	}
	c := s.chats[id]
	if c == nil {
		return nil, errors.New("the conversation is not open")
	}
	reply, err := c.resume(request)
	if err != nil || c.once && c.parked == nil {
		s.close(id)
	}
	return reply, err
}

func (s *Server) close(ids ...int) {
	for _, id := range ids {
		if c := s.chats[id]; c != nil && c.parked != nil {
			c.parked.stop()
		}
		delete(s.chats, id)
	}
}
