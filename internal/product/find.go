package product

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// Options adjust the search. The zero value is the default.
type Options struct {
	// Corpus, if not nil, is evidence for what product names look like.
	Corpus *Corpus
	// Related adds the products of carousels and sidebars.
	Related bool
	// Variants gives a product page a row for each size or colour.
	Variants bool
	// Explain fills in Result.Explanation.
	Explain bool
	// Without turns stages off, to measure what each is worth.
	Without Stage
	// Observe, if not nil, is told each question that a fitted model is asked.
	Observe func(Observation)
}

// A Stage is a set of the pipeline's optional stages.
type Stage uint8

// The stages that can be turned off.
const (
	StageCorpus Stage = 1 << iota
	StageMetadata
	StageClimb
	StageCull
	StageSite
)

// A Kind is what sort of page it is.
type Kind string

// The kinds of page.
const (
	Nothing     Kind = "nothing for sale"
	Listing     Kind = "listing"
	ProductPage Kind = "product page"
)

// An Item is a product and its place in the page.
type Item struct {
	Product
	// Variant is the size or colour that the row stands for, if Options.Variants gave it.
	Variant string
	// These index the elements of the page's scan. They are -1 where the value is not shown.
	NameAt, PriceAt, ListPriceAt int
	// Related marks a product of a carousel or a sidebar.
	Related bool

	position int
}

func newItem() Item { return Item{NameAt: layout.Root, PriceAt: layout.Root, ListPriceAt: layout.Root} }

// Shape lists the keys of Object's result in order.
func (o Options) Shape() record.Shape {
	if o.Variants {
		return append(slices.Clip(Shape), record.Shape{{Name: "variant"}}...)
	}
	return Shape
}

// Object returns an item as users see it.
func (o Options) Object(it Item) record.Object {
	object := it.Object()
	if o.Variants {
		if object.Set("variant", nil); it.Variant != "" {
			object.Set("variant", it.Variant)
		}
	}
	return object
}

// A Result is what one page sells.
type Result struct {
	Source string
	// URL is the address that the page was given or states, and Site its SiteKey.
	URL, Site string
	Kind      Kind
	// Items has the main list or the one product first, then related ones.
	Items []Item
	// Taught is what this page adds to the knowledge of its site.
	Taught *Site
	// Explanation is nil unless the options ask for it.
	Explanation *Explanation

	sure bool // nothing that other pages teach would change it
}

// Products returns the items without their places.
func (r Result) Products() []Product {
	products := make([]Product, len(r.Items))
	for i, it := range r.Items {
		products[i] = it.Product
	}
	return products
}

func (r Result) mostlySure() bool {
	sure := 0
	for _, it := range r.Items {
		if it.Confidence >= sureToTeach {
			sure++
		}
	}
	return sure*2 > len(r.Items)
}

// Find returns the products of one page. The site, which may be nil, is what
// other pages taught; it is only read. It fails only for elements nested too deep.
func Find(p page.Page, site *Site, options Options) (Result, error) {
	d, err := read(p, options)
	if err != nil {
		return Result{Source: p.Source, Kind: Nothing}, err
	}
	return d.find(site, options), nil
}

// A finder is one search of a document.
type finder struct {
	*document
	Options
	known       knowledge
	groups      []*group
	explanation *Explanation
	// These remember what was worked out.
	choices       map[*group]choice
	corpusScores  map[*name]float64
	echoes        map[span]*echoes
	shownBefore   []int32
	stated, usual *string // currencies
}

func (d *document) find(site *Site, options Options) Result {
	f := &finder{document: d, Options: options, choices: map[*group]choice{}, corpusScores: map[*name]float64{}, echoes: map[span]*echoes{}}
	if options.Without&StageSite == 0 {
		f.known = site.knowledge()
	}
	if options.Explain {
		f.explanation = &Explanation{paths: d.XPaths()}
	}
	result := Result{Source: d.source, URL: d.address, Site: d.siteKey(), Kind: Listing, Explanation: f.explanation}
	lists := f.findLists()
	main, listed := f.mainList(lists)
	dt, rest := f.findDetail(lists), lists
	switch {
	case listed && !dt.beats(main):
		result.Items, rest = f.mainItems(main, lists)
	case dt.points > 0:
		result.Kind = ProductPage
		if it, named := dt.item(); named && f.Variants {
			result.Items = dt.variants(it)
		} else if named {
			result.Items = []Item{it}
		}
	default:
		if result.Items = f.unshownList(); result.Items != nil {
			rest = nil
		}
	}
	if len(result.Items) == 0 {
		result.Kind = Nothing
	}
	result.Taught = f.teach(result, main, dt, lists)
	result.sure = result.mostlySure() && (result.Kind == ProductPage || listed && main.score > sureLead*max(1, runnerUp(lists, main)))
	if f.Related {
		result.Items = append(result.Items, f.relatedItems(rest, result.Items)...)
	}
	for i := range result.Items {
		result.Items[i].Source = d.source
	}
	f.explain(result, dt)
	return result
}

// mainItems returns the main list with its continuations, and the other lists.
func (f *finder) mainItems(main choice, lists []choice) (items []Item, rest []choice) {
	items = f.itemsOf(main, false)
	for _, c := range lists {
		switch {
		case c.group == main.group:
		case f.continues(main, c):
			c.points = main.points
			more := slices.DeleteFunc(f.itemsOf(c, false), func(it Item) bool { return main.at(it.position) >= 0 })
			items = append(items, unseen(more, items)...)
		default:
			rest = append(rest, c)
		}
	}
	slices.SortStableFunc(items, byPosition)
	return items, rest
}

func byPosition(a, b Item) int { return cmp.Compare(a.position, b.position) }

func (f *finder) relatedItems(lists []choice, main []Item) (items []Item) {
	for _, c := range lists {
		if f.leadsElsewhere(c) {
			c.points = relatedPoints
			items = append(items, f.itemsOf(c, true)...)
		}
	}
	slices.SortStableFunc(items, byPosition)
	return unseen(items, main)
}

// unseen leaves out repeats: carousels clone their slides, and a list may be
// there once for each size of screen.
func unseen(items, earlier []Item) []Item {
	seen := map[[2]string]bool{}
	for _, it := range earlier {
		seen[[2]string{it.Name, it.Price}] = true
	}
	return slices.DeleteFunc(items, func(it Item) bool {
		key := [2]string{it.Name, it.Price}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
