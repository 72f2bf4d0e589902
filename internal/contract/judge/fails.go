package judge

import "github.com/callpact/callpact/internal/contract"

// Standing is a verdict in the words that goldens pin. Any of them may be "", which fails nothing.
type Standing struct {
	Bucket, Disposition, Expectation string
	// Injected says that the result is a case's own fault.
	Injected bool
}

// Fails is the one answer to whether a verdict fails. An answer in prose is no failure.
func (s Standing) Fails() bool {
	badCall := s.Bucket != "" && s.Bucket != Valid && s.Bucket != NoCall
	badResult := s.Disposition != "" && s.Disposition != contract.Accept && !s.Injected
	return badCall || badResult || s.Expectation == Missed
}

// Fails reports whether a bucket is a failure.
func Fails(bucket string) bool { return Standing{Bucket: bucket}.Fails() }

// MayRun reports whether the call is valid.
func (c *Call) MayRun() bool { return c.Bucket == Valid }

// Fails reports whether the call is not valid, or its result not accepted.
func (c *Call) Fails() bool {
	return Standing{Bucket: c.Bucket, Disposition: c.Disposition(), Injected: c.Injected}.Fails()
}

// Fails reports whether the answer or one of its calls fails.
func (a *Answer) Fails() bool {
	for i := range a.Calls {
		if a.Calls[i].Fails() {
			return true
		}
	}
	return Fails(a.Bucket)
}

// Fails reports whether an answer fails, or the expectation is missed.
func (c *Verdict) Fails() bool {
	for i := range c.Answers {
		if c.Answers[i].Fails() {
			return true
		}
	}
	return Standing{Expectation: c.Expectation.Name()}.Fails()
}
