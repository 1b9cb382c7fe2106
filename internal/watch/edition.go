package watch

import (
	"context"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

// An Edition is one version of a template, and the records to hold it to.
type Edition struct {
	Version   store.Template
	Templates *follow.Templates

	// lineage holds the version's ID, then those of the versions that it
	// mends. A template that a person has edited owes nothing to older records.
	lineage  []int64
	records  []record.Record
	baseline *drift.Baseline // nil if there is nothing to compare with
	// kinds holds the look of the addresses that gave those records.
	kinds    map[string]bool
	recalled time.Time
	searches atomic.Int64
	// linked holds the editions of the templates that it follows, and since is Watch's.
	linked map[string]*Edition
	since  time.Time
}

// Recalled is how many stored records say what a template's values look like.
const Recalled = 1000

func (w *Watch) newEdition(ctx context.Context, version store.Template, bundle follow.Bundle) (_ *Edition, err error) {
	e := &Edition{Version: version, lineage: []int64{version.ID}, since: w.since}
	bundle.Files = maps.Clone(bundle.Files)
	bundle.Files[bundle.Root] = version.Text
	for file, linked := range w.linked {
		bundle.Files[file] = linked.Edition().Version.Text
	}
	if e.Templates, err = follow.Compile(bundle, match.Limits{}); err != nil || w.options.Off {
		return e, err
	}
	for version.RepairOf != 0 {
		if version, err = w.db.Template(ctx, version.RepairOf); err != nil {
			return nil, err
		}
		e.lineage = append(e.lineage, version.ID)
	}
	return e, nil
}

// Recall reads the stored records that pages are compared with, unless it has
// just done so. Until then nothing is watched.
func (w *Watch) Recall(ctx context.Context) error {
	w.reviewing.Lock()
	defer w.reviewing.Unlock()
	const fresh = time.Minute
	e := w.Edition()
	if w.options.Off || e.IsWatched() && time.Since(e.recalled) < fresh {
		return nil
	}
	return w.enforce(ctx, e)
}

// enforce puts an edition in force, with the records that are stored now.
func (w *Watch) enforce(ctx context.Context, bare *Edition) error {
	var records []record.Record
	for _, id := range bare.lineage {
		if len(records) >= Recalled {
			break
		}
		more, err := w.options.Recall(ctx, id, w.since)
		if err != nil {
			return err
		}
		records = append(records, more...)
	}
	w.install(bare, records)
	return nil
}

func (w *Watch) install(bare *Edition, records []record.Record) *Edition {
	e := &Edition{
		Version: bare.Version, Templates: bare.Templates, lineage: bare.lineage, since: bare.since,
		records: records, kinds: map[string]bool{}, recalled: time.Now(), linked: map[string]*Edition{},
	}
	for file, linked := range w.linked {
		e.linked[file] = linked.install(linked.Edition(), e.Templates.RecordsOf(file, records))
	}
	for _, r := range e.records {
		e.kinds[kindOf(r.Source)] = true
	}
	if len(e.records) > 0 {
		// Records that cannot be read against the template are none to go by.
		e.baseline, _ = drift.NewBaseline(e.Templates.Root(), e.records, w.options.All)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.edition = e
	return e
}

// kindOf is equal for addresses that are probably pages of one kind.
func kindOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	steps := strings.Split(strings.Trim(u.Path, "/"), "/")
	section := ""
	if len(steps) > 1 {
		section = strings.TrimRightFunc(steps[0], unicode.IsDigit)
	}
	return u.Host + "/" + section + strings.Repeat("/", len(steps)) + path.Ext(u.Path)
}

// IsWatched reports whether there are earlier records to compare pages with.
func (e *Edition) IsWatched() bool { return e.baseline != nil }

// Made reports whether what a version stored at some time is this edition's to protect.
func (e *Edition) Made(versionID int64, at time.Time) bool {
	return slices.Contains(e.lineage, versionID) && !at.Before(e.since)
}
