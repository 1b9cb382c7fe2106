package store

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"github.com/websift/websift/internal/record"
)

// SiteOf returns the site of a page's address, and "" for a file.
func SiteOf(source string) string {
	if parsed, err := url.Parse(source); err == nil && parsed.Host != "" {
		return ShopName(parsed.Host)
	}
	return ""
}

// A pageSave is the storing of one page's records.
type pageSave struct {
	tx       *Tx
	template Template
	visit    Visit
	run      int64
	// free is the first position that no row of the page has.
	free int
}

// SaveRecords makes matches the current records of a page under a template's
// name. Values that they replace move to the history. A page without values
// changes nothing: its last records stay. A row that the page no longer shows
// may have moved, so it stays too, until SettleRecords.
//
// The record of a list page is stored whole, and once more as a row for each
// item, by which its changes are told.
func (tx *Tx) SaveRecords(ctx context.Context, template Template, visit Visit, matches []record.Object) (saved Saved, err error) {
	matches = slices.DeleteFunc(slices.Clone(matches), func(fields record.Object) bool { return len(fields) > 0 && record.Absent(fields) })
	s := &pageSave{tx: tx, template: template, visit: visit}
	if s.run, err = tx.run(ctx, visit.Crawl); err != nil || len(matches) == 0 {
		return saved, err
	}
	visit.At = visit.time()
	s.visit = visit
	stored, items, err := s.load(ctx)
	if err != nil {
		return saved, err
	}
	rows := rowsOf(matches)
	if saved.New, err = s.countNew(ctx, rows); err != nil {
		return saved, err
	}
	// Sites misname canonical pages, so a copy is believed only if it adds nothing.
	if visit.Copy && saved.New == 0 && len(stored) == 0 {
		return saved, nil
	}
	keying := visit.Keying
	if list := template.listName(); list != "" {
		if err := s.saveItems(ctx, list, items, stored, rows); err != nil {
			return saved, err
		}
		keying = Keying{}
	} else if len(items) > 0 { // an earlier version of the template had a list
		if _, err := s.save(ctx, "items", items, nil, ""); err != nil {
			return saved, err
		}
	}
	keying.Rows = keying.Rows || len(rows) > 1
	field := keying.keyField(template.Shape)
	if giveKeys(rows, field); !keying.Rows && rows[0].key == "" && countLive(stored) <= 1 {
		rows[0].key = visit.Source
	}
	saved.Stored, err = s.save(ctx, "", stored, rows, field)
	return saved, err
}

func countLive(rows []*row) (n int) {
	for _, r := range rows {
		if r.live() {
			n++
		}
	}
	return n
}

// listName is "" for a part, whose changes are not told.
func (t Template) listName() string {
	if t.Part {
		return ""
	}
	return t.Shape.ListName()
}

// load returns the page's stored records, and the items of their list.
func (s *pageSave) load(ctx context.Context) (records, items []*row, err error) {
	var list string
	columns := func(r *row) []any {
		return []any{&r.id, &list, &r.key, &r.text, &r.version, &r.position, &r.place, OrZero(&r.crawl), &r.left, &r.gone}
	}
	for r, err := range Each(ctx, s.tx, columns, `SELECT id, list, key, fields, template_version_id, position, place, crawl_id, left_run IS NOT NULL, gone_at IS NOT NULL
		FROM records WHERE template_id = $1 AND `+s.tx.Same("source", "$2")+" ORDER BY position"+s.tx.ForUpdate(), s.template.TemplateID, s.visit.Source) {
		if err != nil {
			return nil, nil, err
		}
		if s.free = r.position + 1; list == "" {
			records = append(records, &r)
		} else {
			items = append(items, &r)
		}
	}
	return records, items, nil
}

// countNew counts the different rows that the crawl has not met on any page.
func (s *pageSave) countNew(ctx context.Context, rows []*row) (int, error) {
	fresh := map[int64]bool{}
	for _, r := range rows {
		twins := 0
		if s.visit.Crawl != 0 {
			var err error
			if twins, err = One(ctx, s.tx, Column[int], "SELECT count(*) FROM (SELECT 1 FROM records WHERE digest = $1 AND crawl_id = $2 LIMIT 1) t", r.digest(), s.visit.Crawl); err != nil {
				return 0, err
			}
		}
		if twins == 0 {
			fresh[r.digest()] = true
		}
	}
	return len(fresh), nil
}

func (s *pageSave) saveItems(ctx context.Context, list string, stored, storedPages, pages []*row) error {
	keying := s.visit.Keying
	keying.Rows = true
	field := keying.keyField(s.template.Shape.Column(list).Fields)
	itemsOf := func(pages []*row) (items []*row) {
		for _, p := range pages {
			if p.live() {
				items = append(items, rowsOf(p.object().Items(list))...)
			}
		}
		giveKeys(items, field)
		return items
	}
	if len(stored) == 0 { // schema 2 kept only the whole record
		stored = itemsOf(storedPages)
		for place, r := range stored {
			if err := s.insert(ctx, list, r, place, 0); err != nil {
				return err
			}
		}
	}
	_, err := s.save(ctx, list, stored, itemsOf(pages), field)
	return err
}

// save brings stored up to rows, and counts those that the crawl had not stored yet.
func (s *pageSave) save(ctx context.Context, list string, stored, rows []*row, field string) (count int, err error) {
	kept := map[*row]bool{}
	for place, old := range pair(stored, rows, field) {
		r, before := rows[place], ""
		if old == nil {
			err = s.insert(ctx, list, r, place, s.run)
		} else {
			if kept[old] = true; !old.gone {
				before = old.text
			}
			err = s.update(ctx, list, old, r, place)
		}
		if err != nil {
			return 0, err
		}
		if old == nil || old.crawl != s.visit.Crawl {
			count++
		}
		s.tx.noteRecord(s.template, list, delta{run: s.run, subject: r.id, key: r.key, source: s.visit.Source, before: before, after: r.text, at: s.visit.At})
	}
	for _, old := range stored {
		if !kept[old] && !old.gone {
			if _, err := s.tx.Exec(ctx, "UPDATE records SET left_run = $1, key = $2 WHERE id = $3", s.run, cmp.Or(KeyOf(old.object(), field), old.key), old.id); err != nil {
				return 0, err
			}
		}
	}
	return count, nil
}

func (s *pageSave) insert(ctx context.Context, list string, r *row, place int, run int64) (err error) {
	r.position, s.free = s.free, s.free+1
	if r.key == "" {
		r.key = contentKey(s.visit.Source, r, r.position)
	}
	r.id, err = One(ctx, s.tx, Column[int64], `INSERT INTO records (template_id, source, site, list, position, place, key, fields, digest,
			template_version_id, crawl_id, first_seen, last_seen, added_run, seen_run)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $12, $13, $13) RETURNING id`,
		s.template.TemplateID, s.visit.Source, SiteOf(s.visit.Source), list, r.position, place, r.key, r.text, r.digest(),
		s.template.ID, Null(s.visit.Crawl), s.visit.At, run)
	return err
}

func (s *pageSave) update(ctx context.Context, list string, old, r *row, place int) error {
	r.id, r.key = old.id, cmp.Or(r.key, old.key)
	const seen = "UPDATE records SET template_version_id = $2, crawl_id = $3, last_seen = $4, seen_run = $5, place = $6, key = $7, left_run = NULL, gone_at = NULL"
	args := []any{r.id, s.template.ID, Null(s.visit.Crawl), s.visit.At, s.run, place, r.key}
	if r.text == old.text {
		_, err := s.tx.Exec(ctx, seen+" WHERE id = $1", args...)
		return err
	}
	if list == "" && !s.template.Part {
		if err := s.tx.archive(ctx, old.id); err != nil {
			return err
		}
	}
	_, err := s.tx.Exec(ctx, seen+", fields = $8, digest = $9, first_seen = $4 WHERE id = $1", append(args, r.text, r.digest())...)
	return err
}

// archive copies a record's values to the history.
func (tx *Tx) archive(ctx context.Context, id int64) error {
	const shared = "template_id, source, key, fields, template_version_id, crawl_id, first_seen, last_seen"
	_, err := tx.Exec(ctx, "INSERT INTO record_history (position, "+shared+") SELECT place, "+shared+" FROM records WHERE id = $1", id)
	return err
}

// noteRecord enters what became of a record, or of an item of its list, in the changes.
func (tx *Tx) noteRecord(template Template, list string, d delta) {
	if items := template.listName(); list == "" && items != "" && d.before != d.after {
		// The items speak for themselves, and a page that only lists them is no news.
		if d.before == "" || d.after == "" {
			return
		}
		for _, text := range []*string{&d.before, &d.after} {
			*text = string(record.AppendJSON(nil, (&row{text: *text}).object().Without(items)))
		}
	}
	if d.template = template.Name; d.before != d.after && !template.Part {
		tx.journal.note(d)
	}
}
