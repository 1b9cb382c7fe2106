package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// strangers tells which of a page's products are surely new: neither their key
// nor their name is stored or comes earlier. One statement for the page spares
// two for each product.
func (tx *Tx) strangers(ctx context.Context, page []sighting) ([]bool, error) {
	strange := make([]bool, len(page))
	if len(page) < 2 {
		return strange, nil
	}
	names := map[int64]bool{}
	asked := make([][]string, len(page))
	for i, seen := range page {
		name := nameHash(seen.shop, seen.Name)
		strange[i], names[name] = !names[name], true
		asked[i] = []string{fmt.Sprint(i), cleanText(seen.shop), cleanText(seen.key), fmt.Sprint(name)}
	}
	for i, err := range Each(ctx, tx, Column[int], "SELECT CAST(value->>0 AS INTEGER) FROM "+tx.Elements("$1")+` e
		WHERE coalesce((SELECT 1 FROM products p WHERE p.shop = e.value->>1 AND p.key = e.value->>2),
			(SELECT 1 FROM products p WHERE p.name_hash = CAST(e.value->>3 AS BIGINT) LIMIT 1)) IS NOT NULL`, jsonList(asked)) {
		if err != nil {
			return nil, err
		}
		strange[i] = false
	}
	return strange, nil
}

func (tx *Tx) insertProducts(ctx context.Context, visit Visit, run string, page ...sighting) error {
	at := visit.time()
	rows := make([][]any, len(page))
	for i, seen := range page {
		rows[i] = append(productValues(seen.Product, seen.shop), seen.ownPage, run, seen.key, at, at, seen.shop)
	}
	ids, err := tx.insertRows(ctx, `products (name, price, amount, currency, list_price, url, image, sku, brand, availability,
		confidence, source, name_hash, own_page, run, key, last_seen, first_seen, shop)`, rows)
	if err != nil {
		return err
	}
	var prices [][]any
	for i, seen := range page {
		if err := tx.noteProduct(ctx, visit, ids[i], nil, &seen.Product); err != nil {
			return err
		}
		tx.index(ids[i], seen.shop, seen.Product)
		if amount(seen.Price) != nil {
			prices = append(prices, priceValues(ids[i], seen.Product, run, at))
		}
	}
	_, err = tx.insertRows(ctx, priceTable, prices)
	return err
}

// insertRows adds rows to a table, named with its columns, and returns their ids.
// PostgreSQL gains by fewer round trips; SQLite has none, and binds many values slowly.
func (tx *Tx) insertRows(ctx context.Context, table string, rows [][]any) (ids []int64, err error) {
	perStatement := 1
	if tx.Postgres() {
		perStatement = 32
	}
	for chunk := range slices.Chunk(rows, perStatement) {
		var values strings.Builder
		for n := range len(chunk) * len(chunk[0]) {
			switch {
			case n%len(chunk[0]) > 0:
				values.WriteString(", ")
			case n > 0:
				values.WriteString("), (")
			}
			values.WriteString("$" + strconv.Itoa(n+1))
		}
		added, err := Collect(Each(ctx, tx, Column[int64], "INSERT INTO "+table+" VALUES ("+values.String()+") RETURNING id", slices.Concat(chunk...)...))
		if err != nil {
			return nil, err
		}
		slices.Sort(added) // ids rise in the order of the rows
		ids = append(ids, added...)
	}
	return ids, nil
}
