package product

import (
	"math"

	"github.com/websift/websift/internal/fitted"
)

// Models returns the fitted models: of a product page's price, of a page being
// a product's, of a list being what its page is about, and of an answer being right.
func Models() (price, page, listing, confidence *fitted.Model) {
	return priceModel.Model, pageModel.Model, listingModel.Model, confidenceModel.Model
}

// An Observation is what a model was asked, for refitting it.
type Observation struct {
	Model  *fitted.Model
	Values []float32
	// Name and Amount are those of the answer or the price in question.
	Name, Amount string
}

func measure[T any](name string, of func(T) float64) fitted.Feature[T] {
	return fitted.Feature[T]{Name: name, Of: func(thing T) float32 { return float32(of(thing)) }}
}

func sign[T any](name string, holds func(T) bool) fitted.Feature[T] {
	return fitted.Feature[T]{Name: name, Of: func(thing T) float32 { return fitted.Flag(holds(thing)) }}
}

// rate returns a model's log-odds for a thing.
func rate[T any](f *finder, model fitted.Table[T], thing T, amount string, name ...string) float64 {
	values := model.Values(thing)
	if f.Observe != nil {
		f.Observe(Observation{model.Model, values, append(name, "")[0], amount})
	}
	return float64(model.Score(values))
}

// An answer is what speaks for a row's name and price both being right.
type answer struct {
	pagePoints, priceChance float64
	// The metadata has the same price; it or another amount nearby says otherwise.
	agrees, disputed              bool
	shown, onlyDeclared, unpriced bool
	list                          *choice // nil for a product page, and for a list from data
	merged                        bool
}

var confidenceModel = fitted.NewTable("product-confidence", []fitted.Feature[answer]{
	measure("page doubt", func(a answer) float64 { return math.Exp(-max(a.pagePoints, -1) / 2) }),
	measure("price doubt", func(a answer) float64 { return when(a.shown, 1-a.priceChance) }),
	sign("agrees", func(a answer) bool { return a.agrees }),
	sign("disputed", func(a answer) bool { return a.disputed }),
	sign("only declared", func(a answer) bool { return a.onlyDeclared }),
	sign("no price", func(a answer) bool { return a.unpriced }),
	sign("merged", func(a answer) bool { return a.merged }),
	ofList("listed", func(*choice) float64 { return 1 }),
	ofList("name doubt", func(c *choice) float64 { return 1 - nameChance(c.namePoints) }),
	ofList("tile doubt", func(c *choice) float64 { return 1 - c.quality }),
	ofList("short list", func(c *choice) float64 { return 1 / float64(len(c.items)) }),
	ofList("bare numbers", func(c *choice) float64 { return c.bare }),
	ofList("side list", func(c *choice) float64 { return when(c.zone&sideZones != 0, 1) }),
})

func ofList(name string, of func(*choice) float64) fitted.Feature[answer] {
	return measure(name, func(a answer) float64 {
		if a.list == nil {
			return 0
		}
		return of(a.list)
	})
}

// confidence keeps two decimals, and never claims certainty.
func (f *finder) confidence(a answer, it Item) float64 {
	return min(0.99, math.Round(100*sigmoid(rate(f, confidenceModel, a, it.Price, it.Name)))/100)
}

func sigmoid(points float64) float64 { return 1 / (1 + math.Exp(-points)) }

// when returns the points if the condition holds.
func when(condition bool, points float64) float64 {
	if condition {
		return points
	}
	return 0
}
