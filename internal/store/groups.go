package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/websift/websift/internal/search"
)

const (
	// groupingTable exists while a migration has left products to be grouped.
	groupingTable = "grouping_progress"
	// groupingBatch is how many offers are grouped at once, which bounds the memory.
	groupingBatch = 5000
)

// regroup notes that a product's group must be decided at the commit.
func (tx *Tx) regroup(id int64) { tx.ungrouped = append(tx.ungrouped, id) }

func (tx *Tx) writeGroups(ctx context.Context) error {
	if len(tx.ungrouped) == 0 {
		return nil
	}
	if tx.Postgres() {
		// Two shops' crawlers take turns, or neither would see the other's offer.
		// They do so for the changes anyway, and a second lock could deadlock.
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", changesLock); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, postgresSearch.prepare); err != nil {
			return err
		}
	}
	l := ledger{tx.db.searchDialect(), tx}
	slices.Sort(tx.ungrouped)
	for ids := range slices.Chunk(slices.Compact(tx.ungrouped), groupingBatch) {
		changed, err := l.offers(ctx, l.listed(), ids)
		if err == nil {
			err = search.Regroup(ctx, l, changed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A ledger is a search.Ledger within a transaction.
type ledger struct {
	searchDialect
	tx *Tx
}

func (l ledger) offers(ctx context.Context, ids string, list []int64) ([]search.Offer, error) {
	return Collect(Each(ctx, l.tx, scanNamed, "SELECT "+namedColumns+" FROM ("+ids+") m "+l.rows, jsonList(list)))
}

func (l ledger) Members(ctx context.Context, groups []int64) ([]search.Offer, error) {
	return l.offers(ctx, l.grouped(), groups)
}

func (l ledger) Holders(ctx context.Context, keys []int64, limit int) (map[int64][]search.Offer, error) {
	lists, err := l.idLists(ctx, l.tx, "SELECT product_id AS id FROM product_keys WHERE key = l.value ORDER BY product_id DESC"+limitClause(limit), l.numbers, jsonList(keys))
	if err != nil {
		return nil, err
	}
	offers, err := l.offers(ctx, l.listed(), slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...)))))
	byID := make(map[int64]*search.Offer, len(offers))
	for i := range offers {
		byID[offers[i].ID] = &offers[i]
	}
	holders := map[int64][]search.Offer{}
	for i, ids := range lists {
		for _, id := range ids {
			if offer := byID[id]; offer != nil {
				holders[keys[i]] = append(holders[keys[i]], *offer)
			}
		}
	}
	return holders, err
}

func (l ledger) Record(ctx context.Context, groups map[int64]int64, filings []search.Filing) error {
	var moves, filed [][2]int64
	for _, id := range slices.Sorted(maps.Keys(groups)) {
		moves = append(moves, [2]int64{id, groups[id]})
	}
	for _, filing := range filings {
		filed = append(filed, [2]int64{filing.Key, filing.ID})
	}
	pairs := "(SELECT CAST(value->>0 AS BIGINT) AS a, CAST(value->>1 AS BIGINT) AS b FROM " + l.tx.Elements("$1") + ") e"
	if len(moves) > 0 {
		if _, err := l.tx.Exec(ctx, "UPDATE products SET group_id = nullif(e.b, e.a) FROM "+pairs+" WHERE id = e.a", jsonList(moves)); err != nil {
			return err
		}
	}
	_, err := l.tx.Exec(ctx, "INSERT INTO product_keys SELECT a, b FROM "+pairs+" WHERE TRUE ON CONFLICT DO NOTHING", jsonList(filed))
	return err
}

// groupStored groups the products that an earlier release stored. Each batch is
// committed with its progress, so an upgrade that is cut short goes on.
func groupStored(ctx context.Context, pool *sql.DB, postgres bool) error {
	db := &DB{name: "grouping the stored products", postgres: postgres, reader: pool, writer: pool}
	for done := false; !done; {
		err := db.Write(ctx, func(tx *Tx) (err error) {
			tx.ungrouped, err = Collect(Each(ctx, tx, Column[int64],
				"SELECT id FROM products WHERE id > (SELECT product_id FROM "+groupingTable+") ORDER BY id"+limitClause(groupingBatch)))
			if err != nil {
				return err
			}
			if done = len(tx.ungrouped) == 0; done {
				_, err = tx.Exec(ctx, "DROP TABLE "+groupingTable)
			} else {
				_, err = tx.Exec(ctx, "UPDATE "+groupingTable+" SET product_id = $1", slices.Max(tx.ungrouped))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
