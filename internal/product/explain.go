package product

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
)

// An Explanation shows how a page was read.
type Explanation struct {
	Source string
	Kind   Kind
	// Groups are the proposed lists, best first.
	Groups []GroupReport
	// TitlePath and OwnPrices are the reading as a product page, and
	// ProductPage is the chance given to it.
	Title, TitlePath string
	OwnPrices        []PriceReport
	ProductPage      float64

	used  map[*group]GroupReport
	paths *layout.XPaths
}

// A GroupReport describes one proposed list.
type GroupReport struct {
	NamePath, PricePath string
	Example             string
	Origin, Zone        string
	Names, Merged       int
	Coverage, Score     float64
	NameChance, Corpus  float64
	// Prices is filled in for the groups that gave products.
	Prices []PriceReport
}

// A PriceReport describes one amount beside a name.
type PriceReport struct {
	Name, Amount, Verdict string
	Likelihood            float64
	Distance              int
}

// explainQuotes records each amount of each tile, and what became of it.
func (f *finder) explainQuotes(c choice, kept, culled []quote) {
	if f.explanation == nil {
		return
	}
	quotes := map[*name]quote{}
	outliers := map[*mention]bool{}
	for _, o := range kept {
		quotes[o.name] = o
	}
	for _, o := range culled {
		outliers[o.price] = true
	}
	report := f.reportGroup(c)
	for _, it := range c.items {
		mentions, o := f.mentionsOf(it), quotes[it.name]
		if len(mentions) == 0 {
			report.Prices = append(report.Prices, PriceReport{Name: it.name.text, Verdict: "no price"})
		}
		for i := range mentions {
			m := &mentions[i]
			price := f.reportPrice(it.name, m, o.price, o.listPrice)
			if outliers[m] {
				price.Verdict = "culled as an outlier"
			}
			report.Prices = append(report.Prices, price)
		}
	}
	if f.explanation.used == nil {
		f.explanation.used = map[*group]GroupReport{}
	}
	f.explanation.used[c.group] = report
}

func (f *finder) reportPrice(c *name, m, price, list *mention) PriceReport {
	report := PriceReport{Amount: strings.TrimSpace(m.Amount + " " + m.Currency), Likelihood: m.likelihood, Verdict: "passed over: " + m.role.String()}
	if c != nil {
		report.Name, report.Distance = c.text, f.Distance(c.at, m.node)
	}
	switch {
	case m == price:
		report.Verdict = "PRICE"
	case m == list:
		report.Verdict = "list price"
	case m.struck():
		report.Verdict = "passed over: struck out"
	case m.hints&layout.IsHidden != 0:
		report.Verdict = "passed over: hidden"
	case m.role == rolePrice:
		report.Verdict = "passed over: ranked lower"
	}
	return report
}

func (f *finder) reportGroup(c choice) GroupReport {
	report := GroupReport{
		Example: c.items[0].name.text, Origin: "names with one path", Zone: zoneName(c.zone), Names: len(c.items),
		Coverage: c.coverage, Score: c.score, NameChance: nameChance(c.namePoints),
	}
	if c.blocks {
		report.Origin = "repeated priced blocks"
	}
	var names, prices []int
	for _, it := range c.items {
		names = append(names, f.node(it.name))
		if o := f.priceItem(it, c.pricePath); o.price != nil {
			prices = append(prices, o.price.node)
		}
		if it.merged {
			report.Merged++
		}
		report.Corpus += f.corpusScore(it.name)
	}
	report.NamePath, report.PricePath = f.explanation.paths.Of(names...), f.explanation.paths.Of(prices...)
	return report
}

func zoneName(zone layout.Hint) string {
	switch {
	case zone&layout.SaysRelated != 0:
		return "related products"
	case zone&layout.SaysChrome != 0:
		return "header, footer or menu"
	case zone&layout.SaysCarousel != 0:
		return "carousel"
	case zone&layout.SaysAside != 0:
		return "sidebar"
	case zone&layout.IsHidden != 0:
		return "hidden"
	}
	return "content"
}

func (f *finder) explain(result Result, dt *detail) {
	const mostUnused, mostPrices = 6, 8
	e := f.explanation
	if e == nil {
		return
	}
	e.Source, e.Kind, e.ProductPage = result.Source, result.Kind, sigmoid(dt.points)
	groups := slices.Clone(f.groups)
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(f.firstChoice(b).score, f.firstChoice(a).score) })
	for i, g := range groups {
		if report, used := e.used[g]; used {
			e.Groups = append(e.Groups, report)
		} else if i < mostUnused {
			e.Groups = append(e.Groups, f.reportGroup(f.firstChoice(g)))
		}
	}
	if f.title != nil {
		e.Title, e.TitlePath = f.title.text, e.paths.Of(f.node(f.title))
	}
	for _, r := range head(dt.ranked, int(when(result.Kind != Listing, mostPrices))) {
		report := f.reportPrice(f.title, r.mention, dt.price, dt.listPrice)
		report.Name = e.paths.Of(r.node)
		e.OwnPrices = append(e.OwnPrices, report)
	}
	e.used, e.paths = nil, nil // they keep the page in memory
}

// String lays out the explanation for a person. Page text is quoted, so that it
// cannot control a terminal.
func (e *Explanation) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n", e.Source, e.Kind)
	for i, g := range e.Groups {
		fmt.Fprintf(&out, "\ngroup %d: score %.2f, %d names such as %q\n", i+1, g.Score, g.Names, shorten(g.Example))
		fmt.Fprintf(&out, "  from %s, in %s; %d merged from other paths\n", g.Origin, g.Zone, g.Merged)
		fmt.Fprintf(&out, "  name-like %.2f, corpus sum %.2f, %.0f%% with a price\n", g.NameChance, g.Corpus, math.Floor(100*g.Coverage))
		fmt.Fprintf(&out, "  names   %s\n  prices  %s\n", printable(g.NamePath), cmp.Or(printable(g.PricePath), "none"))
		writePrices(&out, g.Prices, func(name string) string { return fmt.Sprintf("%q", shorten(name)) })
	}
	if e.Title != "" {
		fmt.Fprintf(&out, "\nas a product page: chance %.2f, title %q\n  title   %s\n", e.ProductPage, shorten(e.Title), e.TitlePath)
	}
	writePrices(&out, e.OwnPrices, printable)
	return out.String() + "\n"
}

func writePrices(out *strings.Builder, prices []PriceReport, show func(string) string) {
	if len(prices) > 0 {
		fmt.Fprintf(out, "  %14s  likelihood  distance  verdict\n", "amount")
	}
	for _, p := range prices {
		fmt.Fprintf(out, "  %14s  %10.2f  %8d  %-29s  %s\n", p.Amount, p.Likelihood, p.Distance, p.Verdict, show(p.Name))
	}
}

func shorten(text string) string {
	const longest = 50
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || 0x7f <= r && r < 0xa0 {
			return '\ufffd'
		}
		return r
	}, text)
}
