package web

import (
	"context"
	"iter"
	"time"

	"github.com/websift/websift"
	"github.com/websift/websift/internal/bridge"
	"github.com/websift/websift/internal/search"
	"github.com/websift/websift/internal/store"
)

// A DB holds what crawls have stored. It is the command line's --db, and is
// safe for concurrent use.
type DB struct {
	db      *store.DB
	address string
}

// Open opens or creates a database: a SQLite file, or a postgres:// URL. It must be closed.
func Open(ctx context.Context, address string) (*DB, error) {
	db, err := store.Open(ctx, address)
	if err != nil {
		return nil, err
	}
	return &DB{db, address}, nil
}

// Close ends the database's connections.
func (db *DB) Close() error { return db.db.Close() }

// mapped converts what a query gives.
func mapped[From, To any](all iter.Seq2[From, error], convert func(From) To) iter.Seq2[To, error] {
	return func(yield func(To, error) bool) {
		for one, err := range all {
			var converted To
			if err == nil {
				converted = convert(one)
			}
			if !yield(converted, err) {
				return
			}
		}
	}
}

// RecordsOptions select records. The zero value selects all that the sites still have.
type RecordsOptions struct {
	// Name is that under which they were stored.
	Name string
	// Gone adds those that the sites no longer have.
	Gone bool
}

// Records gives the stored records.
func Records(ctx context.Context, db *DB, options RecordsOptions) iter.Seq2[websift.Record, error] {
	return mapped(db.db.Records(ctx, store.RecordFilter{Template: options.Name, Gone: options.Gone}), func(r store.Record) websift.Record {
		return bridge.Record(r.Record).(websift.Record)
	})
}

// A Change is a record or product that was added or removed, or one of its fields that has another value.
type Change struct {
	// Kind is "added", "removed" or "changed".
	Kind string
	// Key identifies the record. That of a product is its address.
	Key, Source string
	// Field is "" unless it changed. Old and New are then its values, as in a
	// [websift.Record]; otherwise one of them is the whole record.
	Field    string
	Old, New any
	At       time.Time
}

// ChangesOptions select changes. The zero value selects those of the latest run.
type ChangesOptions struct {
	// Since selects all changes from then on.
	Since time.Time
	// Name is that under which records were stored.
	Name string
}

// Changes gives what runs have added, removed or changed, the oldest first.
func Changes(ctx context.Context, db *DB, options ChangesOptions) iter.Seq2[Change, error] {
	filter := store.ChangeFilter{Latest: options.Since.IsZero(), Since: options.Since, Template: options.Name}
	return mapped(db.db.Changes(ctx, filter), func(c store.Change) Change {
		return Change{c.Kind, c.Key, c.Source, c.Field, bridge.Value(c.Old), bridge.Value(c.New), c.At}
	})
}

// SearchOptions narrow and arrange a search. The zero value gives the best matches first.
type SearchOptions struct {
	// MinPrice and MaxPrice are decimals such as "19.99", and Currency an ISO 4217 code.
	MinPrice, MaxPrice, Currency string
	// Shops are hosts; each covers its subdomains.
	Shops []string
	// Sort is "", "price" or "price-desc".
	Sort string
	// Group makes one hit of the offers of one product.
	Group bool
	// Gone adds the offers that shops no longer have.
	Gone bool
}

// A Hit is one offer or, when grouping, those of one product: first the cheapest that can be bought.
type Hit struct {
	Offers []Offer
	// Partial says that no product has every word, so this is one of the nearest.
	Partial bool
}

// An Offer is a product in one shop.
type Offer struct {
	Product websift.Product
	// Shop is a host, and Seen when a page last showed the offer.
	Shop string
	Seen time.Time
}

// Search gives the stored products that match some words, for as long as the loop goes on.
func Search(ctx context.Context, db *DB, query string, options SearchOptions) iter.Seq2[Hit, error] {
	const batch = 50
	return func(yield func(Hit, error) bool) {
		how := search.Options{
			MinPrice: options.MinPrice, MaxPrice: options.MaxPrice, Currency: options.Currency, Shops: options.Shops,
			Sort: search.Order(options.Sort), Group: options.Group, Gone: options.Gone, Limit: batch,
		}
		for more := true; more; how.Offset += batch {
			result, err := db.db.Search(ctx, query, how)
			if err != nil {
				yield(Hit{}, err)
				return
			}
			for _, found := range result.Hits {
				hit := Hit{Partial: result.Partial}
				for _, offer := range found.Offers {
					hit.Offers = append(hit.Offers, Offer{websift.Product(offer.Product), offer.Shop, offer.Seen})
				}
				if !yield(hit, nil) {
					return
				}
			}
			more = result.More
		}
	}
}
