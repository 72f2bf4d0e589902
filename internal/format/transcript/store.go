package transcript

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
)

const (
	contextFolder = "_context"
	extension     = ".json"
)

// Store is one suite's folder of transcripts. It is safe for many goroutines.
type Store struct {
	// Dir is the folder, and Name is what messages call it.
	Dir, Name string
	// Hide, which may be nil, is applied to all that is written, and to all that is read,
	// since its patterns may be newer than the files.
	Hide     *redact.Redactor
	contexts sync.Map // hash → func() (*Context, error)
}

// FileName returns the name of a case's transcript. Samples count from 1.
func FileName(caseID string, sample int) string {
	if sample > 1 {
		return filename.Name(caseID) + "~" + strconv.Itoa(sample) + extension
	}
	return filename.Name(caseID) + extension
}

// ParseFileName returns the name that a file's first sample has, and the file's own sample.
func ParseFileName(name string) (first string, sample int) {
	if stem, number, found := strings.Cut(strings.TrimSuffix(name, extension), "~"); found {
		if n, err := strconv.Atoi(number); err == nil && n > 1 && strconv.Itoa(n) == number {
			return stem + extension, n
		}
	}
	return name, 1
}

// Folders returns the names of the runs' folders.
func (s *Store) Folders() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var folders []string
	for _, entry := range entries {
		isOwn := entry.Name() == contextFolder || entry.Name() == evidenceFolder
		if entry.IsDir() && !isOwn && !strings.HasPrefix(entry.Name(), ".") {
			folders = append(folders, entry.Name())
		}
	}
	return folders, err
}

// Files returns the names of the transcripts in a run's folder, in no order.
func (s *Store) Files(folder string) ([]string, error) {
	dir, err := os.Open(filepath.Join(s.Dir, folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	return slices.DeleteFunc(names, func(name string) bool {
		return name[0] == '.' || !strings.HasSuffix(name, extension)
	}), err
}

// Path returns where a transcript is.
func (s *Store) Path(folder, file string) string {
	const separator = string(filepath.Separator)
	return s.Dir + separator + folder + separator + file
}

// NameOf returns what messages call a transcript.
func (s *Store) NameOf(folder, file string) string { return s.Name + "/" + folder + "/" + file }

// Load reads a transcript and its contexts.
func (s *Store) Load(folder, name string) (*Transcript, error) {
	t, err := s.read(folder, name)
	if err == nil && s.Hide != nil {
		t.conceal(s.Hide)
	}
	return t, err
}

func (s *Store) read(folder, name string) (*Transcript, error) {
	file, err := source.ReadSmall(s.Path(folder, name), s.NameOf(folder, name))
	if err != nil {
		return nil, err
	}
	return Decode(file, s.context)
}

func (s *Store) context(hash string) (*Context, error) {
	load, known := s.contexts.Load(hash)
	if !known {
		hash := strings.Clone(hash)
		load, _ = s.contexts.LoadOrStore(hash, sync.OnceValues(func() (*Context, error) { return s.readContext(hash) }))
	}
	return load.(func() (*Context, error))()
}

func (s *Store) readContext(hash string) (*Context, error) {
	if strings.Trim(hash, "0123456789abcdef") != "" {
		return nil, nil
	}
	file, err := source.Read(s.Path(contextFolder, hash+extension), s.NameOf(contextFolder, hash+extension))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	c, err := DecodeContext(file, hash)
	if err != nil {
		return nil, err
	}
	h := &hiding{marks: s.Hide}
	c = c.withoutCredentials()
	c.hidden(h)
	c.exposed = h.found
	c.asked = askedIn(c.Request)
	return c, nil
}

// Save writes a transcript atomically, after any context that it needs.
func (s *Store) Save(t *Transcript, caseID string, sample int) error {
	return s.write(t, s.Path(filename.Name(t.Model), FileName(caseID, sample)))
}

// write is the one way to disk, so it redacts whatever has not been.
func (s *Store) write(t *Transcript, file string) error {
	if !t.isRedacted {
		t, _ = t.Redacted(Redaction{Hide: s.Hide})
	}
	for _, turn := range t.Turns {
		path := s.Path(contextFolder, turn.Context.Hash+extension)
		if _, err := os.Stat(path); err != nil {
			if err := atomicfile.Write(path, turn.Context.Encode()); err != nil {
				return err
			}
		}
	}
	return atomicfile.Write(file, t.Encode())
}

// Sweep removes what a killed recorder left in a run's folder and among the contexts.
func (s *Store) Sweep(folder string) {
	atomicfile.Sweep(filepath.Join(s.Dir, folder))
	atomicfile.Sweep(filepath.Join(s.Dir, contextFolder))
}

// UnusedContexts returns the paths, by hash, of the contexts that no transcript uses,
// leaving out of account the transcripts at the paths that doomed accepts.
func (s *Store) UnusedContexts(doomed func(path string) bool) (map[string]string, error) {
	stored, err := s.Files(contextFolder)
	if err != nil {
		return nil, err
	}
	unused := map[string]string{}
	for _, name := range stored {
		unused[strings.TrimSuffix(name, extension)] = s.Path(contextFolder, name)
	}
	err = s.each(func(folder, file string) error {
		if len(unused) == 0 || doomed(s.Path(folder, file)) {
			return nil
		}
		t, err := s.Load(folder, file)
		if err != nil {
			return err
		}
		for _, turn := range t.Turns {
			delete(unused, turn.Context.Hash)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return unused, nil
}
