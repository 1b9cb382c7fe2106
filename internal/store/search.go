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

// Offers returns every shop's offer of the same thing as a stored product,
// itself included, or ErrNotFound.
func (db *DB) Offers(ctx context.Context, productID int64) ([]search.Offer, error) {
	index, err := db.openIndex(ctx)
	if err != nil {
		return nil, err
	}
	defer index.close()
	offers, err := index.Find(ctx, search.Selection{IDs: []int64{productID}, Limit: 1})
	if err != nil {
		return nil, err
	}
	if len(offers) == 0 {
		return nil, ErrNotFound
	}
	return search.OffersOf(ctx, index, offers[0])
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
	// amounts joins the amount a.amount to each m.id, in the order of m.
	amounts string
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
	amounts:  "CROSS JOIN products a INDEXED BY products_amounts ON a.id = m.id",
	joinIDs:  "group_concat(id, ' ')",
}

var postgresSearch = searchDialect{
	quote: "'", and: " & ", or: " | ",
	// The planner takes words to be independent, and so would read the whole
	// table for two common ones that never meet. Its other ways to speed up a
	// long query take longer to start than these take to run.
	prepare: `SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0;
		SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL work_mem = '16MB'`,
	texts:    "json_array_elements_text($1::json) WITH ORDINALITY l (value, key)",
	numbers:  "(SELECT value::bigint, key FROM json_array_elements_text($1::json) WITH ORDINALITY e (value, key)) l",
	matching: "SELECT product_id AS id FROM product_search WHERE terms @@ (%s)::text::tsquery",
	amounts:  "CROSS JOIN LATERAL (SELECT amount FROM products WHERE id = m.id OFFSET 0) a",
	joinIDs:  "string_agg(id::text, ' ')",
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
	index := &textIndex{sqliteSearch, tx}
	if db.postgres {
		index.searchDialect = postgresSearch
	}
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
	query := fmt.Sprintf("SELECT (SELECT %s FROM (%s LIMIT %d) m) FROM %s ORDER BY l.key",
		x.joinIDs, fmt.Sprintf(x.matching, "l.value"), limit, x.texts)
	lists, err := Collect(Each(ctx, x, Column[string], query, jsonList(quoted)))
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

func (x *textIndex) Find(ctx context.Context, s search.Selection) ([]search.Offer, error) {
	matches, argument := fmt.Sprintf(x.matching, "$1"), ""
	if s.IDs != nil {
		matches, argument = "SELECT l.value AS id FROM "+x.numbers, jsonList(s.IDs)
	} else {
		argument = s.Where.Format(x.quote, x.and, x.or)
	}
	where := conditions{args: []any{argument}}
	where.add("a.amount >=", amount(s.MinPrice))
	where.add("a.amount <=", amount(s.MaxPrice))
	var order string
	switch s.Order {
	case search.Cheapest:
		order = " ORDER BY a.amount, m.id"
	case search.Dearest:
		order = " ORDER BY a.amount DESC, m.id"
	}
	if order != "" {
		where.clauses = append(where.clauses, "a.amount IS NOT NULL")
	}
	if len(where.clauses) > 0 {
		matches = "SELECT m.id FROM (" + matches + ") m " + x.amounts + where.String() + order
	}
	query := "SELECT " + ProductColumns + " FROM (" + matches + limitClause(s.Limit) + ") f CROSS JOIN products p WHERE p.id = f.id"
	var offers []search.Offer
	for p, err := range Each(ctx, x, ScanProduct, query, where.args...) {
		if err != nil {
			return nil, err
		}
		offers = append(offers, search.Offer{ID: p.ID, Shop: p.Shop, Product: p.Product, Seen: p.LastSeen})
	}
	return offers, nil
}
