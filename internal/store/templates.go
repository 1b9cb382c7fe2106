package store

import (
	"context"
	"errors"
	"time"

	"github.com/websift/websift/internal/record"
)

// A Template is one version of a named template. Versions never change.
type Template struct {
	// ID identifies this version, and TemplateID all versions of the name.
	ID, TemplateID int64
	Name           string
	// Version counts from 1 within the name.
	Version int
	Text    string
	Shape   record.Shape
	// RepairOf is the ID of the version that this one mends, or 0.
	RepairOf  int64
	CreatedAt time.Time
}

const selectTemplate = `SELECT v.id, t.id, t.name, v.version, v.text, v.shape, v.repair_of, v.created_at
	FROM template_versions v JOIN templates t ON t.id = v.template_id`

func scanTemplate(t *Template) []any {
	return []any{&t.ID, &t.TemplateID, &t.Name, &t.Version, &t.Text, shapeColumn{&t.Shape}, OrZero(&t.RepairOf), OrZero(&t.CreatedAt)}
}

// SaveTemplate returns the version of t.Name that has t.Text, and adds it,
// with t.Shape and t.RepairOf, if it is new.
func (tx *Tx) SaveTemplate(ctx context.Context, t Template) (Template, error) {
	id, err := tx.templateID(ctx, t.Name)
	if err != nil {
		return t, err
	}
	const find = selectTemplate + " WHERE t.id = $1 AND v.text = $2"
	stored, err := One(ctx, tx, scanTemplate, find, id, t.Text)
	if !errors.Is(err, ErrNotFound) {
		return stored, err
	}
	if _, err := tx.Exec(ctx, `INSERT INTO template_versions (template_id, version, text, shape, repair_of, created_at)
		VALUES ($1, (SELECT count(*) + 1 FROM template_versions WHERE template_id = $1), $2, $3, $4, $5)`,
		id, t.Text, encodeShape(t.Shape), Null(t.RepairOf), time.Now()); err != nil {
		return t, err
	}
	return One(ctx, tx, scanTemplate, find, id, t.Text)
}

// templateID also locks the name until the commit.
func (tx *Tx) templateID(ctx context.Context, name string) (int64, error) {
	id, err := One(ctx, tx, Column[int64], "SELECT id FROM templates WHERE name = $1"+tx.ForUpdate(), name)
	if errors.Is(err, ErrNotFound) {
		return One(ctx, tx, Column[int64], "INSERT INTO templates (name) VALUES ($1) RETURNING id", name)
	}
	return id, err
}

// Template returns the version with an ID, or ErrNotFound.
func (db *DB) Template(ctx context.Context, id int64) (Template, error) {
	return One(ctx, db, scanTemplate, selectTemplate+" WHERE v.id = $1", id)
}

// Templates returns the versions of a name, or with "" of all, oldest first.
func (db *DB) Templates(ctx context.Context, name string) ([]Template, error) {
	var where conditions
	where.add("t.name =", Null(name))
	return Collect(Each(ctx, db, scanTemplate, selectTemplate+where.String()+" ORDER BY v.id", where.args...))
}

// Repaired returns the last in the chain of repairs that starts at t, or t
// itself if it was never repaired.
func (db *DB) Repaired(ctx context.Context, t Template) (Template, error) {
	versions, err := db.Templates(ctx, t.Name)
	chain := map[int64]bool{t.ID: true}
	for _, version := range versions {
		if chain[version.RepairOf] {
			t, chain[version.ID] = version, true
		}
	}
	return t, err
}

// The states of Drift.
const (
	DriftOK       = "ok"
	DriftDrifting = "drifting"
	DriftRepaired = "repaired"
)

// Drift is the latest word on how a named template fits its site.
type Drift struct {
	Template string
	Status   string
	// Report says what changed, for people.
	Report string
	// Suggestion is the text of a repaired template that is not in use, or "".
	Suggestion string
	CheckedAt  time.Time
}

const selectDrift = "SELECT name, drift_status, drift_report, suggestion, checked_at FROM templates WHERE drift_status <> ''"

func scanDrift(d *Drift) []any {
	return []any{&d.Template, &d.Status, &d.Report, &d.Suggestion, OrZero(&d.CheckedAt)}
}

// SetDrift replaces the drift status of d.Template, checked now.
func (tx *Tx) SetDrift(ctx context.Context, d Drift) error {
	id, err := tx.templateID(ctx, d.Template)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "UPDATE templates SET drift_status = $1, drift_report = $2, suggestion = $3, checked_at = $4 WHERE id = $5",
		d.Status, d.Report, d.Suggestion, time.Now(), id)
	return err
}

// Drift returns a template's status, or ErrNotFound if it was never checked.
func (db *DB) Drift(ctx context.Context, template string) (Drift, error) {
	return One(ctx, db, scanDrift, selectDrift+" AND name = $1", template)
}

// Drifts returns the status of every template that was checked, by name.
func (db *DB) Drifts(ctx context.Context) ([]Drift, error) {
	return Collect(Each(ctx, db, scanDrift, selectDrift+" ORDER BY name"))
}

// TemplatesOf returns the versions that made the records that a filter's
// Template and History select, oldest first.
func (db *DB) TemplatesOf(ctx context.Context, filter RecordFilter) ([]Template, error) {
	where := conditions{clauses: []string{"v.id IN (SELECT DISTINCT template_version_id FROM " + filter.table() + ")"}}
	where.add("t.name =", Null(filter.Template))
	return Collect(Each(ctx, db, scanTemplate, selectTemplate+where.String()+" ORDER BY v.id", where.args...))
}
