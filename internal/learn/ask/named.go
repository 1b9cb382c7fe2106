package ask

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
)

// readNames offers the tags whose class or id is like a wanted name.
func (r *Reading) readNames() {
	type family struct {
		want int
		name string
		kind uint32
	}
	telling := map[string][]string{}
	members, order, likenesses := map[family][]int{}, []family(nil), map[family]float64{}
	for i := range r.Len() {
		if !r.IsTag(i) || r.Chars(i) == 0 || r.Is(i, "html", "body", "form", "label", "button") {
			continue
		}
		for _, name := range r.Names(i) {
			words, known := telling[name]
			if !known {
				if words = layout.TellingWords(name); len(words) == 0 && r.q.asksForText(name) {
					words = []string{name}
				}
				telling[name] = words
			}
			r.eachLikeName(words, func(n int, w want, likeness float64) {
				f := family{n, name, r.Outline(i).Tags}
				if !w.many {
					r.offer(n, named(name, f.kind, r.valueIn(i, w), byClass*likeness*r.purity(i, w)))
				} else if members[f] = append(members[f], i); len(members[f]) == 1 {
					order, likenesses[f] = append(order, f), likeness
				}
			})
		}
	}
	for _, f := range order {
		// A box around the list, or several, or the items themselves.
		var all value
		for _, i := range members[f] {
			all.join(r.itemsIn(i, r.End(i), r.q.wants[f.want]))
		}
		all.dropCopy()
		r.offer(f.want, named(f.name, f.kind, all, (byClass+byHeading)/2*max(likenesses[f], 0.85)))
	}
}

// asksForText reports whether the text is asked for by this very name, as by
// "body", which as a class mostly names a box.
func (q *Question) asksForText(name string) bool {
	return slices.ContainsFunc(q.wants, func(w want) bool { return w.means("text") && strings.EqualFold(w.Name, name) })
}

// purity lowers a tag that holds more than the wanted text: its heading, or what surrounds it.
func (r *Reading) purity(tag int, w want) float64 {
	const withTitle = 0.9
	if !w.means("text") {
		return 1
	}
	factor, kept, all := 1.0, 0, 1
	for _, run := range r.RunsIn(tag) {
		if all += len(run.Text); r.isTitle(run.Text) {
			factor = withTitle
		} else if r.Content(int(run.At)) >= 0.5 {
			kept += len(run.Text)
		}
	}
	return factor * (0.5 + 0.5*min(float64(kept)/float64(all)/0.9, 1))
}

// eachLikeName is eachLike for a class, whose first words mostly name the site or the box.
func (r *Reading) eachLikeName(words []string, visit func(n int, w want, likeness float64)) {
	const eachDropped = 0.93
	if len(words) == 0 {
		return
	}
	for n, w := range r.q.wants {
		best, factor := 0.0, 1.0
		for start := range words {
			if all := r.q.likeness(strings.Join(words[start:], " ")); all != nil {
				best = max(best, factor*all[n])
			}
			factor *= eachDropped
		}
		if best > 0 {
			visit(n, w, best)
		}
	}
}

// readLinks offers the links whose address names a wanted field, as /genre/drama does.
func (r *Reading) readLinks() {
	for link := range r.Tags(layout.Root, "a") {
		address, err := url.Parse(r.Attr(link, "href"))
		if err != nil || r.Chars(link) == 0 || r.Chars(link) > longestLabel || isMoreLink(r.Text(link)) {
			continue
		}
		folders := strings.Split(strings.Trim(address.Path, "/"), "/")
		for _, word := range slices.Concat(folders[:len(folders)-1], slices.Sorted(maps.Keys(address.Query()))) {
			r.eachLike(word, func(n int, w want, likeness float64) {
				if likeness >= 0.9 && !w.is("number") && !w.is("whole") && !w.many && !w.is("subject") && !w.means("url", "image", "id") {
					var v value
					v.add(r.Text(link), learn.Spot{From: link + 1, To: r.End(link)})
					key := fmt.Sprint("link ", word, r.Outline(link).Classes)
					r.offer(n, clue{key: key, where: fmt.Sprintf("in a link to %q", word), value: v, score: byAddress * likeness})
				}
			})
		}
	}
}

func named(name string, kind uint32, v value, score float64) clue {
	return clue{key: fmt.Sprint("name ", strings.TrimRight(name, "0123456789"), kind), where: fmt.Sprintf("in the tag named %q", name), value: v, score: score}
}

// valueIn returns a tag's text, without a label that it starts with.
func (r *Reading) valueIn(tag int, w want) (v value) {
	const mostLines = 3
	runs := r.RunsIn(tag)
	if !w.is("prose") && (r.Lines(tag) > mostLines || r.Chars(tag) > longestFact) {
		return v
	}
	if first := int(runs[0].At); r.endsValue(first) || len(runs) > 1 && layout.NameLikeness(w.Name, runs[0].Text[:min(len(runs[0].Text), longestLabel)]) >= 0.9 {
		return r.valueAfter(first, w)
	}
	if links := r.linksIn(runs); len(links.texts) > 1 && !w.is("whole") {
		return links
	}
	v.add(r.Text(tag), learn.Spot{From: tag + 1, To: r.End(tag)})
	return v
}
