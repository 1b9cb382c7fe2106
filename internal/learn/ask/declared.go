package ask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

func inSection(section, word string) bool {
	return slices.Contains(valueSections()["value."+section], strings.ToLower(word))
}

// readDeclared offers the properties of what the page says that it is about, and its meta tags.
func (r *Reading) readDeclared() {
	data := r.Data()
	if self := data.Self(); self != nil {
		r.readItem(self.First(), "$", byDeclaration, 0)
		return
	}
	var items []*embedded.Value
	ofType := map[string]int{}
	for _, top := range data.Declared() {
		for _, item := range append(top.Prop("mainEntity").Items(), top) {
			items = append(items, item)
			ofType[typeOf(item)]++
		}
	}
	for _, item := range items {
		weight, kind := byDeclaration, typeOf(item)
		isSubject := r.isTitle(item.Prop("name").Text())
		switch {
		case kind == "" || inSection("furniture", kind):
			continue
		case strings.HasSuffix(kind, "Page"), strings.HasSuffix(kind, "Article"), kind == "BlogPosting":
			weight *= 0.87 // the page's heading and byline say it better
		case inSection("bystander", kind) && !isSubject, ofType[kind] > 2 && !isSubject:
			weight *= 0.5
		}
		r.readItem(item, kind, weight, 0)
	}
	for name, content := range data.Meta().Members() {
		if strings.HasPrefix(name, "twitter:") || strings.Contains(name, "image:") {
			continue
		}
		words := slices.DeleteFunc(lexicon.NameWords(name), func(word string) bool { return inSection("vocabulary", word) })
		r.eachLike(strings.Join(words, " "), func(n int, w want, likeness float64) {
			if likeness >= 0.75 && !w.means("category", "source") {
				r.offer(n, clue{key: "meta " + name, where: "in the meta tag " + name, value: textValue(w.render(content)...), score: byMeta * likeness})
			}
		})
	}
}

func typeOf(item *embedded.Value) string { return cmp.Or(item.Types()...) }

func (r *Reading) isTitle(text string) bool {
	return text != "" && strings.EqualFold(text, r.content().Title)
}

// readState offers the keys of the objects in an app's data that bear the page's title.
func (r *Reading) readState() {
	const mostObjects = 4
	isSettled := true
	for n := range r.clues {
		isSettled = isSettled && r.best(n) >= byState
	}
	if isSettled || r.content().Title == "" {
		return
	}
	found := 0
	r.Data().Source(embedded.ScriptsKey).Walk(func(trail embedded.Trail, v *embedded.Value) bool {
		for key, member := range v.Members() {
			if v.Kind() == embedded.Object && len(member.Raw()) == len(r.content().Title) && r.isTitle(member.Raw()) && layout.NamesTitle(key) {
				found++
				r.readItem(v, "the script's "+cmp.Or(trail.LastKey(), "data"), byState, 0)
				break
			}
		}
		return found < mostObjects
	})
}

func (r *Reading) readItem(item *embedded.Value, path string, weight float64, depth int) {
	const deepest, eachLevel = 2, 0.95
	for key, member := range item.Members() {
		if key == "" || key[0] == '@' || embedded.IsID(key) {
			continue
		}
		own := path + "." + key
		offer := func(n int, w want, likeness float64) {
			r.offer(n, clue{key: "data " + own, where: "in the page's data, at " + own, value: textValue(w.render(member)...), score: weight * likeness, isNamed: true})
		}
		r.eachLike(key, func(n int, w want, likeness float64) {
			if depth == 0 && weight == byDeclaration && w.means("title") && layout.NamesTitle(key) {
				likeness = ownName
			}
			if depth == 0 || !w.is("universal") {
				offer(n, w, likeness)
			}
		})
		if depth > 0 { // "author_url"
			r.eachLike(path[strings.LastIndexByte(path, '.')+1:]+" "+key, func(n int, w want, likeness float64) {
				if likeness == 1 {
					offer(n, w, likeness)
				}
			})
		}
		if inner := member.First(); depth < deepest && inner.Kind() == embedded.Object && !inSection("foreign", key) && !strings.EqualFold(key, "mainEntity") {
			r.readItem(inner, own, weight*eachLevel, depth+1)
		}
	}
}

// render returns the texts that a value stands for.
func (w want) render(v *embedded.Value) (texts []string) {
	const mostItems = 1000
	for _, item := range v.Items() {
		switch steps := item.Prop("itemListElement"); {
		case len(texts) >= mostItems:
		case steps != nil && w.many:
			texts = append(texts, w.render(steps)...)
		case item.Kind() == embedded.Object:
			texts = append(texts, w.renderObject(item))
		case w.many && len(v.Items()) == 1:
			texts = append(texts, w.split(item)...)
		default:
			texts = append(texts, item.Text())
		}
	}
	if w.is("whole") && !w.many || w.means("image", "url") {
		return texts[:min(len(texts), 1)]
	}
	return texts
}

// split parts a list that is declared as one text.
func (w want) split(v *embedded.Value) (items []string) {
	text := v.Raw()
	if v.HasMarkup() {
		for _, run := range layout.Of(element.Scan([]byte(text))).Runs() {
			if run.NewLine || run.AfterBreak || items == nil {
				items = append(items, run.Text)
			} else {
				items[len(items)-1] += " " + run.Text
			}
		}
		return items
	}
	separator := "\n"
	if !w.is("prose") && !w.is("measured") && !strings.Contains(text, separator) {
		separator = ","
	}
	for item := range strings.SplitSeq(text, separator) {
		items = append(items, element.Canonical(element.Decode(item)))
	}
	return items
}

func (w want) renderObject(item *embedded.Value) string {
	switch {
	case w.means("image", "url", "website"):
		return item.Text("url", "contentUrl", "@id")
	case w.is("prose"):
		return item.Text("text", "description", "name")
	case w.means("location", "address") && cmp.Or(addressOf(item), addressOf(item.Prop("address").First())) != "":
		name := item.Text("name")
		if w.means("address") {
			name = ""
		}
		return join(", ", name, cmp.Or(addressOf(item), addressOf(item.Prop("address").First())))
	}
	return cmp.Or(item.Text("name", "title", "label", "text", "ratingValue"), amountOf(item))
}

func addressOf(v *embedded.Value) string {
	if v.IsScalar() {
		return v.Text()
	}
	var parts []string
	for _, key := range []string{"streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry"} {
		parts = append(parts, v.Prop(key).Text("name"))
	}
	return join(", ", parts...)
}

// amountOf spells a quantity or a sum of money, which may be a range: "50000–60000 EUR per YEAR".
func amountOf(v *embedded.Value) string {
	quantity := v
	if inner := v.Prop("value").First(); inner.Kind() == embedded.Object {
		quantity = inner
	}
	amount := cmp.Or(join("–", quantity.Prop("minValue").Text(), quantity.Prop("maxValue").Text()), quantity.Text("value", "price", "amount"))
	if amount == "" {
		return ""
	}
	currency, unit := v.Text("currency", "priceCurrency"), quantity.Text("unitText")
	if currency != "" && unit != "" {
		unit = "per " + strings.ToLower(unit)
	}
	return join(" ", amount, currency, unit)
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.Compact(textValue(parts...).texts), separator)
}
