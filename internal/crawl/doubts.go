package crawl

import (
	"context"
	"errors"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/websift/websift/internal/store"
)

// An outage can look like a site that has dropped its stock. So a crawl leaves
// measures for the next, such as how many links a listing had, and one that
// falls far short removes nothing until it has stayed so for benefitOfDoubt.
const benefitOfDoubt = 48 * time.Hour

// measures are those of one series of crawls, within a transaction.
type measures struct {
	tx     *store.Tx
	series string
	// trusting believes whatever a crawl finds.
	trusting bool
}

func (r *run) measures(tx *store.Tx) measures { return measures{tx, r.series, r.settings.trusting()} }

func (m measures) id(name string) int64 { return int64(xxhash.Sum64String(m.series + " " + name)) }

// expect sets the least that later crawls should find, and ends any doubt.
func (m measures) expect(ctx context.Context, name string, least int) error {
	_, err := m.tx.Exec(ctx, "INSERT INTO measures (id, at_least) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET at_least = excluded.at_least, doubted_ms = NULL", m.id(name), least)
	return err
}

// fallsShort reports whether what was found is too little to be believed yet.
func (m measures) fallsShort(ctx context.Context, name string, found int) (bool, error) {
	type measure struct {
		least   int
		doubted bool
	}
	was, err := store.One(ctx, m.tx, func(v *measure) []any { return []any{&v.least, &v.doubted} },
		"SELECT at_least, doubted_ms IS NOT NULL FROM measures WHERE id = $1", m.id(name))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return false, nil
	case err != nil || found >= was.least && !was.doubted:
		return false, err
	case found < was.least:
		if doubted, err := m.doubt(ctx, name); doubted || err != nil {
			return doubted, err
		}
	}
	return false, m.expect(ctx, name, min(found, was.least))
}

// doubt notes that something looks like an outage, and reports whether that is still recent.
func (m measures) doubt(ctx context.Context, name string) (bool, error) {
	now := time.Now()
	since, err := store.One(ctx, m.tx, store.Column[int64], `INSERT INTO measures (id, at_least, doubted_ms) VALUES ($1, 0, $2)
		ON CONFLICT (id) DO UPDATE SET doubted_ms = coalesce(measures.doubted_ms, $2) RETURNING doubted_ms`, m.id(name), now.UnixMilli())
	return !m.trusting && now.Sub(time.UnixMilli(since)) < benefitOfDoubt, err
}

// weighLinks notices a page that used to lead to many others and no longer
// does. fresh counts its links that are new to the crawl.
func (r *run) weighLinks(ctx context.Context, tx *store.Tx, v *visit, address string, fresh int) (verdict, error) {
	// A page about one thing may name a few like it, and is no listing for that.
	const leastOfListing, leastBesideRecord = 3, 8
	m, outcome := r.measures(tx), v.verdict
	if v.state == stateMoved || r.gathers {
		return outcome, nil
	}
	if len(r.earlier) > 0 {
		short, err := m.fallsShort(ctx, address, v.linked)
		if short && v.cause != CauseHeld && (v.state == stateDone || v.state == stateRead) {
			outcome.cause, outcome.detail = causeBlank, "it has lost the links that it had"
		}
		if short || err != nil {
			outcome.transient, outcome.leaf = true, false
			return outcome, err
		}
	}
	if fresh >= leastBesideRecord || fresh >= leastOfListing && v.found != 1 {
		return outcome, m.expect(ctx, address, v.linked-fresh+fresh/10+1)
	}
	return outcome, nil
}
