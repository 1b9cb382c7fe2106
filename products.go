package websift

import (
	"cmp"
	"context"
	"errors"
	"iter"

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

// ProductOptions adjust [Products]. The zero value is the default.
type ProductOptions struct {
	// Corpus, if not nil, helps to tell names from other text.
	Corpus *Corpus
	// Related adds the products of carousels and sidebars.
	Related bool
	// Variants gives a product page a Product for each size or colour, which its Name ends in.
	Variants bool
}

// Products gives what the pages sell, in order and with no template: a listing's
// main list, a product page's one product, and nothing for any other page. Give
// a shop's pages together, since they teach each other.
func Products(ctx context.Context, pages []Page, options ProductOptions) iter.Seq2[Product, error] {
	how := product.Options{Related: options.Related, Variants: options.Variants}
	if options.Corpus != nil {
		how.Corpus = options.Corpus.index
	}
	return sequence(pages, nil, func(in *jobs.Input, emit func(Product) error) error {
		return jobs.Products(ctx, in, how, func(_ page.Page, result product.Result) (err error) {
			for _, it := range result.Items {
				err = cmp.Or(err, emit(Product(it.Product)))
			}
			return err
		})
	})
}

// FindProducts collects [Products]. A page that cannot be read stops no other:
// the error names each such page, and the products of the rest come with it.
func FindProducts(pages []Page, options ProductOptions) (products []Product, err error) {
	var errs []error
	for found, err := range Products(context.Background(), pages, options) {
		if err != nil {
			errs = append(errs, err)
		} else {
			products = append(products, found)
		}
	}
	return products, errors.Join(errs...)
}
