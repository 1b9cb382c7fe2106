package main

import (
	"maps"
	"math"
	"slices"

	"github.com/websift/websift/internal/fitted"
	"github.com/websift/websift/internal/product"
)

var _ = register("product", 0, fitProduct)

const productCredit = "Zyte's product-extraction-benchmark (MIT), Murrough Foley's WCXB (CC BY 4.0), SWDE (Hao, Cai, Pang and Zhang)," +
	" recipe-scrapers (MIT) and model-labelled shop pages."

// A productModel starts from weights that were set by hand, and stays near
// them: about a hundred shops are labelled, and most pages are easy.
type productModel struct {
	*fitted.Model
	linear
}

func (m productModel) start() *fitted.Weights {
	return &fitted.Weights{Bias: m.prior["bias"], Linear: m.prior}
}

func (m productModel) fitTo(samples []*sample) *fitted.Weights { return m.fit(m.Features(), samples) }

func productModels() (choosers []productModel, confidence productModel) {
	price, page, listing, sure := product.Models()
	return []productModel{
			{price, linear{loss: pickOneOrNone, pull: 6, prior: map[string]float32{
				"payable": 2, "remote": -0.6, "repeated": 0.4, "above title": -1, "declared": 3, "hinted": 1.7, "near buy button": 0.8,
				"reduced": 0.8, "called current": 0.4, "in link": -1.2, "in side zone": -2, "in sidebar": -1, "another's": -4,
				"known path": 1, "zero": -1, "other currency": -1, "unchosen": -0.7, "first below title": 0.3, "in buy box": 1.5,
				"bias": 3.5,
			}}},
			{page, linear{loss: yesOrNo, pull: 15, prior: map[string]float32{
				"declared": 1.75, "declared with price": 2.5, "declared by another name": -1, "og:type": 2, "og:price": 2, "editorial": -2.5,
				"collection": -2, "buy button": 2, "stock": 1.3, "title called product": 1, "title asks": -2, "pictured": 1,
				"unshown price": 2.5, "og:article": -0.5, "prose": -0.4, "price": 2.5, "called price": 1.5, "reduced": 1.5, "hinted": 1, "heads page": 0.3, "in shop": 0.5,
				"labelled": 0.8, "some button": 0.8, "shop talk": 0.8, "in sentence": -1, "no offer": -3.5, "bare number": -1.5, "free": -1,
				"bias": -3,
			}}},
			{listing, linear{loss: yesOrNo, pull: 4, prior: map[string]float32{
				"length": 0.8, "strength": 3, "share": 4, "prose": -0.3, "unpriced": -0.5, "bare numbers": -2, "marginal": -2, "paged": 1.5, "known": 2, "collection": 1.5, "editorial": -2.5,
				"bias": -2.5,
			}}},
		}, productModel{sure, linear{loss: yesOrNo, pull: 0.7, prior: map[string]float32{
			"page doubt": -4, "price doubt": -3, "agrees": 1, "disputed": -1.5, "only declared": -0.7, "no price": -1.5, "merged": -0.7,
			"listed": 1.5, "name doubt": -3.5, "tile doubt": -1.5, "short list": -2, "side list": -1, "bare numbers": -1.5,
			"bias": 3.2,
		}}}
}

// A shopRun is what the finder made of a page, and what each model can learn from that.
type shopRun struct {
	*shopPage
	result  product.Result
	samples map[*fitted.Model]*sample
}

func samplesOf(runs []shopRun, m productModel) (samples []*sample) {
	for _, r := range runs {
		if s := r.samples[m.Model]; s != nil {
			samples = append(samples, s)
		}
	}
	return samples
}

func runShops(pages []*shopPage) (runs []shopRun, err error) {
	for _, p := range pages {
		r := shopRun{shopPage: p, samples: map[*fitted.Model]*sample{}}
		read, err := p.read()
		if err != nil {
			return nil, err
		}
		// A page that is refused sells nothing.
		r.result, _ = product.Find(read, nil, product.Options{Without: p.without, Observe: r.observe})
		if _, _, _, confidence := product.Models(); r.samples[confidence] != nil {
			r.judgeAnswers(confidence)
		}
		runs = append(runs, r)
	}
	return runs, nil
}

func (r shopRun) observe(o product.Observation) {
	price, page, listing, _ := product.Models()
	truth, weight := false, r.weight
	switch o.Model {
	case price:
		truth, weight = r.accepts(o.Amount), weight*fitted.Flag(r.priced)
	case page:
		truth, weight = r.kind == product.ProductPage, weight*r.share()
	case listing:
		// Only the first list of a listing is known to be its main one.
		// Whether a list or a product page wins is no question for this model.
		truth, weight = r.kind == product.Listing, weight*r.share()*fitted.Flag(r.samples[listing] == nil && r.kind != product.ProductPage)
		if r.mayList {
			weight /= 4
		}
	}
	if weight == 0 {
		return
	}
	if r.samples[o.Model] == nil {
		r.samples[o.Model] = &sample{site: r.site}
	}
	s := r.samples[o.Model]
	s.rows, s.truth, s.weights = append(s.rows, o.Values), append(s.truth, fitted.Flag(truth)), append(s.weights, weight)
}

// judgeAnswers labels the rows that were given. A page counts as one, however many it gave.
func (r shopRun) judgeAnswers(confidence *fitted.Model) {
	s, items := r.samples[confidence], r.result.Items
	known := r.priced || r.Products != nil || r.kind == product.Nothing && (!r.mayList || r.result.Kind == product.ProductPage) && r.weight == 1
	if len(s.rows) != len(items) || !known {
		delete(r.samples, confidence)
		return
	}
	for i, it := range items {
		s.truth[i], s.weights[i] = fitted.Flag(r.sells(it.Product)), r.weight*r.share()/float32(math.Sqrt(float64(len(items))))
	}
}

func fitProduct(r *run) error {
	pages, err := readShopPages(r.data)
	if err != nil {
		return err
	}
	choosers, confidence := productModels()
	for _, m := range choosers {
		m.Use(m.start())
	}
	runs, err := runShops(pages)
	if err != nil {
		return err
	}
	r.reportShops(runs, "with the weights to start from")
	// Confidence is fitted to answers on sites that the other models have not seen.
	unseen, site := runs, func(r shopRun) string { return r.site }
	if r.folds > 0 {
		unseen = nil
		for train, test := range foldsOf(r.folds, runs, site) {
			for _, m := range choosers {
				m.Use(m.fitTo(samplesOf(train, m)))
			}
			var pages []*shopPage
			for _, t := range test {
				pages = append(pages, t.shopPage)
			}
			judged, err := runShops(pages)
			if err != nil {
				return err
			}
			unseen = append(unseen, judged...)
		}
		r.reportShops(unseen, "on unseen sites")
		r.reportCalibration(samplesOf(unseen, confidence), confidence)
	}
	for _, m := range choosers {
		if err := r.save(m.Model, m.fitTo(samplesOf(runs, m)), productCredit); err != nil {
			return err
		}
	}
	return r.save(confidence.Model, confidence.fitTo(samplesOf(unseen, confidence)), productCredit)
}

func (r *run) reportShops(runs []shopRun, how string) {
	all, right := map[string]float64{}, map[string]float64{}
	for _, run := range runs {
		score := run.score(run.result)
		if all[run.set], right[run.set] = all[run.set]+1, right[run.set]+score; score < 1 && how == "on unseen sites" {
			first := append(run.result.Products(), product.Product{})[0]
			r.miss("%s: %s: %s of %d, %.50q at %s %s %s; want %v %s %v", run.set, run.Page, run.result.Kind, len(run.result.Items),
				first.Name, first.Price, first.Currency, first.Availability, run.Price, run.Currency, run.Availability)
		}
	}
	for _, set := range slices.Sorted(maps.Keys(all)) {
		r.report(right[set]/all[set], "of %.0f %s, %s", all[set], set, how)
	}
}

func (r *run) reportCalibration(samples []*sample, m productModel) {
	bands := []float32{0, 0.5, 0.7, 0.9, 0.97}
	var rows, weight, stated, right [5]float64
	for train, test := range foldsOf(r.folds, samples, sampleSite) {
		scorer := m.fitTo(train).Bind(m.Features())
		for _, s := range test {
			for i, row := range s.rows {
				chance := fitted.Chance(scorer.Score(row))
				band, _ := slices.BinarySearch(bands[1:], chance)
				rows[band], weight[band] = rows[band]+1, weight[band]+s.weight(i)
				stated[band], right[band] = stated[band]+s.weight(i)*float64(chance), right[band]+s.weight(i)*float64(s.truth[i])
			}
		}
	}
	for band, low := range bands {
		if rows[band] > 0 {
			r.report(right[band]/weight[band], "of %.0f rows with a confidence from %.2f (mean %.2f) are right, on unseen sites", rows[band], low, stated[band]/weight[band])
		}
	}
}
