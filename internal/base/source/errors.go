package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Place is a position in a file. Lines and columns count from 1.
type Place struct {
	File      string
	Line, Col int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Spot is a position whose line is worked out only if it is shown.
type Spot struct {
	File   *File
	Offset int32
}

// Place returns the spot's line and column, or the zero Place for the zero Spot.
func (s Spot) Place() Place {
	if s.File == nil {
		return Place{}
	}
	return s.File.Place(int(s.Offset))
}

// Errorf returns an error at the spot.
func (s Spot) Errorf(format string, args ...any) *Error {
	return &Error{s.Place(), fmt.Sprintf(format, args...)}
}

// Error is a fault in a file: what was found, and what to do.
type Error struct {
	Place   Place
	Message string
}

func (e *Error) Error() string { return e.Place.String() + ": " + e.Message }

// Errors are all the faults of a file, reported at once.
type Errors []*Error

const shownErrors = 30

func (list Errors) Error() string {
	var lines []string
	for _, e := range list[:min(len(list), shownErrors)] {
		lines = append(lines, e.Error())
	}
	if len(list) > shownErrors {
		lines = append(lines, "… and more faults after these")
	}
	return strings.Join(lines, "\n")
}

// Add appends the faults that err holds. One that has no place is put at the spot.
func (list *Errors) Add(err error, at Spot) {
	if many, ok := errors.AsType[Errors](err); ok {
		*list = append(*list, many...)
	} else if one, ok := errors.AsType[*Error](err); ok {
		*list = append(*list, one)
	} else if err != nil {
		*list = append(*list, at.Errorf("%v", err))
	}
}

// Full reports whether more faults would no longer be shown.
func (list Errors) Full() bool { return len(list) > shownErrors }

// Err returns the faults in file order without repeats, or nil if there are none.
func (list Errors) Err() error {
	if len(list) == 0 {
		return nil
	}
	slices.SortStableFunc(list, func(a, b *Error) int {
		return cmp.Or(strings.Compare(a.Place.File, b.Place.File), a.Place.Line-b.Place.Line, a.Place.Col-b.Place.Col)
	})
	return slices.CompactFunc(list, func(a, b *Error) bool { return *a == *b })
}
