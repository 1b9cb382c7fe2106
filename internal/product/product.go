package product

import "github.com/websift/websift/internal/record"

// A Product is one thing that a page sells.
type Product = record.Product

// Shape lists the keys of a Product's Object in order.
var Shape = record.ProductShape
