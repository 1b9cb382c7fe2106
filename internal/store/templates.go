package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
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
	RepairOf int64
	// Site is the one that the repair is for, or "" for all.
	Site string
	// Origin is set if extract learned it, and equal for commands that ask for the same.
	Origin string
	// Part says that its records go into another template's. They are kept to
	// notice drift by, and neither listed nor told as changes.
	Part      bool
	CreatedAt time.Time
}

const selectTemplate = `SELECT v.id, t.id, t.name, v.version, v.text, v.shape, v.repair_of, v.site, v.origin, t.part, v.created_at
	FROM template_versions v JOIN templates t ON t.id = v.template_id`

func scanTemplate(t *Template) []any {
	return []any{&t.ID, &t.TemplateID, &t.Name, &t.Version, &t.Text, shapeColumn{&t.Shape}, OrZero(&t.RepairOf), &t.Site, &t.Origin, &t.Part, OrZero(&t.CreatedAt)}
}

// SaveTemplate returns the version of t.Name that has t.Text, and adds it,
// with t's other fields, if it is new.
func (tx *Tx) SaveTemplate(ctx context.Context, t Template) (Template, error) {
	id, err := tx.templateID(ctx, t.Name, t.Part)
	if err != nil {
		return t, err
	}
	const find = selectTemplate + " WHERE t.id = $1 AND v.text = $2"
	stored, err := One(ctx, tx, scanTemplate, find, id, t.Text)
	if err == nil && t.Origin != "" && t.Origin != stored.Origin {
		_, err = tx.Exec(ctx, "UPDATE template_versions SET origin = $1 WHERE id = $2", t.Origin, stored.ID)
	}
	if !errors.Is(err, ErrNotFound) {
		return stored, err
	}
	if _, err := tx.Exec(ctx, `INSERT INTO template_versions (template_id, version, text, shape, repair_of, site, origin, created_at)
		VALUES ($1, (SELECT count(*) + 1 FROM template_versions WHERE template_id = $1), $2, $3, $4, $5, $6, $7)`,
		id, t.Text, encodeShape(t.Shape), Null(t.RepairOf), t.Site, t.Origin, time.Now()); err != nil {
		return t, err
	}
	return One(ctx, tx, scanTemplate, find, id, t.Text)
}

// templateID also locks the name until the commit.
func (tx *Tx) templateID(ctx context.Context, name string, part bool) (int64, error) {
	id, err := One(ctx, tx, Column[int64], "SELECT id FROM templates WHERE name = $1"+tx.ForUpdate(), name)
	if errors.Is(err, ErrNotFound) {
		return One(ctx, tx, Column[int64], "INSERT INTO templates (name, part) VALUES ($1, $2) RETURNING id", name, part)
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

// TemplateNames returns the names under which records are stored, in order.
func (db *DB) TemplateNames(ctx context.Context) ([]string, error) {
	return Collect(Each(ctx, db, Column[string], "SELECT name FROM templates WHERE NOT part ORDER BY name"))
}

// Repaired returns the last in a site's chain of repairs that starts at t, or t
// itself if it was never repaired.
func (db *DB) Repaired(ctx context.Context, t Template, site string) (Template, error) {
	versions, err := db.Templates(ctx, t.Name)
	chain := map[int64]bool{t.ID: true}
	for _, version := range versions {
		if chain[version.RepairOf] && (version.Site == "" || version.Site == site) {
			t, chain[version.ID] = version, true
		}
	}
	return t, err
}

// TemplatesOf returns the versions that made the records that a filter's
// Template and History select, oldest first.
func (db *DB) TemplatesOf(ctx context.Context, filter RecordFilter) ([]Template, error) {
	where := conditions{clauses: []string{"v.id IN (SELECT DISTINCT template_version_id FROM " + filter.table() + ")"}}
	where.require(filter.Template == "", "NOT t.part")
	where.add("t.name =", Null(filter.Template))
	return Collect(Each(ctx, db, scanTemplate, selectTemplate+where.String()+" ORDER BY v.id", where.args...))
}

// TemplateName is the name under which a template file's records are stored.
func TemplateName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// TemplateNamed checks a template's name, which may be "", and lets it be given by its file.
func (db *DB) TemplateNamed(ctx context.Context, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	names, err := db.TemplateNames(ctx)
	if !slices.Contains(names, name) {
		name = TemplateName(name)
	}
	if err == nil && !slices.Contains(names, name) {
		err = fmt.Errorf("%s has no template %q; its templates are %q", db, name, names)
	}
	return name, err
}
