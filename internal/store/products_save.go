package store

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// A Visit is the reading of one page.
type Visit struct {
	// Source names the page: its URL or path. URL is its address, where known.
	Source, URL string
	// Crawl is the crawl that fetched the page, or 0.
	Crawl int64
	// Copy is set if the page names another as its canonical address.
	Copy bool
	// At is when the page was read; the zero time means now.
	At time.Time
	// Keying applies to records.
	Keying Keying
}

func (v Visit) time() time.Time { return cmp.Or(v.At, time.Now()) }

// Saved tells what a page added.
type Saved struct {
	// New counts the products or records that this crawl had not yet seen.
	New int
	// Stored counts those that it had not yet stored. A record on two pages is
	// new once, and stored twice.
	Stored int
	// OwnPage is set if this was the first visit to a product's own page in
	// this crawl, although a listing may have shown the product already.
	OwnPage bool
}

// storedProduct is a whole row of products.
type storedProduct struct {
	Product
	ownPage  bool
	run, key string
}

const selectStored = "SELECT " + ProductColumns + ", p.own_page, p.run, p.key FROM products p WHERE "

func scanStored(p *storedProduct) []any {
	return append(ScanProduct(&p.Product), &p.ownPage, &p.run, &p.key)
}

// SaveProducts stores the products of one page. A product that is stored
// already is brought up to date, and a change of its price joins its history.
func (tx *Tx) SaveProducts(ctx context.Context, visit Visit, products []record.Product) (Saved, error) {
	run := tx.db.runName(visit.Crawl)
	var saved Saved
	if _, err := tx.run(ctx, visit.Crawl); err != nil { // a run that changes nothing is the latest too
		return saved, err
	}
	shown := sightings(visit, products)
	strange, err := tx.strangers(ctx, shown)
	for i := 0; err == nil && i < len(shown); {
		if !strange[i] {
			err = tx.saveProduct(ctx, visit, shown[i], run, &saved)
			i++
			continue
		}
		from := i
		for i < len(shown) && strange[i] {
			i++
		}
		err = tx.insertProducts(ctx, visit, run, shown[from:i]...)
		saved.New, saved.Stored = saved.New+i-from, saved.Stored+i-from
	}
	return saved, err
}

func (tx *Tx) saveProduct(ctx context.Context, visit Visit, seen sighting, run string, saved *Saved) error {
	stored, err := tx.findVariant(ctx, seen, visit.URL)
	if err == nil {
		seen.URL = stored.URL
	} else if errors.Is(err, ErrNotFound) {
		stored, err = tx.findProduct(ctx, seen, run)
	}
	switch {
	case errors.Is(err, ErrNotFound):
		err = tx.insertProducts(ctx, visit, run, seen)
	case err == nil:
		if err = tx.revive(ctx, visit, &stored, seen); err != nil || !stored.GoneAt.IsZero() {
			return err
		}
		err = tx.updateProduct(ctx, visit, stored, seen, run)
	}
	if stored.run != run {
		saved.New++
		saved.Stored++
	}
	if seen.ownPage && (stored.run != run || !stored.pricedByOwnPage()) {
		saved.OwnPage = true
	}
	return err
}

// findVariant returns the row that a listing made for a page such as
// /kettle?size=l, which calls itself /kettle as all its siblings do.
func (tx *Tx) findVariant(ctx context.Context, seen sighting, fetched string) (storedProduct, error) {
	if !seen.ownPage || !strings.HasPrefix(urlKey(fetched), seen.key+"?") && !strings.HasPrefix(urlKey(fetched), seen.key+"&") {
		return storedProduct{}, ErrNotFound
	}
	return One(ctx, tx, scanStored, selectStored+"shop = $1 AND key = $2"+tx.ForUpdate(), seen.shop, urlKey(fetched))
}

func (tx *Tx) findProduct(ctx context.Context, seen sighting, run string) (storedProduct, error) {
	stored, err := One(ctx, tx, scanStored, selectStored+"shop = $1 AND key = $2"+tx.ForUpdate(), seen.shop, seen.key)
	if !errors.Is(err, ErrNotFound) || seen.Name == "" {
		return stored, err
	}
	// The limit keeps a shop full of namesakes from taking quadratic time.
	namesakes, err := Collect(Each(ctx, tx, scanStored, selectStored+"name_hash = $1 ORDER BY id LIMIT 16"+tx.ForUpdate(), nameHash(seen.shop, seen.Name)))
	for _, namesake := range namesakes {
		if seen.isNamesake(namesake, run) {
			return namesake, nil
		}
	}
	return storedProduct{}, cmp.Or(err, ErrNotFound)
}

func (p storedProduct) pricedByOwnPage() bool {
	return p.ownPage && (p.URL == "" || !page.IsURL(p.Source) || sameLeaf(p.Source, p.URL))
}

// outranks reports whether a page is believed over the one that priced the
// product earlier in the run. The address under which it is stored always is,
// so the order of the pages cannot make a change of price.
func (s sighting) outranks(stored storedProduct) bool {
	return s.ownPage && (!stored.pricedByOwnPage() || urlKey(s.Source) == stored.key && urlKey(stored.Source) != stored.key)
}

func productValues(p record.Product, shop string) []any {
	return []any{Null(p.Name), Null(p.Price), amount(p.Price), Null(p.Currency), Null(p.ListPrice), Null(p.URL), Null(p.Image),
		Null(p.SKU), Null(p.Brand), Null(p.Availability), p.Confidence, p.Source, nameHash(shop, p.Name)}
}

// amount returns a price as a number, or NULL.
func amount(price string) any {
	value, err := strconv.ParseFloat(price, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return value
}

func (tx *Tx) updateProduct(ctx context.Context, visit Visit, stored storedProduct, seen sighting, run string) error {
	old, at := stored.Product.Product, visit.time()
	// Two pages of one run that disagree are no change of price. The product's
	// own page is believed, or else the first.
	rival := stored.run == run && old.Source != seen.Source && old.Price != ""
	merged := fillIn(seen.Product, old)
	outranked := rival && !seen.outranks(stored)
	// Listings shorten names and shrink images, and a variant's name must not go with another's price.
	if outranked || !seen.ownPage && stored.ownPage {
		merged = fillIn(old, seen.Product)
	}
	priced := seen.Product
	if seen.Price == "" || outranked {
		priced = old
	}
	merged.Price, merged.ListPrice, merged.Source = priced.Price, priced.ListPrice, priced.Source
	merged.Currency = cmp.Or(priced.Currency, old.Currency, seen.Currency)
	if !rival {
		merged.Availability = cmp.Or(seen.Availability, old.Availability)
	}
	if merged == old && stored.run == run && stored.ownPage == (stored.ownPage || seen.ownPage) && at.Sub(stored.LastSeen) < time.Minute {
		return nil
	}
	if err := tx.noteProduct(ctx, visit, stored.ID, &old, &merged); err != nil {
		return err
	}
	tx.reindex(stored.Product, merged)
	key := stored.key
	if old.URL == "" && seen.URL != "" {
		key = seen.key
	}
	if _, err := tx.Exec(ctx, `UPDATE products SET name = $1, price = $2, amount = $3, currency = $4, list_price = $5, url = $6,
			image = $7, sku = $8, brand = $9, availability = $10, confidence = $11, source = $12, name_hash = $13,
			own_page = $14, run = $15, last_seen = $16 WHERE id = $17`,
		append(productValues(merged, seen.shop), stored.ownPage || seen.ownPage, run, at, stored.ID)...); err != nil {
		return err
	}
	if key != stored.key {
		if _, err := tx.Exec(ctx, "UPDATE products SET key = $1 WHERE id = $2", key, stored.ID); err != nil {
			return err
		}
	}
	switch {
	case samePrice(old.Price, old.Currency, merged):
		return nil
	case rival:
		return tx.correctPrice(ctx, stored.ID, merged, run, at)
	}
	return tx.addPrice(ctx, stored.ID, merged, run, at)
}

// fillIn returns best, with what it lacks taken from other.
func fillIn(best, other record.Product) record.Product {
	best.Name, best.URL, best.Image = cmp.Or(best.Name, other.Name), cmp.Or(best.URL, other.URL), cmp.Or(best.Image, other.Image)
	best.SKU, best.Brand = cmp.Or(best.SKU, other.SKU), cmp.Or(best.Brand, other.Brand)
	best.Availability = cmp.Or(best.Availability, other.Availability)
	return best
}

// samePrice holds 19 and 19.00 equal, and takes an unknown currency for any.
func samePrice(price, currency string, p record.Product) bool {
	return amount(price) == amount(p.Price) && (currency == "" || currency == p.Currency)
}

const priceTable = "prices (product_id, price, amount, currency, list_price, seen_at, run)"

func priceValues(id int64, p record.Product, run string, at time.Time) []any {
	return []any{id, p.Price, amount(p.Price), Null(p.Currency), Null(p.ListPrice), at, run}
}

func (tx *Tx) addPrice(ctx context.Context, id int64, p record.Product, run string, at time.Time) error {
	if amount(p.Price) == nil {
		return nil
	}
	_, err := tx.insertRows(ctx, priceTable, [][]any{priceValues(id, p, run, at)})
	return err
}

// correctPrice withdraws the price that a listing gave in this run.
func (tx *Tx) correctPrice(ctx context.Context, id int64, p record.Product, run string, at time.Time) error {
	if _, err := tx.Exec(ctx, "DELETE FROM prices WHERE id = (SELECT max(id) FROM prices WHERE product_id = $1) AND run = $2", id, run); err != nil {
		return err
	}
	last, err := One(ctx, tx, scanPrice, "SELECT "+priceColumns+" FROM prices h WHERE product_id = $1 ORDER BY id DESC LIMIT 1", id)
	if errors.Is(err, ErrNotFound) || err == nil && !samePrice(last.Price, last.Currency, p) {
		return tx.addPrice(ctx, id, p, run, at)
	}
	return err
}
