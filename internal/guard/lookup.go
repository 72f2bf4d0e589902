package guard

import (
	"cmp"
	"errors"
	"iter"

	"github.com/callpact/callpact/internal/base/value"
)

// parked is a judgement in progress, which waits for the answer to a look-up.
type parked struct {
	next  func() (*value.Value, error, bool)
	stop  func()
	yield func(*value.Value, error) bool
	// answer is the line that came after the question.
	answer *value.Value
}

// resume takes messages or the answer to a look-up, and returns the verdicts or the next look-up.
func (c *chat) resume(request *value.Value) (*value.Value, error) {
	if len(c.Live) == 0 {
		return c.take(request)
	}
	if c.parked == nil {
		c.parked = park(func() (*value.Value, error) { return c.take(request) })
	}
	c.parked.answer = request
	reply, err, _ := c.parked.next()
	if reply.Get("lookup") == nil {
		c.parked.stop()
		c.parked = nil
	}
	return reply, err
}

func park(work func() (*value.Value, error)) *parked {
	p := &parked{}
	p.next, p.stop = iter.Pull2(func(yield func(*value.Value, error) bool) {
		p.yield = yield
		yield(work())
	})
	return p
}

// ask puts a look-up to the program, and waits for the line that answers it.
func (p *parked) ask(catalog string, entry *value.Value) (bool, error) {
	question := value.NewObject("lookup", value.NewObject("catalog", catalog, "entry", entry))
	if !p.yield(question, nil) || !p.answer.Get("found").Is(value.Bool) {
		return false, errors.New(cmp.Or(p.answer.Get("failed").Str(), "it got no answer"))
	}
	return p.answer.Get("found").True(), nil
}
