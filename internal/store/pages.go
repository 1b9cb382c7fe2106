package store

import "context"

// HasProductPage reports whether an address is the own page of a product that is not gone.
func (db *DB) HasProductPage(ctx context.Context, address string) (bool, error) {
	n, err := One(ctx, db, Column[int], "SELECT count(*) FROM products WHERE shop = $1 AND key = $2 AND own_page AND gone_at IS NULL", ShopName(address), urlKey(address))
	return n > 0, err
}
