package product

import "github.com/websift/websift/internal/record"

// A Product is one thing that a page sells. An unknown value is "".
type Product struct {
	Source string
	Name   string
	// Price is what a buyer pays and ListPrice what it was before a
	// reduction, both as exact decimals.
	Price        string
	Currency     string
	ListPrice    string
	URL          string
	Image        string
	SKU          string
	Brand        string
	Availability string
	// Confidence estimates the chance that name and price are both right.
	Confidence float64
}

// Shape lists the keys of Object in order.
var Shape = record.Shape{
	{Name: "source"}, {Name: "name"}, {Name: "price", Type: record.Number}, {Name: "currency"},
	{Name: "list_price", Type: record.Number}, {Name: "url", Type: record.URL}, {Name: "image", Type: record.URL},
	{Name: "sku"}, {Name: "brand"}, {Name: "availability"}, {Name: "confidence", Type: record.Number},
}

// Object returns the product as users see it in every output format.
func (p Product) Object() record.Object {
	texts := []string{p.Source, p.Name, p.Price, p.Currency, p.ListPrice, p.URL, p.Image, p.SKU, p.Brand, p.Availability}
	object := make(record.Object, len(Shape))
	for i, column := range Shape {
		object[i].Name = column.Name
		if i < len(texts) && texts[i] != "" {
			object[i].Value = texts[i]
		}
	}
	object[len(texts)].Value = record.Float(p.Confidence)
	return object
}
