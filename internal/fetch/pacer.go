package fetch

import (
	"context"
	"maps"
	"sync"
	"time"
)

// A Pacer keeps, for each host, the time at which its next request may start.
// One that keeps it in a database makes a delay hold across machines.
type Pacer interface {
	// Reserve takes the host's next turn, puts the one after it gap later, and
	// returns how long the caller must wait. It is called for every request,
	// also with a gap of 0.
	Reserve(ctx context.Context, host string, gap time.Duration) (wait time.Duration, err error)
	// Pause gives out no turn for the next d.
	Pause(ctx context.Context, host string, d time.Duration) error
}

// manyHosts is the size at which tables by host drop what has expired.
const manyHosts = 4096

// A MemoryPacer paces the clients of one process. Its zero value is ready.
type MemoryPacer struct {
	mu      sync.Mutex
	next    map[string]time.Time
	sweepAt int
}

// Reserve implements Pacer.
func (p *MemoryPacer) Reserve(_ context.Context, host string, gap time.Duration) (time.Duration, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	wait := max(0, p.next[host].Sub(now))
	if gap > 0 {
		p.set(host, now.Add(wait+gap))
	}
	return wait, nil
}

// Pause implements Pacer.
func (p *MemoryPacer) Pause(_ context.Context, host string, d time.Duration) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(d); until.After(p.next[host]) {
		p.set(host, until)
	}
	return nil
}

func (p *MemoryPacer) set(host string, next time.Time) {
	if p.next == nil {
		p.next = map[string]time.Time{}
	}
	if len(p.next) >= p.sweepAt {
		now := time.Now()
		maps.DeleteFunc(p.next, func(_ string, next time.Time) bool { return next.Before(now) })
		p.sweepAt = 2*len(p.next) + manyHosts
	}
	p.next[host] = next
}

// A hold is a Retry-After that this client has been given.
type hold struct {
	until  time.Time
	status int
}

// pause leaves a host alone, for all requests and not only the one refused.
func (c *Client) pause(ctx context.Context, host string, refusal *Error) error {
	c.holds.Store(host, hold{time.Now().Add(refusal.RetryAfter), refusal.Status})
	// Whoever shares the pacer waits no longer than MaxWait before asking for itself.
	return c.pacer.Pause(ctx, host, min(refusal.RetryAfter, c.settings.MaxWait))
}

// held returns what is left of a host's Retry-After.
func (c *Client) held(host string) (left time.Duration, status int) {
	value, ok := c.holds.Load(host)
	if !ok {
		return 0, 0
	}
	hold := value.(hold)
	if left = time.Until(hold.until); left <= 0 {
		c.holds.CompareAndDelete(host, value)
	}
	return left, hold.status
}

// awaitTurn returns when a request to the address may start.
func (c *Client) awaitTurn(ctx context.Context, to address, gap time.Duration) error {
	host := to.url.Host
	for {
		left, status := c.held(host)
		if left > c.settings.MaxWait {
			return statusError(to.text, status, left)
		}
		if err := sleep(ctx, left); err != nil {
			return err
		}
		wait, err := c.pacer.Reserve(ctx, host, gap)
		if err != nil {
			return err
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
		// A Retry-After that came in the meantime voids the turn.
		if left, _ := c.held(host); left <= 0 {
			return nil
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
