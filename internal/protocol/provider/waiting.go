package provider

import (
	"fmt"
	"sync"
	"time"
)

// patience is how long a request may take before the user is told of it. Later notices come three times as far apart.
const patience = 10 * time.Second

// watch says what is being waited for, until the function that it returns is called. Requests that wait together share
// a notice.
func (c *Client) watch() (done func()) {
	if c.options.OnWait == nil {
		return func() {}
	}
	began := time.Now()
	ended := make(chan struct{})
	go func() {
		ticker := time.NewTicker(c.patience)
		defer ticker.Stop()
		for {
			select {
			case <-ended:
				return
			case now := <-ticker.C:
				if last := c.lastNotice.Load(); (last == nil || now.Sub(*last) >= 3*c.patience) &&
					c.lastNotice.CompareAndSwap(last, &now) {
					c.options.OnWait(fmt.Sprintf(
						"waiting for %s at %s: no whole answer after %s, of the %s that --timeout allows",
						c.model, c.printable(c.base.String()), now.Sub(began).Round(time.Second), c.options.Timeout,
					))
				}
			}
		}
	}()
	return sync.OnceFunc(func() { close(ended) })
}
