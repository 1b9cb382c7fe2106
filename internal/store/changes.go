package store

import (
	"cmp"
	"context"
	"hash/maphash"
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/websift/websift/internal/record"
)

// The kinds of Change.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// A Change is a record or product that was added or removed, or one of its
// fields that has another value.
type Change struct {
	// Cursor rises from one record or product to the next. The fields of one share it.
	Cursor int64
	Kind   string
	// Template is the name of a record's template, and "" for a product.
	Template    string
	Key, Source string
	// Title names the record or product to people.
	Title string
	// Field is "" unless Kind is Changed. Then Old or New is the whole record.
	Field    string
	Old, New any
	At       time.Time
}

// ChangeShape lists the keys of Change.Object in order.
var ChangeShape = record.Shape{{Name: "change"}, {Name: "key"}, {Name: "source"}, {Name: "field"}, {Name: "old"}, {Name: "new"}, {Name: "at"}}

// Object returns the change as users see it.
func (c Change) Object() record.Object {
	return record.Object{
		{Name: "change", Value: c.Kind}, {Name: "key", Value: c.Key}, {Name: "source", Value: c.Source}, {Name: "field", Value: Null(c.Field)},
		{Name: "old", Value: c.Old}, {Name: "new", Value: c.New}, {Name: "at", Value: c.At.Format(time.RFC3339)},
	}
}

// A ChangeFilter selects changes. Fields left zero select all.
type ChangeFilter struct {
	// Latest selects those of the latest run.
	Latest bool
	Since  time.Time
	// After and Before are cursors.
	After, Before int64
	// Template is a template's name.
	Template string
	// Settled stops before the changes of a crawl that is at work, which may yet
	// find that an added row has only moved.
	Settled     bool
	NewestFirst bool
	// Limit counts records and products, not fields.
	Limit int
}

// Changes streams what runs have changed, oldest first.
func (db *DB) Changes(ctx context.Context, filter ChangeFilter) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		// A row that several pages show changes once.
		told, seed, things := map[uint64]bool{}, maphash.MakeSeed(), 0
		for d, err := range db.deltas(ctx, filter) {
			var changes []Change
			if err == nil {
				digest := maphash.Comparable(seed, [4]string{d.template, d.key, d.before, d.after}) + uint64(d.run)
				if told[digest] {
					continue
				}
				told[digest] = true
				changes, err = d.changes(Change{Cursor: d.subject, Template: d.template, Key: d.key, Source: d.source, At: d.at})
			}
			if err != nil {
				yield(Change{}, err)
				return
			}
			for _, change := range changes {
				if !yield(change, nil) {
					return
				}
			}
			if things += min(len(changes), 1); filter.Limit > 0 && things == filter.Limit {
				return
			}
		}
	}
}

// deltas reads on past the filter's Limit, since some turn out to say nothing.
// It takes that many at a time.
func (db *DB) deltas(ctx context.Context, filter ChangeFilter) iter.Seq2[delta, error] {
	var atMillis int64
	columns := func(d *delta) []any {
		return []any{&d.subject, &d.run, OrZero(&d.template), &d.key, &d.source, OrZero(&d.before), OrZero(&d.after), &atMillis}
	}
	return func(yield func(delta, error) bool) {
		for {
			query, args := db.selectChanges(filter)
			read := 0
			for d, err := range Each(ctx, db, columns, query, args...) {
				if d.at = time.UnixMilli(atMillis).UTC(); !yield(d, err) || err != nil {
					return
				}
				if read++; filter.NewestFirst {
					filter.Before = d.subject
				} else {
					filter.After = d.subject
				}
			}
			if filter.Limit == 0 || read < filter.Limit {
				return
			}
		}
	}
}

func (db *DB) selectChanges(filter ChangeFilter) (query string, args []any) {
	const firstOfRun = "(SELECT min(id + 0) FROM changes WHERE run_id "
	where := conditions{clauses: []string{"coalesce(old_fields, '') <> coalesce(new_fields, '')"}}
	if filter.Latest {
		// "+ 0" has the rows read in the order of their ids, which saves sorting them.
		const latest = "(SELECT max(id) FROM runs)"
		where.clauses = append(where.clauses, "run_id + 0 = "+latest, "id >= "+firstOfRun+"= "+latest+")")
	}
	if filter.Settled {
		where.clauses = append(where.clauses, "id < coalesce("+firstOfRun+`IN (SELECT max(r.id) FROM crawls c JOIN runs r ON r.name = 'crawl ' || c.id
			WHERE NOT c.concluded AND `+db.hasWorker()+" GROUP BY c.id)), 9223372036854775807)")
	}
	if !filter.Since.IsZero() {
		where.add("at_ms >=", filter.Since.UnixMilli())
	}
	where.add("id >", Null(filter.After))
	where.add("id <", Null(filter.Before))
	where.add("template =", Null(filter.Template))
	query = "SELECT id, run_id, template, key, source, old_fields, new_fields, at_ms FROM changes" + where.String() + " ORDER BY id"
	if filter.NewestFirst {
		query += " DESC"
	}
	return query + limitClause(filter.Limit), where.args
}

// changes completes a Change, once or for each field that differs.
func (d delta) changes(c Change) ([]Change, error) {
	var before, after record.Object
	if d.before != "" {
		if err := before.UnmarshalJSON([]byte(d.before)); err != nil {
			return nil, err
		}
	}
	if d.after != "" {
		if err := after.UnmarshalJSON([]byte(d.after)); err != nil {
			return nil, err
		}
	}
	c.Title = cmp.Or(titleOf(after), titleOf(before), c.Key)
	switch {
	case d.before == "":
		c.Kind, c.New = Added, after
		return []Change{c}, nil
	case d.after == "":
		c.Kind, c.Old = Removed, before
		return []Change{c}, nil
	}
	c.Kind = Changed
	return fieldChanges(nil, c, "", before, after), nil
}

func titleOf(fields record.Object) string {
	title := cmp.Or(fields.Key("title"), fields.Key("name"))
	for i := 0; title == "" && i < len(fields); i++ {
		title, _ = fields[i].Value.(string)
	}
	return title
}

// fieldChanges goes into nested objects, and names their fields as CSV columns are named.
func fieldChanges(changes []Change, c Change, prefix string, before, after record.Object) []Change {
	var names []string
	for _, field := range slices.Concat(after, before) {
		if !slices.Contains(names, field.Name) {
			names = append(names, field.Name)
		}
	}
	for _, name := range names {
		c.Field = prefix + name
		c.Old, _ = before.Get(name)
		c.New, _ = after.Get(name)
		was, wasObject := c.Old.(record.Object)
		now, isObject := c.New.(record.Object)
		switch {
		case wasObject && isObject:
			changes = fieldChanges(changes, c, c.Field+".", was, now)
		case record.Absent(c.Old) && record.Absent(c.New):
		case !reflect.DeepEqual(c.Old, c.New):
			changes = append(changes, c)
		}
	}
	return changes
}

// A Tally counts records and products, not fields.
type Tally struct{ Added, Changed, Removed int64 }

// LatestTally sums up the latest run of a crawl.
func (db *DB) LatestTally(ctx context.Context, crawl int64) (Tally, error) {
	return One(ctx, db, func(t *Tally) []any { return []any{&t.Added, &t.Changed, &t.Removed} },
		`SELECT count(DISTINCT CASE WHEN old_fields IS NULL AND new_fields IS NOT NULL THEN key END),
			count(DISTINCT CASE WHEN old_fields <> new_fields THEN key END),
			count(DISTINCT CASE WHEN old_fields IS NOT NULL AND new_fields IS NULL THEN key END)
		FROM changes WHERE run_id = (SELECT max(id) FROM runs WHERE name = $1)`, db.runName(crawl))
}
