package schema

import (
	"hash/maphash"
	"sync/atomic"
)

// Models, samples and the turns of a log give a tool the same few arguments again and again, and the library takes
// many times as long as the built-in checker. So its latest answers are kept, for as long as the process runs.

const (
	keptAnswers = 1 << 14
	// longestQuestion is in bytes of JSON. A longer value seldom comes twice.
	longestQuestion = 256
)

// oracleAnswer is what one oracle said of one value.
type oracleAnswer struct {
	// oracle is a number, so that an answer keeps no schema in memory.
	oracle uint64
	json   string
	valid  bool
}

var (
	oracleCount atomic.Uint64
	answerSeed  = maphash.MakeSeed()
	// oracleAnswers has two places for each hash. Where both are taken, a later answer replaces the first.
	oracleAnswers [keptAnswers]atomic.Pointer[oracleAnswer]
)

// placeFor returns the place for an answer about a value, and that answer if it is there.
func (o *oracle) placeFor(json []byte) (place *atomic.Pointer[oracleAnswer], known *oracleAnswer) {
	first := (maphash.Bytes(answerSeed, json) + o.number) % keptAnswers
	place = &oracleAnswers[first]
	for _, candidate := range [...]*atomic.Pointer[oracleAnswer]{place, &oracleAnswers[first^1]} {
		kept := candidate.Load()
		if kept == nil {
			return candidate, nil
		}
		if kept.oracle == o.number && kept.json == string(json) {
			return candidate, kept
		}
	}
	return place, nil
}
