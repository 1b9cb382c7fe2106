package crawl

import (
	"cmp"
	"context"
	"errors"

	"github.com/riverqueue/river"

	"github.com/websift/websift/internal/store"
)

// errTakenOver rolls back a job that another attempt has committed.
var errTakenOver = errors.New("the job is gone")

// commit stores a job's visits, with their data and links, ends the job and
// makes the site's next ones: all or nothing. Tasks without a visit wait again.
func (r *run) commit(ctx context.Context, job *river.Job[jobArgs], at site, visits []*visit, next stride) error {
	var f *frontier
	err := r.db.write(ctx, func(tx *store.Tx) (err error) {
		if f, err = openFrontier(ctx, tx, r.id, &r.settings, at.id); err != nil {
			return err
		}
		if err := endJob(ctx, tx, job.ID); err != nil {
			return err
		}
		f.jobs--
		for _, v := range visits {
			if err := r.store(ctx, f, v); err != nil {
				return err
			}
		}
		for _, t := range job.Args.Tasks[len(visits):] {
			if err := f.conclude(ctx, t, verdict{state: stateWaiting}); err != nil {
				return err
			}
		}
		if err := r.extractor.committing(ctx, tx, at); err != nil {
			return err
		}
		return f.close(ctx, r.queue, next)
	})
	if err != nil {
		if errors.Is(err, errTakenOver) {
			return nil
		}
		return err
	}
	for _, v := range visits {
		r.seen.add(v.keys)
	}
	if f.jobs == 0 {
		r.signalIdle()
	}
	if e, ok := r.extractor.(*recordFinder); ok && f.jobs == 0 && f.waiting == 0 {
		e.siteEnded(at.id)
	}
	return nil
}

func (r *run) store(ctx context.Context, f *frontier, v *visit) error {
	if v.movedTo != "" {
		if _, err := f.tx.Exec(ctx, "UPDATE crawl_sites SET moved_to = $1 WHERE id = $2", v.movedTo, f.site); err != nil {
			return err
		}
	}
	t, data := v.task, v.data
	if v.arrived != "" {
		id, err := f.redirect(ctx, t, v.arrived)
		if err != nil {
			return err
		}
		if t.ID = id; id == 0 {
			data = nil
		}
	}
	if v.digest != 0 {
		if repeats, err := f.enterRows(ctx, t.ID, v); err != nil {
			return err
		} else if repeats {
			return f.conclude(ctx, t, verdict{state: stateSkipped, cause: causeRepeat})
		}
	}
	var saved store.Saved
	source := cmp.Or(v.arrived, v.URL)
	if data != nil {
		var err error
		if saved, err = data(ctx, f.tx, store.Visit{Source: source, URL: source, Crawl: r.id, Copy: v.isCopy, At: v.at}); err != nil {
			return err
		}
		f.items += int64(saved.Stored)
	}
	depth := v.Depth + 1
	if v.isSitemap() && r.settings.Depth != AnyDepth {
		depth = v.Depth // the user typed it, so its pages are as good as seeds
	}
	patterns, err := f.add(ctx, v.links, depth, v.private)
	if err != nil {
		return err
	}
	// A site that is down says nothing about its patterns.
	if !v.transient || v.cause == CauseHeld {
		if err := f.yields.note(ctx, v.Pattern, saved.New > 0 || saved.OwnPage, patterns); err != nil {
			return err
		}
	}
	if t.ID == 0 {
		return nil
	}
	if v.state == stateMoved {
		// Addresses that redirect to each other must not each leave the visit to
		// the other. The last one goes again, and now follows the redirects.
		if circle, err := f.leadsBack(ctx, v.detail, t.URL); err != nil {
			return err
		} else if circle {
			return f.conclude(ctx, t, verdict{state: stateWaiting})
		}
	}
	outcome, err := r.weighLinks(ctx, f.tx, v, source, len(patterns))
	if err != nil {
		return err
	}
	return f.conclude(ctx, t, outcome)
}

// leadsBack reports whether the redirects noted so far lead from one address to another.
func (f *frontier) leadsBack(ctx context.Context, from, to string) (bool, error) {
	for range f.settings.Fetch.MaxRedirects {
		next, err := store.One(ctx, f.tx, store.Column[string], "SELECT detail FROM pages WHERE site_id = $1 AND "+f.tx.Same("url", "$2")+" AND state = 'moved'", f.site, from)
		if errors.Is(err, store.ErrNotFound) {
			break
		}
		if from = next; err != nil || from == to {
			return err == nil, err
		}
	}
	return false, nil
}

// conclude settles a task, and gives back its place under MaxPages if it did
// not count as a page after all.
func (f *frontier) conclude(ctx context.Context, t task, v verdict) error {
	if !t.isSitemap() && v.state != stateDone && v.state != stateFailed {
		f.refunded++
	}
	return f.settle(ctx, t.ID, v)
}

// redirect settles a task as moved and returns the id of the address at which
// it arrived, to be settled in its place. That is 0 if the address turns out
// to be known, and so is visited in its own right.
func (f *frontier) redirect(ctx context.Context, t task, arrived string) (int64, error) {
	if err := f.settle(ctx, t.ID, verdict{state: stateMoved, detail: arrived}); err != nil {
		return 0, err
	}
	id, err := store.One(ctx, f.tx, store.Column[int64], `INSERT INTO pages (site_id, url, kind, state, depth, rank, pattern, private)
		SELECT site_id, CAST($2 AS TEXT), kind, 'queued', depth, rank, pattern, private FROM pages WHERE id = $1
		ON CONFLICT (site_id, `+f.tx.Indexed("url")+`) DO UPDATE SET state = 'queued' WHERE pages.state = 'moved' RETURNING id`, t.ID, arrived)
	if errors.Is(err, store.ErrNotFound) {
		f.refunded++
		return 0, nil
	}
	f.waiting++
	return id, err
}
