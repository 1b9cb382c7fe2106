package main

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/internal/fitted"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/lexicon"
)

var _ = register("list", 1, fitList)

const listCredit = `the list pages of WCXB (Murrough Foley, CC BY 4.0; their records are model-labelled), saved shop pages (model-labelled),
# and the test pages of iptv-org/epg, fredy, City Bureau's scrapers, procyclingstats, plucker and TibiaData.`

// listPrior holds what is plain about lists, and what the few labelled pages seldom show.
var listPrior = map[string]float32{
	"frame": -2, "side": -2, "hidden": -1, "references": -2, "inner-link": -1, "control": -1, "repeated-text": -1, "writing": -1,
	"before-heading": -1, "plain": -1, "odd": -1, "unlike-sections": -1, "holds-list": -2, "part-of-records": -1, "has-wider": -1.5, "lacks-lead": -2,
	"headed-row": 1.5, "wares": 4, "records": 0.5, "record-class": 0.5, "covers": 1, "likeness": 1, "share-of-largest": 2, "share-of-unframed": 2,
}

// A listPage is a page, and how well each reading of it gives its list.
type listPage struct {
	sample
	name, kind string
	merit      []float64
}

func fitList(r *run) error {
	pages, err := readListPages(r.data)
	if err != nil {
		return err
	}
	fit := func(pages []*listPage) *fitted.Weights {
		var samples []*sample
		for _, p := range pages {
			samples = append(samples, &p.sample)
		}
		return linear{loss: pickOneOrNone, prior: listPrior, pull: 1}.fit(induce.ListModel.Features(), samples)
	}
	right, all := map[string]float64{}, map[string]float64{}
	for train, test := range foldsOf(r.folds, pages, func(p *listPage) string { return p.site }) {
		scorer := fit(train).Bind(induce.ListModel.Features())
		for _, p := range test {
			row, score := p.best(scorer.Score)
			all[p.kind]++
			switch hasList := slices.Contains(p.truth, 1); {
			case !hasList && p.kind == "other" && score < 0 || hasList && p.truth[row] == 1:
				right[p.kind]++
			case p.kind != "other" && row >= 0:
				r.miss("%s: %.2f of %.2f, at score %.1f", p.name, p.merit[row], slices.Max(p.merit), score)
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(all)) {
		r.report(right[kind]/all[kind], "of %.0f pages (%s) are given their list, or none if they have none", all[kind], kind)
	}
	return r.save(induce.ListModel.Model, fit(pages), listCredit)
}

// listTruth has the labels of all three kinds of folder.
type listTruth struct {
	Page, URL, Kind, Text string
	Records, Products     []map[string]any
}

func readListPages(data string) (pages []*listPage, err error) {
	records, _ := filepath.Glob(filepath.Join(data, "records", "*"))
	shops, _ := filepath.Glob(filepath.Join(data, "listings", "*"))
	for _, dir := range slices.Concat(records, shops, []string{filepath.Join(data, "content")}) {
		labels, err := readTruth[listTruth](dir)
		if err != nil {
			return nil, err
		}
		for n, label := range labels {
			p := &listPage{name: filepath.Base(dir) + "/" + label.Page}
			merit, weight := p.judge(label, n)
			if merit == nil {
				continue
			}
			source, err := readPage(dir, label.Page, "")
			if err != nil {
				return nil, err
			}
			_, domain, _ := strings.Cut(filepath.Base(dir), "-")
			p.site = siteOf(cmp.Or(label.URL, "http://"+domain))
			if p.label(induce.Readings(source), merit, weight) {
				pages = append(pages, p)
			}
		}
	}
	return pages, nil
}

// judge returns how to rate a reading of the nth page of a folder, and how much
// the page counts; nil for one that is not used.
func (p *listPage) judge(label listTruth, n int) (merit func(records []string) float64, weight float32) {
	switch {
	case label.Records != nil:
		p.kind = "records"
		return func(got []string) float64 { return recordsF1(got, label.Records, "url", "date") }, 1
	case len(label.Products) > 3 && n < 2:
		for i, product := range label.Products {
			label.Products[i] = map[string]any{"name": cmp.Or(product["shown"], product["name"]), "price": product["price_text"]}
		}
		p.kind = "shops"
		return func(got []string) float64 { return recordsF1(got, label.Products) }, 0.4
	case label.Kind == "forum" || label.Kind == "listing":
		// The main text tells where the list is, though not how it is cut.
		p.kind = "main text"
		want := wordPairs(label.Text)
		return func(got []string) float64 { return pairsFound(wordPairs(strings.Join(got, " ")), want) }, 0.4
	case label.Kind == "product" || label.Kind == "article" && n%8 == 0:
		p.kind = "other"
		return func([]string) float64 { return 0 }, 0.2
	}
	return nil, 0
}

// label marks the readings that are about as good as the best, and reports whether the page can teach.
func (p *listPage) label(readings []induce.Reading, merit func([]string) float64, weight float32) bool {
	best := 0.0
	for _, reading := range readings {
		p.rows, p.merit, p.weights = append(p.rows, reading.Features), append(p.merit, merit(reading.Records)), append(p.weights, weight)
		best = max(best, p.merit[len(p.merit)-1])
	}
	nearly := 0.98
	if p.kind == "main text" {
		nearly = 0.9
	}
	for _, merit := range p.merit {
		p.truth = append(p.truth, fitted.Flag(best >= 0.5 && merit >= nearly*best))
	}
	return len(readings) > 0 && (best >= 0.5 || p.kind == "other")
}

// recordsF1 pairs each text with a labelled record, and counts the share of its values that the text holds.
func recordsF1(got []string, want []map[string]any, ignored ...string) float64 {
	var left [][]string
	for _, record := range want {
		var values []string
		for name, value := range record {
			if text, ok := value.(string); ok && !slices.Contains(ignored, name) && text != "" {
				words := lexicon.Words(text)
				values = append(values, strings.Join(words[:min(len(words), 8)], ""))
			}
		}
		left = append(left, values)
	}
	hits := 0.0
	for _, text := range got {
		text = strings.Join(lexicon.Words(text), "")
		best, most := -1, 0.0
		for i, values := range left {
			held := 0.0
			for _, value := range values {
				held += float64(fitted.Flag(strings.Contains(text, value)))
			}
			if held /= float64(max(len(values), 1)); held > most {
				best, most = i, held
			}
			if most == 1 {
				break
			}
		}
		if best >= 0 {
			hits, left = hits+most, slices.Delete(left, best, best+1)
		}
	}
	return 2 * hits / float64(len(got)+len(want))
}

func wordPairs(text string) map[[2]string]bool {
	pairs, words := map[[2]string]bool{}, lexicon.Words(text)
	for i := 1; i < len(words); i++ {
		pairs[[2]string{words[i-1], words[i]}] = true
	}
	return pairs
}

// pairsFound is the share of the wanted pairs that were got, less where most of those got are others.
func pairsFound(got, want map[[2]string]bool) float64 {
	both := 0.0
	for pair := range got {
		both += float64(fitted.Flag(want[pair]))
	}
	return both / float64(len(want)+1) * min(both/float64(len(got)+1)/0.6, 1)
}
