package harvest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/watch"
)

// Pages are committed in groups, which is many times quicker than one by one.
const (
	pagesPerCommit = 256
	commitInterval = time.Second
)

const cutShort = "the page is cut short"

// A Keeper stores what a job finds on pages that it was handed, as one run.
// Records that would replace good ones are held back, as in a crawl.
type Keeper struct {
	db   *store.DB
	tell func(jobs.Notice)

	pending []func(context.Context, *store.Tx) error
	due     time.Time
	pages   int

	// The rest is set by Use.
	Keeping
	version store.Template
	gates   map[string]*watch.Gate[store.Visit]
	// held counts the pages that were held back, and firstHeld is about one.
	held      int
	firstHeld jobs.Notice

	mu      sync.Mutex
	missing []string
}

// Keeping says which template's records are stored.
type Keeping struct {
	Name      string
	Templates *follow.Templates
	// Origin is as for store.Template.
	Origin string
	// All says that a page gives every match.
	All bool
	// Unwatched stores whatever is found, and AutoRepair lets Earlier mend a template.
	Unwatched, AutoRepair bool
}

// NewKeeper returns a Keeper for products, or after Use for records. It must be closed.
func NewKeeper(db *store.DB, tell func(jobs.Notice)) *Keeper {
	return &Keeper{db: db, tell: tell, due: time.Now().Add(commitInterval), gates: map[string]*watch.Gate[store.Visit]{}}
}

// Use stores the template.
func (k *Keeper) Use(ctx context.Context, keeping Keeping) error {
	k.Keeping = keeping
	template := store.Template{Name: k.Name, Text: k.Templates.Bundle().Text(), Shape: k.Templates.Root().Shape(), Origin: k.Origin}
	return k.db.Write(ctx, func(tx *store.Tx) (err error) {
		k.version, err = tx.SaveTemplate(ctx, template)
		return err
	})
}

// visitOf names a page as the database does.
func visitOf(p page.Page) store.Visit {
	visit := store.Visit{Source: p.Source, URL: p.URL, At: time.Now()}
	// Pages that were piped in must not replace each other.
	if p.Source == "-" && p.URL != "" {
		visit.Source = p.URL
	} else if p.Source == "-" {
		visit.Source = fmt.Sprintf("stdin:%.6x", sha256.Sum256(p.HTML))
	}
	return visit
}

// Products stores those of one page.
func (k *Keeper) Products(ctx context.Context, p page.Page, products []record.Product) error {
	visit := visitOf(p)
	if k.pages++; p.Cut {
		k.hold(visit.Source, cutShort)
		return nil
	}
	return k.queue(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.SaveProducts(ctx, visit, products)
		return err
	})
}

// Missing notes that an address answers 404 or 410. Any goroutine may call it.
func (k *Keeper) Missing(address string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.missing = append(k.missing, address)
}

// Records stores those of one page, which may have none. With warned, a value of theirs was lost.
func (k *Keeper) Records(ctx context.Context, p page.Page, records []record.Object, warned bool) error {
	visit := visitOf(p)
	visit.Keying = store.Keying{Field: k.Templates.Root().Template().List().Key}
	if k.pages++; k.Unwatched {
		return k.save(ctx, visit, records)
	}
	if p.Cut {
		k.hold(visit.Source, cutShort)
		return nil
	}
	gate, err := k.gate(ctx, store.SiteOf(visit.Source))
	if err != nil {
		return err
	}
	edition := gate.Edition()
	was, err := gate.Stored(ctx, edition, visit.Source)
	switch {
	case err != nil:
		return err
	case !edition.IsWatched():
		return k.save(ctx, visit, records)
	case warned && k.linkedParts(records) < k.linkedParts(was):
		k.hold(visit.Source, "a link that it follows has failed")
		return nil
	}
	p.Source, p.HTML = visit.Source, bytes.Clone(p.HTML) // a repair may want it later
	doc := p.Scan()
	defer doc.Release()
	if gate.Show(edition, p, doc, was, records, nil, visit) == nil {
		err = k.save(ctx, visit, records)
	}
	if err != nil || !gate.IsDue() {
		return err
	}
	return k.review(ctx, gate, false)
}

func (k *Keeper) linkedParts(records []record.Object) (n int) {
	for _, fields := range records {
		n += len(k.Templates.Parts(fields))
	}
	return n
}

func (k *Keeper) gate(ctx context.Context, site string) (gate *watch.Gate[store.Visit], err error) {
	if k.gates[site] == nil {
		gate, err = watch.OpenGate[store.Visit](ctx, k.db, k.version, k.Templates, store.RecordFilter{Site: site}, watch.Options{
			Site: site, All: k.All, Manual: k.Origin == "", Warn: func(message string) { k.tell(jobs.Notice{Level: jobs.Miss, Text: message}) },
		})
		k.gates[site] = gate
	}
	return k.gates[site], err
}

func (k *Keeper) review(ctx context.Context, gate *watch.Gate[store.Visit], last bool) error {
	free, kept, err := gate.Sort(ctx, last)
	for _, p := range kept {
		k.hold(p.Source, p.Doubt())
	}
	for i := 0; err == nil && i < len(free); i++ {
		err = k.save(ctx, free[i].Payload, free[i].Records)
	}
	return err
}

func (k *Keeper) hold(source, why string) {
	if k.held++; k.held == 1 {
		k.firstHeld = jobs.Notice{Level: jobs.Miss, Source: source, Text: "held back from the database: " + why}
		if k.Templates != nil {
			k.firstHeld.Advice = "--no-drift-check stores it"
		}
	}
}

func (k *Keeper) save(ctx context.Context, visit store.Visit, records []record.Object) error {
	return k.queue(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.SaveRecords(ctx, k.version, visit, records)
		return err
	})
}

func (k *Keeper) queue(ctx context.Context, change func(context.Context, *store.Tx) error) error {
	if k.pending = append(k.pending, change); len(k.pending) < pagesPerCommit && time.Now().Before(k.due) {
		return nil
	}
	return k.commit(ctx)
}

func (k *Keeper) commit(ctx context.Context) error {
	pending := k.pending
	k.pending, k.due = nil, time.Now().Add(commitInterval)
	return k.db.Write(ctx, func(tx *store.Tx) error {
		for _, change := range pending {
			if err := change(ctx, tx); err != nil {
				return fmt.Errorf("%s: %w", k.db, err)
			}
		}
		return nil
	})
}

// Close stores what is left. With whole, the job has read all that it was
// given, and so the rows that their pages no longer show are gone.
func (k *Keeper) Close(ctx context.Context, whole bool) error {
	for _, gate := range k.gates {
		if err := k.review(ctx, gate, true); err != nil {
			return err
		}
		if err := gate.Finish(ctx, k.held == 0); err != nil {
			return err
		}
	}
	if k.held > 1 {
		k.firstHeld.Text += fmt.Sprintf(" (and %s more)", english.Plural(k.held-1, "page", ""))
	}
	if k.held > 0 {
		k.tell(k.firstHeld)
	}
	k.pending = append(k.pending, func(ctx context.Context, tx *store.Tx) error { return k.settle(ctx, tx, whole && k.held == 0) })
	return k.commit(ctx)
}

func (k *Keeper) settle(ctx context.Context, tx *store.Tx, whole bool) (err error) {
	for i := 0; err == nil && i < len(k.missing) && store.Believes404s(len(k.missing), k.pages); i++ {
		if visit := (store.Visit{Source: k.missing[i], URL: k.missing[i]}); k.version.ID == 0 {
			err = tx.RetireProducts(ctx, visit)
		} else {
			err = tx.RetireRecord(ctx, k.version, visit)
		}
	}
	if err != nil || k.version.ID == 0 {
		return err
	}
	return tx.SettleRecords(ctx, k.version, store.Ending{Proves: func(string, string) (bool, error) { return whole, nil }})
}
