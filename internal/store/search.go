package store

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/search"
)

// Search ranks the stored products; see search.Search.
func (db *DB) Search(ctx context.Context, query string, options search.Options) (search.Result, error) {
	index, err := db.openIndex(ctx)
	if err != nil {
		return search.Result{}, err
	}
	defer index.close()
	return search.Search(ctx, index, query, options)
}

// Offers returns a stored product and every shop's offer of the same thing, or
// ErrNotFound. Unless gone is set, offers that are gone are left out, its own too.
func (db *DB) Offers(ctx context.Context, productID int64, gone bool) (search.Offer, []search.Offer, error) {
	index, err := db.openIndex(ctx)
	if err != nil {
		return search.Offer{}, nil, err
	}
	defer index.close()
	own, err := One(ctx, index, scanOffer, "SELECT "+offerColumns+" FROM products p WHERE id = $1", productID)
	if err != nil {
		return own, nil, err
	}
	offers, err := search.OffersOf(ctx, index, own, gone)
	return own, offers, err
}

// groupOf is the group of the product p. The first offer of a group gives it
// its id and stores none, so that joining it writes to no other shop's row.
const groupOf = "coalesce(p.group_id, p.id)"

const (
	briefColumns = "p.id, " + groupOf + ", p.shop, p.price, p.currency, p.availability, p.gone_at"
	namedColumns = briefColumns + ", p.name, p.brand, p.sku"
	offerColumns = namedColumns + ", p.list_price, p.url, p.image, p.confidence, p.source, p.last_seen"
)

func scanBrief(o *search.Offer) []any {
	return append(make([]any, 0, 16), &o.ID, &o.Group, &o.Shop, OrZero(&o.Price), OrZero(&o.Currency), OrZero(&o.Availability), OrZero(&o.GoneAt))
}

func scanNamed(o *search.Offer) []any {
	return append(scanBrief(o), OrZero(&o.Name), OrZero(&o.Brand), OrZero(&o.SKU))
}

func scanOffer(o *search.Offer) []any {
	return append(scanNamed(o), OrZero(&o.ListPrice), OrZero(&o.URL), OrZero(&o.Image), &o.Confidence, &o.Source, OrZero(&o.Seen))
}

// A searchDialect is the SQL in which the two text indexes differ.
type searchDialect struct {
	quote, and, or string
	// prepare runs first in each search.
	prepare string
	// texts and numbers unpack the JSON list $1 as l (value, key).
	texts, numbers string
	// matching selects the id of each product that meets the condition %s.
	matching string
	// rows joins the product p to each m.id, in the order of m, and amounts only
	// what the index products_amounts holds of it.
	rows, amounts string
	// joinIDs makes one text of the column id.
	joinIDs string
}

var sqliteSearch = searchDialect{
	quote: `"`, and: " AND ", or: " OR ",
	// A search touches thousands of pages, and mapping spares a copy of each.
	prepare:  "PRAGMA mmap_size = 2000000000",
	texts:    "json_each($1) l",
	numbers:  "json_each($1) l",
	matching: "SELECT rowid AS id FROM product_search WHERE product_search MATCH %s",
	rows:     "CROSS JOIN products p ON p.id = m.id",
	amounts:  "CROSS JOIN products p INDEXED BY products_amounts ON p.id = m.id",
	joinIDs:  "group_concat(id, ' ')",
}

var postgresSearch = searchDialect{
	quote: "'", and: " & ", or: " | ",
	// The planner takes words to be independent, and so would read the whole
	// table for two common ones that never meet. Its other ways to speed up a
	// long query take longer to start than these take to run, and so does planning anew.
	prepare: `SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0;
		SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL work_mem = '16MB';
		SET LOCAL plan_cache_mode = force_generic_plan`,
	texts:    "json_array_elements_text($1::json) WITH ORDINALITY l (value, key)",
	numbers:  "(SELECT value::bigint, key FROM json_array_elements_text($1::json) WITH ORDINALITY e (value, key)) l",
	matching: "SELECT product_id AS id FROM product_search WHERE terms @@ (%s)::text::tsquery",
	rows:     "CROSS JOIN LATERAL (SELECT * FROM products WHERE id = m.id OFFSET 0) p",
	amounts:  "CROSS JOIN LATERAL (SELECT id, amount, gone_at FROM products WHERE id = m.id OFFSET 0) p",
	joinIDs:  "string_agg(id::text, ' ')",
}

func (db *DB) searchDialect() searchDialect {
	if db.postgres {
		return postgresSearch
	}
	return sqliteSearch
}

// listed selects the ids in the JSON list $1.
func (d searchDialect) listed() string { return "SELECT l.value AS id FROM " + d.numbers }

// grouped selects the ids of the offers of the groups in the JSON list $1.
func (d searchDialect) grouped() string {
	return d.listed() + " UNION ALL SELECT g.id FROM " + d.numbers + " CROSS JOIN products g WHERE g.group_id = l.value"
}

// A textIndex is a search.Index for the length of one search.
type textIndex struct {
	searchDialect
	tx *sql.Tx
}

func (db *DB) openIndex(ctx context.Context) (*textIndex, error) {
	tx, err := db.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", db, err)
	}
	index := &textIndex{db.searchDialect(), tx}
	if _, err := tx.ExecContext(ctx, index.prepare); err != nil {
		index.close()
		return nil, fmt.Errorf("%s: %w", db, err)
	}
	return index, nil
}

func (x *textIndex) close() { _ = x.tx.Rollback() } // nothing was written

func (x *textIndex) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return x.tx.QueryContext(ctx, query, args...)
}

func (x *textIndex) Postings(ctx context.Context, terms []string, limit int) ([][]int64, error) {
	quoted := make([]string, len(terms))
	for i, term := range terms {
		quoted[i] = x.quote + term + x.quote
	}
	return x.idLists(ctx, x, fmt.Sprintf(x.matching, "l.value")+limitClause(limit), x.texts, jsonList(quoted))
}

// idLists runs a query for ids once for each l.value of a list, all in one statement.
func (d searchDialect) idLists(ctx context.Context, q Querier, ids, table, list string) ([][]int64, error) {
	lists, err := Collect(Each(ctx, q, Column[string], "SELECT (SELECT "+d.joinIDs+" FROM ("+ids+") m) FROM "+table+" ORDER BY l.key", list))
	if err != nil {
		return nil, err
	}
	postings := make([][]int64, len(lists))
	for i, list := range lists {
		for field := range strings.FieldsSeq(list) {
			id, err := strconv.ParseInt(field, 10, 64)
			if err != nil {
				return nil, err
			}
			postings[i] = append(postings[i], id)
		}
	}
	return postings, nil
}

func (x *textIndex) Words(ctx context.Context, exact, prefixes []string, limit int) ([]string, error) {
	words, err := Collect(Each(ctx, x, Column[string],
		"SELECT w.word FROM "+x.texts+" CROSS JOIN search_words w WHERE w.word = l.value", jsonList(exact)))
	if err != nil {
		return nil, err
	}
	for _, prefix := range prefixes {
		more, err := Collect(Each(ctx, x, Column[string],
			"SELECT DISTINCT word FROM search_words WHERE word >= $1 AND word < $2 ORDER BY word"+limitClause(limit), prefix, prefix+"\U0010FFFF"))
		if err != nil {
			return nil, err
		}
		words = append(words, more...)
	}
	return words, nil
}

// from returns the tables in which p is each product that a selection names,
// and the start of its conditions.
func (x *textIndex) from(s search.Selection, join string) (string, conditions) {
	var where conditions
	where.require(!s.Gone, "p.gone_at IS NULL")
	var ids string
	switch {
	case s.IDs != nil:
		ids, where.args = x.listed(), []any{jsonList(s.IDs)}
	case s.Groups != nil:
		ids, where.args = x.grouped(), []any{jsonList(s.Groups)}
	case s.Where.IsZero():
		return "(SELECT id FROM products) m " + join, where
	default:
		ids, where.args = fmt.Sprintf(x.matching, "$1"), []any{s.Where.Format(x.quote, x.and, x.or)}
	}
	return "(" + ids + ") m " + join, where
}

func (x *textIndex) Find(ctx context.Context, s search.Selection) ([]search.Offer, error) {
	columns, scan := offerColumns, scanOffer
	if s.Brief {
		columns, scan = briefColumns, scanBrief
	}
	order := map[search.Order]string{
		search.Cheapest: " ORDER BY p.amount, m.id", search.Dearest: " ORDER BY p.amount DESC, m.id", search.Stored: " ORDER BY m.id",
	}[s.Order]
	// Where many matches are passed over, only the rest are read in full.
	sifted, join := order != "" || s.MinPrice+s.MaxPrice != "", x.rows
	if sifted {
		join = x.amounts
	}
	from, where := x.from(s, join)
	where.add("p.amount >=", amount(s.MinPrice))
	where.add("p.amount <=", amount(s.MaxPrice))
	where.require(s.Order == search.Cheapest || s.Order == search.Dearest, "p.amount IS NOT NULL")
	where.require(s.Unpriced, "p.amount IS NULL")
	from += where.String() + order + limitClause(s.Limit)
	if sifted {
		from = "(SELECT m.id FROM " + from + ") m " + x.rows
	}
	return Collect(Each(ctx, x, scan, "SELECT "+columns+" FROM "+from, where.args...))
}

func (x *textIndex) Tally(ctx context.Context, s search.Selection) ([]search.Tally, error) {
	from, where := x.from(s, x.rows)
	if s.Where.IsZero() {
		from = "products p"
	}
	within := conditions{args: where.args, clauses: []string{"TRUE"}}
	within.add("p.amount >=", amount(s.MinPrice))
	within.add("p.amount <=", amount(s.MaxPrice))
	scan := func(t *search.Tally) []any { return []any{&t.Shop, &t.Currency, &t.Offers, &t.Within} }
	return Collect(Each(ctx, x, scan, "SELECT p.shop, CASE WHEN p.amount IS NULL THEN '' ELSE coalesce(p.currency, '"+search.NoCurrency+"') END, "+
		"count(*), count(*) FILTER ("+within.String()+") FROM "+from+where.String()+" GROUP BY 1, 2", within.args...))
}
