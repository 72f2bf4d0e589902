package provider

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/callpact/callpact/internal/base/value"
)

const (
	firstWait      = 500 * time.Millisecond
	longestBackoff = 30 * time.Second
	// longestWait is the most that a server may ask for. It outlasts a limit that is counted by the minute.
	longestWait = 2 * time.Minute
)

// transientError is a fault that another try may not meet.
type transientError struct {
	message string
	// wait is what the server asked for, if asked is set.
	wait  time.Duration
	asked bool
}

func (e *transientError) Error() string { return e.message }

// schedule doubles its waits, except where the server names one.
type schedule struct {
	backoff.ExponentialBackOff
	last *transientError
}

func newSchedule(first time.Duration) *schedule {
	return &schedule{ExponentialBackOff: backoff.ExponentialBackOff{
		InitialInterval: first, RandomizationFactor: 0.25, Multiplier: 2, MaxInterval: longestBackoff,
	}}
}

// consider takes a try's outcome, and marks it permanent unless it is worth waiting for.
func (s *schedule) consider(err error) error {
	transient, ok := err.(*transientError)
	switch {
	case !ok:
		return backoff.Permanent(err)
	case transient.wait > longestWait:
		return backoff.Permanent(
			fmt.Errorf("%w; it asks for a wait of %s, and the limit is %s: run the same command later",
				err, transient.wait.Round(time.Second), longestWait),
		)
	}
	s.last = transient
	return err
}

func (s *schedule) NextBackOff() time.Duration {
	if s.last.asked {
		return s.last.wait
	}
	return s.ExponentialBackOff.NextBackOff()
}

// askedWait returns the wait that a response names, in a header or in Gemini's RetryInfo.
func askedWait(header http.Header, report *value.Value, now time.Time) (time.Duration, bool) {
	if wait, ok := parseWait(header.Get("Retry-After-Ms"), time.Millisecond); ok {
		return wait, true
	}
	if wait, ok := parseWait(header.Get("Retry-After"), time.Second); ok {
		return wait, true
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil && date.After(now) {
		return date.Sub(now), true
	}
	for _, detail := range report.Get("details").Items() {
		if wait, ok := parseWait(strings.TrimSuffix(detail.Get("retryDelay").Str(), "s"), time.Second); ok {
			return wait, true
		}
	}
	return 0, false
}

func parseWait(text string, unit time.Duration) (time.Duration, bool) {
	const year = 365 * 24 * time.Hour // keeps an absurd figure from overflowing
	count, err := strconv.ParseFloat(text, 64)
	if err != nil || !(count >= 0) {
		return 0, false
	}
	return time.Duration(min(count*float64(unit), float64(year))), true
}
