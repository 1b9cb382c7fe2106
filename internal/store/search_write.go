package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/search"
)

// index notes that a product's search entry and group must be written at the commit.
// FTS5 writes a segment whenever another statement comes between its own, so
// entries cost much less together.
func (tx *Tx) index(id int64, shop string, p record.Product) {
	if tx.unindexed == nil {
		tx.unindexed = map[int64]search.Entry{}
	}
	tx.unindexed[id] = search.NewEntry(shop, p)
	tx.regroup(id)
}

// reindex is index for a stored product; a new price within its band needs nothing.
func (tx *Tx) reindex(old Product, p record.Product) {
	if p.Name != old.Name || p.Brand != old.Brand || p.SKU != old.SKU || p.Currency != old.Currency ||
		search.PriceBand(p.Price) != search.PriceBand(old.Price) {
		tx.index(old.ID, old.Shop, p)
	}
}

func (tx *Tx) writeIndex(ctx context.Context) error {
	if len(tx.unindexed) == 0 {
		return nil
	}
	ids := slices.Sorted(maps.Keys(tx.unindexed))
	terms := make([]string, len(ids))
	var words []string
	for i, id := range ids {
		terms[i] = strings.Join(tx.unindexed[id].Terms, " ")
		words = append(words, tx.unindexed[id].Words...)
	}
	slices.Sort(words)
	words = slices.Compact(words)

	if tx.Postgres() {
		return tx.writePostgresIndex(ctx, ids, terms, words)
	}
	if _, err := tx.Exec(ctx, "INSERT OR IGNORE INTO search_words SELECT value FROM json_each($1)", jsonList(words)); err != nil {
		return err
	}
	for i, id := range ids {
		if _, err := tx.Exec(ctx, "INSERT OR REPLACE INTO product_search (rowid, terms) VALUES ($1, $2)", id, terms[i]); err != nil {
			return err
		}
	}
	return nil
}

// writePostgresIndex lets many entries wait in GIN's pending list, since it is
// cheaper to move them together. Every search reads that whole list, so the last
// entry is written with a low limit, which empties it.
func (tx *Tx) writePostgresIndex(ctx context.Context, ids []int64, terms, words []string) error {
	write := func(pendingLimit string, ids []int64, terms, words []string) error {
		if _, err := tx.Exec(ctx, "SET LOCAL gin_pending_list_limit = '"+pendingLimit+"'; "+postgresSearch.prepare); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `WITH words AS (
				INSERT INTO search_words SELECT w FROM unnest($3::text[]) w
				WHERE (SELECT 1 FROM search_words WHERE word = w LIMIT 1) IS NULL)
			INSERT INTO product_search SELECT id, array_to_tsvector(string_to_array(terms, ' '))
			FROM unnest($1::bigint[], $2::text[]) AS e (id, terms)
			ON CONFLICT (product_id) DO UPDATE SET terms = excluded.terms`, ids, terms, words)
		return err
	}
	const many = 100
	if last := len(ids) - 1; last >= many {
		if err := write("8MB", ids[:last], terms[:last], nil); err != nil {
			return err
		}
		ids, terms = ids[last:], terms[last:]
	}
	return write("64kB", ids, terms, words)
}

// jsonList passes a list as one argument, which both databases can unpack.
func jsonList[T string | int64 | []string | [2]int64](list []T) string {
	if len(list) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(list) // strings and numbers always encode
	return string(text)
}
