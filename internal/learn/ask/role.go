package ask

import (
	"fmt"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
)

// readRoles offers what needs no label: the title, the byline, the price, a phone number.
func (r *Reading) readRoles() {
	for n, w := range r.q.wants {
		role := func(name, text string, weight float64) {
			r.offer(n, clue{key: "role " + name, where: "as the page's " + name, value: textValue(text), score: weight, isNamed: name != "title"})
		}
		switch {
		case w.means("title"):
			role("title", r.content().Title, byRole)
			r.readHeadings(n, 1)
		case w.is("subject"):
			role("title", r.content().Title, bySubject)
			r.readHeadings(n, bySubject/byRole)
		case w.means("author"):
			role("author", r.content().Author, byRole)
		case w.means("date"):
			role("date", r.content().Date, byRole*0.8)
		case w.means("text"):
			role("main text", r.content().Text(true), byRole*0.8)
		case w.means("address"):
			for tag := range r.Tags(layout.Root, "address") {
				if r.Chars(tag) > 0 {
					r.offer(n, clue{key: fmt.Sprint("form ", r.Outline(tag).Classes), where: "in the tag <address>", value: r.valueIn(tag, w), score: byForm})
				}
			}
		case w.means("language"):
			role("language", r.content().Language, byForm)
		case w.means("url"):
			role("address", r.URL(), byRole)
		case w.means("price", "old_price", "currency", "brand", "sku", "availability"):
			r.readProduct(n, w)
		}
		r.readForms(n, w)
	}
}

// readHeadings offers what may be the title where the obvious one is the site's
// name: other headings, and texts that the <title> repeats.
func (r *Reading) readHeadings(n int, factor float64) {
	const leastChars = 4
	title := strings.ToLower(r.Title())
	for _, run := range r.Runs() {
		at, weight := int(run.At), 0.0
		if len(run.Text) >= leastChars && len(run.Text) <= len(title) && strings.Contains(title, strings.ToLower(run.Text)) {
			weight = byForm + 0.25*float64(len(run.Text))/float64(len(title))
			if r.Within(at)&layout.IsLink != 0 {
				weight *= 0.9
			}
		}
		if rank := r.rankOf(at); rank <= 3 {
			weight = max(weight+0.08, byForm+0.06*float64(2-rank))
		}
		if weight > 0 && lexicon.HasLetter(run.Text) {
			key := fmt.Sprint("heading ", r.Outline(at).Classes)
			if weight = min(weight, byRole*0.97); r.isTitleProper(at) {
				weight = byRole * ownName
			}
			r.offer(n, clue{key: key, where: fmt.Sprintf("as the heading in <%s>", r.Tag(int(run.Holder))), value: r.span(at, at), score: weight * factor})
		}
	}
}

// isTitleProper reports whether text i is the title without what the heading adds
// in another tag: a year or a format in brackets, or words that the <title> lacks.
func (r *Reading) isTitleProper(i int) bool {
	whole, tab := r.content().Title, strings.ToLower(r.Title())
	rest, starts := strings.CutPrefix(whole, r.TextAt(i))
	if rest = strings.TrimSpace(rest); !starts || rest == "" || r.rankOf(i) > 3 {
		return false
	}
	return rest[0] == '(' || rest[0] == '[' || strings.Contains(tab, strings.ToLower(r.TextAt(i))) && !strings.Contains(gist([]string{tab}), gist([]string{whole})) && len(rest) < len(whole)*2/3
}

// readProduct offers what the product finder says of a page that sells one thing.
func (r *Reading) readProduct(n int, w want) {
	found, err := product.Find(r.source, nil, product.Options{})
	if err != nil || len(found.Items) != 1 {
		return
	}
	p := found.Items[0].Product
	v := textValue(map[string]string{"currency": p.Currency, "brand": p.Brand, "sku": p.SKU, "availability": p.Availability}[w.meaning])
	if amount := map[string]string{"price": p.Price, "old_price": p.ListPrice}[w.meaning]; amount != "" {
		v = r.shownPrice(amount, p.Currency)
	}
	r.offer(n, clue{key: "role " + w.meaning, where: "as the product's " + w.meaning, value: v, score: byDeclaration * (0.6 + 0.45*p.Confidence), isNamed: true})
}

// shownPrice returns a price as the page writes it, or else as a number and a code.
func (r *Reading) shownPrice(amount, currency string) (v value) {
	for _, run := range r.Runs() {
		at := int(run.At)
		if len(run.Text) > longestLabel || !lexicon.HasDigit(run.Text) || r.Zone(at) != 0 || r.Within(at)&layout.Unseen != 0 {
			continue
		}
		for _, found := range money.Find(run.Text, money.Hints{Language: r.Language()}) {
			if text := run.Text[found.Start:found.End]; found.Marked && found.Amount == amount {
				v.add(text, learn.Spot{From: at, To: r.RunEnd(at), Text: text})
				return v
			}
		}
	}
	return textValue(join(" ", amount, currency))
}

// readForms offers the texts and links that look like the wanted kind of value.
func (r *Reading) readForms(n int, w want) {
	if !w.means("phone", "email", "website", "price", "date") {
		return
	}
	for _, run := range r.Runs() {
		at, weight := int(run.At), byForm
		scheme, _, _ := strings.Cut(r.Attr(r.Source(at, layout.IsLink), "href"), ":")
		form := layout.FormOf(run.Text)
		switch {
		case w.meaning == "phone" && scheme == "tel", w.meaning == "email" && scheme == "mailto":
			weight += 0.1
		case form == nil || form.Name != w.meaning || r.IsFormer(at) || r.LabelOf(at) != layout.Root:
			continue // a label would have named it
		case w.meaning == "website" && page.IsURL(r.URL()) && strings.Contains(r.URL(), strings.TrimPrefix(run.Text, "www.")):
			continue
		case w.meaning == "price" && r.content().Author != "" && r.content().Date != "":
			continue // an article only mentions it
		case w.meaning == "price" || w.meaning == "date":
			weight -= 0.1
		}
		r.offer(n, clue{key: fmt.Sprint("form ", r.Outline(at).Classes), where: "by the look of the value", value: r.span(at, at), score: weight})
	}
}
