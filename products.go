package websift

import (
	"context"
	"errors"
	"fmt"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/record"
)

// A Product is one thing that a page sells. An unknown value is "", and null
// in JSON, which has the form that the command line writes.
type Product struct {
	// Source is that of the page.
	Source string `json:"source"`
	Name   string `json:"name"`
	// Price is what a buyer pays, as an exact decimal such as "1299.00".
	Price string `json:"price"`
	// Currency is an ISO 4217 code.
	Currency string `json:"currency"`
	// ListPrice is the price before a reduction.
	ListPrice string `json:"list_price"`
	// URL and Image are absolute if the page's address is known.
	URL   string `json:"url"`
	Image string `json:"image"`
	SKU   string `json:"sku"`
	Brand string `json:"brand"`
	// Availability is a schema.org name such as "InStock" or "OutOfStock".
	Availability string `json:"availability"`
	// Confidence estimates the chance that name and price are both right.
	Confidence float64 `json:"confidence"`
}

// MarshalJSON writes unknown values as null.
func (p Product) MarshalJSON() ([]byte, error) {
	return record.AppendJSON(nil, product.Product(p).Object()), nil
}

// A Corpus is an index of product names. It is safe for concurrent use.
type Corpus struct{ index *product.Corpus }

// NewCorpus indexes names of the kind that the shops sell. A few suffice.
func NewCorpus(names []string) *Corpus { return &Corpus{product.NewCorpus(names)} }

// ProductOptions adjust [FindProducts]. The zero value is the default.
type ProductOptions struct {
	// Corpus, if not nil, helps to tell names from other text.
	Corpus *Corpus
	// Related adds the products of carousels and sidebars.
	Related bool
	// Variants gives a product page a Product for each size or colour, which its Name ends in.
	Variants bool
}

// FindProducts returns what the pages sell, in order and with no template: a
// listing's main list, a product page's one product, and nothing for any other
// page. Give a shop's pages together, since they teach each other.
//
// A page that cannot be read stops no other: the error names each such page,
// and the products of the rest come with it.
func FindProducts(pages []Page, options ProductOptions) ([]Product, error) {
	var products []Product
	var errs []error
	in := jobs.Held(func(n jobs.Notice) {
		if n.Level == jobs.Failure {
			errs = append(errs, fmt.Errorf("%s: %w", Page{Source: n.Source}.name(), n.Err))
		}
	})
	for _, p := range pages {
		if decoded, err := p.decode(); err != nil {
			errs = append(errs, err)
		} else {
			in.Held = append(in.Held, decoded)
		}
	}
	how := product.Options{Related: options.Related, Variants: options.Variants}
	if options.Corpus != nil {
		how.Corpus = options.Corpus.index
	}
	err := jobs.Products(context.Background(), in, how, func(_ page.Page, result product.Result) error {
		for _, it := range result.Items {
			products = append(products, Product(it.Product))
		}
		return nil
	})
	return products, errors.Join(append(errs, err)...)
}
