package store

import (
	"context"
	"slices"
	"strings"
	"time"
)

// The states of Drift.
const (
	DriftOK       = "ok"
	DriftDrifting = "drifting"
	DriftRepaired = "repaired"
)

// Drift is the latest word on how a named template fits one site.
type Drift struct {
	// Site is as SiteOf gives it. It is "" where an earlier release kept one status for all.
	Template, Site string
	Status         string
	// Report says what changed, for people.
	Report string
	// Suggestion is the text of a repaired template that is not in use, or "".
	Suggestion string
	CheckedAt  time.Time
}

const selectDrift = "SELECT t.name, d.site, d.status, d.report, d.suggestion, d.checked_at FROM drifts d JOIN templates t ON t.id = d.template_id"

func scanDrift(d *Drift) []any {
	return []any{&d.Template, &d.Site, &d.Status, &d.Report, &d.Suggestion, OrZero(&d.CheckedAt)}
}

// SetDrift replaces the status of d.Template on d.Site, checked now. An empty
// status forgets it.
func (tx *Tx) SetDrift(ctx context.Context, d Drift) error {
	id, err := tx.templateID(ctx, d.Template, false)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, "DELETE FROM drifts WHERE template_id = $1 AND site IN ($2, '')", id, d.Site); err != nil || d.Status == "" {
		return err
	}
	_, err = tx.Exec(ctx, "INSERT INTO drifts (template_id, site, status, report, suggestion, checked_at) VALUES ($1, $2, $3, $4, $5, $6)",
		id, d.Site, d.Status, d.Report, d.Suggestion, time.Now())
	return err
}

// Drift returns a template's status on a site, or ErrNotFound if it was never checked.
func (db *DB) Drift(ctx context.Context, template, site string) (Drift, error) {
	return One(ctx, db, scanDrift, selectDrift+" WHERE t.name = $1 AND d.site IN ($2, '') ORDER BY d.site DESC", template, site)
}

// Drifts returns the status of every template on each site where it was checked, by name.
func (db *DB) Drifts(ctx context.Context) ([]Drift, error) {
	return Collect(Each(ctx, db, scanDrift, selectDrift+" ORDER BY t.name, d.site"))
}

// DriftsOf returns what a crawl has found out about its template, and those behind it.
func (db *DB) DriftsOf(ctx context.Context, c Crawl) ([]Drift, error) {
	all, err := db.Drifts(ctx)
	return slices.DeleteFunc(all, func(d Drift) bool {
		return d.CheckedAt.Before(c.StartedAt) || d.Template != c.Template && !strings.HasPrefix(d.Template, c.Template+"/")
	}), err
}
