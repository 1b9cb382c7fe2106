package record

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

// ProductShape lists the keys of a Product's Object in order.
var ProductShape = Shape{
	{Name: "source"}, {Name: "name"}, {Name: "price", Type: Number}, {Name: "currency"},
	{Name: "list_price", Type: Number}, {Name: "url", Type: URL}, {Name: "image", Type: URL},
	{Name: "sku"}, {Name: "brand"}, {Name: "availability"}, {Name: "confidence", Type: Number},
}

// Object returns the product as users see it in every output format.
func (p Product) Object() Object {
	texts := []string{p.Source, p.Name, p.Price, p.Currency, p.ListPrice, p.URL, p.Image, p.SKU, p.Brand, p.Availability}
	object := make(Object, len(ProductShape))
	for i, column := range ProductShape {
		object[i].Name = column.Name
		if i < len(texts) && texts[i] != "" {
			object[i].Value = texts[i]
		}
	}
	object[len(texts)].Value = Float(p.Confidence)
	return object
}
