package store

import (
	"context"
	"encoding/json"
	"iter"
	"strconv"
	"time"

	"github.com/websift/websift/internal/record"
)

// A Product is one thing that a shop sells, however many pages show it.
type Product struct {
	record.Product
	ID int64
	// Shop is the host without "www.", or for a page with no address its folder.
	Shop string
	// Amount is Price as a number, or 0 where that is unknown.
	Amount              float64
	FirstSeen, LastSeen time.Time
	// GoneAt is zero unless the shop no longer has it.
	GoneAt time.Time
}

// ProductColumns selects, from "products p", what ScanProduct reads.
const ProductColumns = `p.id, p.shop, p.name, p.price, p.amount, p.currency, p.list_price, p.url, p.image,
	p.sku, p.brand, p.availability, p.confidence, p.source, p.first_seen, p.last_seen, p.gone_at`

// ScanProduct gives the targets for ProductColumns.
func ScanProduct(p *Product) []any {
	return []any{&p.ID, &p.Shop, OrZero(&p.Name), OrZero(&p.Price), OrZero(&p.Amount), OrZero(&p.Currency),
		OrZero(&p.ListPrice), OrZero(&p.URL), OrZero(&p.Image), OrZero(&p.SKU), OrZero(&p.Brand),
		OrZero(&p.Availability), &p.Confidence, &p.Source, OrZero(&p.FirstSeen), OrZero(&p.LastSeen), OrZero(&p.GoneAt)}
}

// Product returns one product, or ErrNotFound.
func (db *DB) Product(ctx context.Context, id int64) (Product, error) {
	return One(ctx, db, ScanProduct, "SELECT "+ProductColumns+" FROM products p WHERE id = $1", id)
}

// Products streams the products of a shop, or with "" of all, oldest first.
// It leaves out those that are gone.
func (db *DB) Products(ctx context.Context, shop string) iter.Seq2[Product, error] {
	return db.products(ctx, shop, false)
}

// AllProducts is Products with those that are gone.
func (db *DB) AllProducts(ctx context.Context, shop string) iter.Seq2[Product, error] {
	return db.products(ctx, shop, true)
}

func (db *DB) products(ctx context.Context, shop string, gone bool) iter.Seq2[Product, error] {
	var where conditions
	where.require(!gone, "gone_at IS NULL")
	where.add("shop =", Null(shop))
	return Each(ctx, db, ScanProduct, "SELECT "+ProductColumns+" FROM products p"+where.String()+" ORDER BY id", where.args...)
}

// A PricePoint is a price, and when it was first seen.
type PricePoint struct {
	ProductID                  int64
	Price, Currency, ListPrice string
	Amount                     float64
	SeenAt                     time.Time
}

const priceColumns = "h.product_id, h.price, h.currency, h.list_price, h.amount, h.seen_at"

func scanPrice(p *PricePoint) []any {
	return []any{&p.ProductID, &p.Price, OrZero(&p.Currency), OrZero(&p.ListPrice), &p.Amount, OrZero(&p.SeenAt)}
}

// PriceHistory returns a product's first price and each change, oldest first.
func (db *DB) PriceHistory(ctx context.Context, productID int64) ([]PricePoint, error) {
	return Collect(Each(ctx, db, scanPrice, "SELECT "+priceColumns+" FROM prices h WHERE product_id = $1 ORDER BY id", productID))
}

// A ProductPrice is a PricePoint with what identifies its product to people.
type ProductPrice struct {
	PricePoint
	Shop, Name, URL string
}

// PriceShape lists the keys of ProductPrice.Object in order.
var PriceShape = record.Shape{
	{Name: "product", Type: record.Int}, {Name: "shop"}, {Name: "name"}, {Name: "url", Type: record.URL},
	{Name: "price", Type: record.Number}, {Name: "currency"}, {Name: "list_price", Type: record.Number}, {Name: "seen_at"},
}

// Object returns the price as users see it in every output format.
func (p ProductPrice) Object() record.Object {
	values := []any{json.Number(strconv.FormatInt(p.ProductID, 10)), p.Shop, Null(p.Name), Null(p.URL),
		p.Price, Null(p.Currency), Null(p.ListPrice), p.SeenAt.Format(time.RFC3339)}
	object := make(record.Object, len(values))
	for i, value := range values {
		object[i] = record.Field{Name: PriceShape[i].Name, Value: value}
	}
	return object
}

// Prices streams the price histories of a shop, or with "" of all.
func (db *DB) Prices(ctx context.Context, shop string) iter.Seq2[ProductPrice, error] {
	var where conditions
	where.add("p.shop =", Null(shop))
	columns := func(p *ProductPrice) []any {
		return append(scanPrice(&p.PricePoint), &p.Shop, OrZero(&p.Name), OrZero(&p.URL))
	}
	return Each(ctx, db, columns, "SELECT "+priceColumns+", p.shop, p.name, p.url FROM prices h JOIN products p ON p.id = h.product_id"+
		where.String()+" ORDER BY h.product_id, h.id", where.args...)
}
