package main

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/bench/overlap"
	"github.com/websift/websift/internal/content"
	"github.com/websift/websift/internal/fitted"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/page"
)

var _ = register("content", 0, fitContent)

const contentCredit = "the pages and labels of Murrough Foley's Web Content Extraction Benchmark, WCXB (CC BY 4.0)."

var (
	namesBag    = bag{sites: 15, rate: 0.03, calm: 30, rounds: 2}
	wordsBag    = bag{sites: 25, rate: 0.15, calm: 10, rounds: 2}
	firstTrees  = boosted{loss: yesOrNo, trees: 200, depth: 6, rate: 0.1, pull: 60, rows: 25000, share: 0.35}
	secondTrees = boosted{loss: yesOrNo, trees: 100, depth: 6, rate: 0.08, pull: 100, rows: 25000, share: 0.4}
)

// A contentPage is a labelled page, and the blocks that stand for it in fitting.
type contentPage struct {
	Page, URL, Kind, Text string

	site   string
	page   page.Page
	view   *layout.Page
	survey *layout.Survey
	drawn  []int
	sample
}

// A contentFit holds the four models' weights for each fold, and last those fitted to all sites.
type contentFit struct {
	*run
	pages  []*contentPage
	parts  int
	byFold [][4]*fitted.Weights
}

func contentModels() [4]*fitted.Model {
	m := layout.Models()
	return [...]*fitted.Model{m.Names, m.Words, m.First.Model, m.Second.Model}
}

// fitContent fits each step to what the steps before it say of sites that they
// have not seen, since that is what it will meet.
func fitContent(r *run) error {
	f := &contentFit{run: r, parts: cmp.Or(r.folds, 5)}
	f.byFold = make([][4]*fitted.Weights, f.parts+1)
	if err := f.readPages(); err != nil {
		return err
	}
	if !f.loadFolds() {
		f.fitSteps()
		if err := f.keepFolds(); err != nil {
			return err
		}
	}
	f.judge()
	for m, model := range contentModels() {
		if w := f.byFold[f.parts][m]; w == nil {
			model.Use(f.byFold[0][m])
		} else if err := r.save(model, w, contentCredit); err != nil {
			return err
		}
	}
	return nil
}

func (f *contentFit) readPages() (err error) {
	dir := filepath.Join(f.data, "content")
	if f.pages, err = readTruth[*contentPage](dir); err != nil {
		return err
	}
	for _, c := range f.pages {
		if c.page, err = readPage(dir, c.Page, ""); err != nil {
			return err
		}
		c.site = cmp.Or(siteOf(c.URL), c.Page)
	}
	slices.SortStableFunc(f.pages, func(a, b *contentPage) int { return strings.Compare(a.site, b.site) })
	return nil
}

// draw weighs each block by what it can do to its page's F1. Of the many that
// weigh little, a few stand for the rest.
func (c *contentPage) draw(random *rand.Rand) {
	const pageWeight, light = 100, 0.5
	c.view = layout.Read(c.page)
	c.survey = c.view.Survey()
	size := len(lexicon.Words(c.Text))
	if size == 0 {
		return
	}
	words, shares := labelBlocks(c.view, c.survey.Blocks, c.Text)
	for b := range words {
		weight := pageWeight * min(float32(words[b]+1)/float32(max(size, 200)), 0.2)
		if random.Float32()*light < weight && words[b] > 0 {
			c.drawn, c.truth, c.weights = append(c.drawn, b), append(c.truth, min(shares[b], 1)), append(c.weights, max(weight, light))
		}
	}
}

// eachFold fits one model once a fold, and once to all sites unless the run is dry.
func (f *contentFit) eachFold(model int, fit func(pages []*contentPage) *fitted.Weights) {
	for fold := range f.byFold {
		if fold < f.parts || !f.dry {
			f.byFold[fold][model] = fit(slices.DeleteFunc(slices.Clone(f.pages), func(c *contentPage) bool { return foldOf(c.site, f.parts) == fold }))
		}
	}
}

// eachUnseen visits every page with the scorers that were fitted without its site.
func (f *contentFit) eachUnseen(visit func(c *contentPage, scorers [4]*fitted.Scorer)) {
	for fold, weights := range f.byFold[:f.parts] {
		var scorers [4]*fitted.Scorer
		for m, model := range contentModels() {
			if weights[m] != nil {
				model.Use(weights[m])
				scorers[m] = model.Scorer()
			}
		}
		for _, c := range f.pages {
			if foldOf(c.site, f.parts) == fold {
				visit(c, scorers)
			}
		}
	}
}

func (f *contentFit) fitSteps() {
	random := rand.New(rand.NewPCG(3, 4))
	for _, c := range f.pages {
		c.draw(random)
	}
	f.fitBag(0, namesBag, func(c *contentPage, block int, visit func([]byte)) {
		for i := int(c.survey.Blocks[block].Holder); i != layout.Root; i = c.view.Parent(i) {
			c.survey.Names(i, visit)
		}
	}, func(int) float32 { return 1 })
	f.fitBag(1, wordsBag, func(c *contentPage, block int, visit func([]byte)) { c.survey.Words(block, visit) }, layout.WordShare)
	m := layout.Models()
	f.eachUnseen(func(c *contentPage, s [4]*fitted.Scorer) { c.survey.Weigh(s[0], s[1]) })
	f.fitTrees(2, firstTrees, m.First)
	f.eachUnseen(func(c *contentPage, s [4]*fitted.Scorer) { c.survey.Review(c.survey.Chances(m.First, s[2])) })
	f.fitTrees(3, secondTrees, m.Second)
}

func (f *contentFit) fitBag(model int, how bag, words func(*contentPage, int, func([]byte)), share func(words int) float32) {
	var v vocabulary
	rows := map[*contentPage][]bagRow{}
	for _, c := range f.pages {
		for r, block := range c.drawn {
			row := bagRow{site: c.site, truth: c.truth[r], weight: c.weights[r]}
			words(c, block, func(word []byte) { row.words = append(row.words, v.number(word)) })
			row.share = share(len(row.words))
			rows[c] = append(rows[c], row)
		}
	}
	f.eachFold(model, func(pages []*contentPage) *fitted.Weights {
		var train []bagRow
		for _, c := range pages {
			train = append(train, rows[c]...)
		}
		return how.fit(&v, train)
	})
}

func (f *contentFit) fitTrees(model int, how boosted, table fitted.Table[*layout.Spot]) {
	for _, c := range f.pages {
		c.rows = nil
		for _, block := range c.drawn {
			c.rows = append(c.rows, table.Values(c.survey.Look(new(layout.Spot), block)))
		}
	}
	f.eachFold(model, func(pages []*contentPage) *fitted.Weights {
		var samples []*sample
		for _, c := range pages {
			samples = append(samples, &c.sample)
		}
		return how.fit(table.Features(), samples)
	})
}

// judge reads each page as users do.
func (f *contentFit) judge() {
	byKind, all := map[string][]float64{}, []float64{}
	f.eachUnseen(func(c *contentPage, _ [4]*fitted.Scorer) {
		text := content.Read(layout.Read(c.page)).Text(true)
		score := overlap.WordF1(text, c.Text)
		if byKind[c.Kind], all = append(byKind[c.Kind], score), append(all, score); score < 0.7 {
			f.miss("%s %s %.2f: %d bytes, want %d", c.Page, c.Kind, score, len(text), len(c.Text))
		}
	})
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		f.report(average(byKind[kind]), "content: %s (%d)", kind, len(byKind[kind]))
	}
	f.report(average(all), "content: mean word F1 of a page's main text")
}

func average(scores []float64) (mean float64) {
	for _, score := range scores {
		mean += score / float64(len(scores))
	}
	return mean
}

func (f *contentFit) foldFile(fold, model int) string {
	return filepath.Join(f.kept, fmt.Sprintf("%s-%d-of-%d.txt", contentModels()[model].Name(), fold, f.parts))
}

func (f *contentFit) loadFolds() bool {
	for fold := range f.parts {
		for m := range f.byFold[fold] {
			text, err := os.ReadFile(f.foldFile(fold, m))
			if f.kept == "" || !f.dry || err != nil {
				return false
			}
			if f.byFold[fold][m], err = fitted.Parse(string(text)); err != nil {
				return false
			}
		}
	}
	return true
}

func (f *contentFit) keepFolds() error {
	for fold := 0; fold < f.parts && f.kept != ""; fold++ {
		for m, w := range f.byFold[fold] {
			if err := os.WriteFile(f.foldFile(fold, m), []byte(w.String()), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
