package store

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
)

// An Ending is how a run ended, which decides what is gone.
type Ending struct {
	// Crawl is the crawl that ran, or 0 for this command.
	Crawl int64
	// Earlier are the crawls whose finds it set out to meet again.
	Earlier []int64
	// Proves reports whether the run's not meeting something shows that it is
	// gone. source is the page that it stood on, and link its own address, if any.
	Proves func(source, link string) (bool, error)
}

// Believes404s reports whether the pages that answer 404 or 410 in a run are
// gone. A server that has lost its files answers so to nearly everything.
func Believes404s(missing, answered int) bool {
	const few = 10
	return missing == 1 || missing <= answered || missing <= few && answered > 1
}

// A stray is a stored record that a run has not met where it was.
type stray struct {
	row
	source, list     string
	seenRun, leftRun int64
}

// SettleRecords ends a run with a template. A record that has turned up on
// another page has moved there, and one that is proved missing is gone.
func (tx *Tx) SettleRecords(ctx context.Context, template Template, end Ending) error {
	run, err := tx.run(ctx, end.Crawl)
	if err != nil {
		return err
	}
	strays, err := tx.strays(ctx, template, end.Earlier)
	if err != nil || len(strays) == 0 {
		return err
	}
	arrivals, err := tx.arrivals(ctx, template, strays)
	if err != nil {
		return err
	}
	if err := tx.writeChanges(ctx); err != nil { // a move amends them
		return err
	}
	for _, s := range strays {
		proved := false
		if s.leftRun == run || s.crawl != 0 && (s.crawl == end.Crawl || slices.Contains(end.Earlier, s.crawl)) {
			if proved, err = end.Proves(s.source, s.key); err != nil {
				return err
			}
		}
		if !proved && !s.left {
			continue
		}
		if to := arrivals.take(s); to != nil {
			err = tx.move(ctx, template, s, to)
		} else if proved {
			err = tx.retireRecord(ctx, template, s, run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const selectStray = "SELECT id, source, list, key, fields, crawl_id, seen_run, left_run, left_run IS NOT NULL FROM records WHERE template_id = $1 AND gone_at IS NULL AND "

func scanStray(s *stray) []any {
	return []any{&s.id, &s.source, &s.list, &s.key, &s.text, OrZero(&s.crawl), &s.seenRun, OrZero(&s.leftRun), &s.left}
}

func (tx *Tx) strays(ctx context.Context, template Template, earlier []int64) ([]stray, error) {
	if len(earlier) == 0 {
		return Collect(Each(ctx, tx, scanStray, selectStray+"left_run IS NOT NULL ORDER BY id"+tx.ForUpdate(), template.TemplateID))
	}
	return Collect(Each(ctx, tx, scanStray, selectStray+"(left_run IS NOT NULL OR "+tx.Among("crawl_id", "$2")+") ORDER BY id"+tx.ForUpdate(),
		template.TemplateID, jsonList(earlier)))
}

// An arrival is a record that was added after some stray was last seen.
type arrival struct {
	id, addedRun int64
	taken        bool
}

// arrivals holds each under the marks of its values and of its key.
type arrivals map[uint64][]*arrival

func marks(site, list, key string, digest int64) [2]uint64 {
	return [2]uint64{xxhash.Sum64String(site+" "+list) ^ uint64(digest), xxhash.Sum64String(site + " " + list + " " + key)}
}

func (tx *Tx) arrivals(ctx context.Context, template Template, strays []stray) (arrivals, error) {
	since := int64(math.MaxInt64)
	for _, s := range strays {
		since = min(since, s.seenRun)
	}
	var site, list, key string
	var digest int64
	found := arrivals{}
	for a, err := range Each(ctx, tx, func(a *arrival) []any { return []any{&a.id, &a.addedRun, &site, &list, &key, &digest} },
		`SELECT id, added_run, site, list, key, digest FROM records
		WHERE template_id = $1 AND added_run > $2 AND left_run IS NULL AND gone_at IS NULL ORDER BY id`, template.TemplateID, since) {
		if err != nil {
			return nil, err
		}
		for _, mark := range marks(site, list, key, digest) {
			found[mark] = append(found[mark], &a)
		}
	}
	return found, nil
}

// take returns the arrival that a stray has become, or nil.
func (all arrivals) take(s stray) *arrival {
	both := marks(SiteOf(s.source), s.list, s.key, s.digest())
	candidates := both[:]
	if s.key == s.source { // a page at another address is another page
		candidates = nil
	}
	for _, mark := range candidates {
		for _, a := range all[mark] {
			if !a.taken && a.addedRun > s.seenRun && a.id != s.id {
				a.taken = true
				return a
			}
		}
	}
	return nil
}

// move makes one record of a stray and its arrival, and withdraws the news
// that one was added.
func (tx *Tx) move(ctx context.Context, template Template, s stray, to *arrival) error {
	now, err := One(ctx, tx, scanStray, selectStray+"id = $2", template.TemplateID, to.id)
	if errors.Is(err, ErrNotFound) { // a stray itself, and settled already
		return nil
	} else if err != nil {
		return err
	}
	type origin struct {
		firstSeen time.Time
		run       int64
	}
	from, err := One(ctx, tx, func(o *origin) []any { return []any{OrZero(&o.firstSeen), &o.run} }, "SELECT first_seen, added_run FROM records WHERE id = $1", s.id)
	key, firstSeen := s.key, any(from.firstSeen)
	if now.text != s.text {
		key, firstSeen = now.key, nil
		if err == nil && s.list == "" && !template.Part {
			err = tx.archive(ctx, s.id)
		}
	}
	exec := func(query string, args ...any) {
		if err == nil {
			_, err = tx.Exec(ctx, query, args...)
		}
	}
	exec("DELETE FROM records WHERE id = $1", s.id)
	exec("UPDATE records SET id = $1, key = $2, first_seen = coalesce($3, first_seen), added_run = $4 WHERE id = $5", s.id, key, firstSeen, from.run, to.id)
	// The arrival's id may be given out again.
	exec("UPDATE changes SET old_fields = $1, subject = id + $2 WHERE run_id = $3 AND subject = $4", s.text, detached, to.addedRun, to.id)
	return err
}

// detached lifts a change's subject above every record's id.
const detached = int64(1) << 62

func (tx *Tx) retireRecord(ctx context.Context, template Template, s stray, run int64) error {
	now := time.Now()
	tx.noteRecord(template, s.list, delta{run: run, subject: s.id, key: s.key, source: s.source, before: s.text, at: now})
	_, err := tx.Exec(ctx, "UPDATE records SET gone_at = $1, left_run = NULL WHERE id = $2", now, s.id)
	return err
}

// RetireRecord marks as gone the record of a page that answers 404 or 410.
// The rows of a list stay: they may well be on its other pages.
func (tx *Tx) RetireRecord(ctx context.Context, template Template, visit Visit) error {
	run, err := tx.run(ctx, visit.Crawl)
	if err != nil {
		return err
	}
	found, err := Collect(Each(ctx, tx, scanStray, selectStray+tx.Same("source", "$2")+" AND list = ''"+tx.ForUpdate(), template.TemplateID, visit.Source))
	if err != nil || len(found) != 1 || template.listName() != "" {
		return err
	}
	return tx.retireRecord(ctx, template, found[0], run)
}
