package search

import (
	"slices"
	"time"

	"github.com/websift/websift/internal/record"
)

// Object returns the offer as users see it: a product, and where it is stored.
func (o Offer) Object() record.Object {
	var goneAt any
	if o.Gone() {
		goneAt = o.GoneAt.Format(time.RFC3339)
	}
	return append(o.Product.Object(),
		record.Field{Name: "shop", Value: o.Shop},
		record.Field{Name: "id", Value: record.Float(float64(o.ID))},
		record.Field{Name: "last_seen", Value: o.Seen.Format(time.RFC3339)},
		record.Field{Name: "gone_at", Value: goneAt},
		record.Field{Name: "buyable", Value: o.Buyable()})
}

// RowShape lists the columns of search results. A brief one fits a terminal.
func RowShape(options Options, brief bool) record.Shape {
	shape := append(slices.Clone(record.ProductShape),
		record.Column{Name: "shop"}, record.Column{Name: "id", Type: record.Int},
		record.Column{Name: "last_seen"}, record.Column{Name: "score", Type: record.Number})
	if brief {
		shape = record.Shape{{Name: "name"}, {Name: "price", Type: record.Number}, {Name: "currency"}, {Name: "shop"}, {Name: "url", Type: record.URL}}
	}
	if brief && options.Group {
		// It explains why a cheaper offer may come later.
		shape = slices.Insert(shape, len(shape)-1, record.Column{Name: "availability"})
	}
	if options.Gone {
		shape = append(shape, record.Column{Name: "gone_at"})
	}
	if options.Group {
		shape = slices.Insert(shape, 0, record.Column{Name: "group", Type: record.Int})
	}
	return shape
}

// Rows returns one flat object an offer, with the columns of a RowShape.
func (r Result) Rows(shape record.Shape) []record.Object {
	var rows []record.Object
	for i, hit := range r.Hits {
		for _, offer := range hit.Offers {
			all := offer.Object()
			all.Set("score", record.Float(hit.Score))
			all.Set("group", record.Float(float64(i+1)))
			row := make(record.Object, len(shape))
			for n, column := range shape {
				row[n].Name = column.Name
				row[n].Value, _ = all.Get(column.Name)
			}
			rows = append(rows, row)
		}
	}
	return rows
}
