package learn

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// Typed values cannot be searched for as text: 1299 may stand as "1.299,00".
// So all short texts of a page are converted once, and indexed by the result.

// searchConverted finds a number, price or date. Where the page's language
// does not settle how to read it, the example does.
func searchConverted(p *Page, w *want, value any, read syntax.Binding) []spot {
	if text, ok := value.(string); ok {
		if converted := p.convert(read, text, ""); converted != nil {
			w.key = keyOf(converted)
		}
	}
	formats := []string{read.Format}
	if read.Format == "" && read.RecordType() == record.Date {
		formats = append(formats, "dmy", "mdy")
	} else if read.Format == "" {
		formats = append(formats, "en", "de")
	}
	for _, read.Format = range formats {
		if spots := p.convertedSpots(read)[w.key]; spots != nil {
			return slices.Clone(spots)
		}
	}
	return nil
}

// convertedSpots returns the page's places by the key of what a binding makes of them.
func (p *Page) convertedSpots(read syntax.Binding) map[string][]spot {
	index, _ := p.converted.LoadOrStore(read, sync.OnceValue(func() map[string][]spot { return p.convertAll(read) }))
	return index.(func() map[string][]spot)()
}

var numeral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d(?:[\d.,]*\d)?`) })

func (p *Page) convertAll(read syntax.Binding) map[string][]spot {
	index := map[string][]spot{}
	convert := p.converter(read)
	of := read.RecordType()
	numeric := of == record.Int || of == record.Number || of == record.Price
	add := func(s spot) (key string) {
		if value := convert(s.text, s.attr); value != nil {
			key, s.read, s.cost = keyOf(value), read, p.placeCost(s)
			if _, bare := value.(json.Number); bare || of == record.Price {
				s.cost += costPartPerByte * float64(min(len(s.text), longestAffix))
			}
			// A tag of many texts gives the value of whichever comes first on a page.
			// One that adds only a struck price to it also serves pages that have none.
			if s.to == s.from+1 || !slices.ContainsFunc(index[key], func(o spot) bool { return o.from >= s.from && o.to <= s.to && (o.text != s.text || of != record.Price) }) {
				index[key] = append(index[key], s)
			}
		}
		return key
	}
	visit := func(s spot) {
		if (numeric || of == record.Date) && (len(s.text) > longestAffix && read.Regex == "" || !lexicon.HasDigit(s.text)) {
			return
		}
		whole := add(s)
		if !numeric || read.Regex+read.Sub != "" || s.attr != "" {
			return
		}
		parts := numeral().FindAllStringIndex(s.text, -1)
		if of == record.Price && len(parts) > 1 { // each with its currency
			parts = nil
			for _, found := range money.Find(s.text, money.Hints{Language: p.Language()}) {
				parts = append(parts, []int{found.Start, found.End})
			}
		}
		for _, at := range parts {
			part := spot{from: s.from, to: s.to, before: s.text[:at[0]], text: s.text[at[0]:at[1]], after: s.text[at[1]:]}
			if !part.isWhole() && keyOf(convert(part.text, "")) != whole {
				add(part)
			}
		}
	}
	p.eachPlace(read, visit)
	return index
}

// eachPlace visits the places that a binding could read.
func (p *Page) eachPlace(read syntax.Binding, visit func(spot)) {
	addresses := read.RecordType() == record.URL
	for _, at := range p.attributes().pieces {
		link := isAddress(at.attr) || addresses && (strings.Contains(at.attr, "src") || strings.Contains(at.attr, "url"))
		value := slices.Contains([]string{"content", "datetime", "value", "title", "alt"}, at.attr) || strings.HasPrefix(at.attr, "data-")
		if link && (addresses || read.Regex+read.Sub != "") || value && !addresses {
			visit(spot{from: at.element, to: at.element + 1, attr: at.attr, text: p.pieceText(at)})
		}
	}
	if addresses {
		return
	}
	pieces := p.visible().pieces
	if read.Regex != "" {
		pieces = slices.Concat(pieces, p.hidden().pieces)
	}
	for _, at := range pieces {
		visit(spot{from: at.element, to: at.element + 1, text: p.pieceText(at)})
	}
	var last spot
	for i := range p.Len() {
		if size := p.textSize(i, p.End(i)); !p.IsTag(i) || size == 0 || size > longestAffix || p.End(i)-i > longestAffix {
			continue
		}
		if from, to := p.trim(i, p.End(i)); to > from+1 && (from != last.from || to != last.to) {
			last = spot{from: from, to: to, text: p.textFor(read, i+1, p.End(i))}
			visit(last)
		}
	}
}

func (p *Page) textFor(read syntax.Binding, from, to int) string {
	if read.RecordType() == record.Markdown || read.Omit != "" {
		return match.Passage(p.Doc, from, to, read, p.base())
	}
	if read.Regex+read.Sub != "" {
		return p.Doc.Visible(from, to)
	}
	return match.TextFor(p.Doc, from, to, read.RecordType(), p.context(read))
}

func (p *Page) context(read syntax.Binding) record.Context {
	return record.Context{Format: read.Format, Language: p.Language(), URL: p.base(), Encoding: p.Doc.Whole().Encoding}
}

// showsAsPrice returns the text that gives a value if it is read as a price,
// as "$1999" with raised cents gives "$19.99", or "".
func (p *Page) showsAsPrice(value string) string {
	read := syntax.Binding{Type: record.Price.String()}
	if guess := record.GuessType([]string{value}); guess != record.Price && guess != record.Number {
		return ""
	}
	shortest := ""
	for _, s := range p.convertedSpots(read)[keyOf(p.convert(read, value, ""))] {
		if text := p.Doc.Visible(s.from, s.to); s.attr == "" && s.isWhole() && (shortest == "" || len(text) < len(shortest)) {
			shortest = text
		}
	}
	return shortest
}

func (p *Page) convert(read syntax.Binding, text, attr string) any {
	return p.converter(read)(text, attr)
}

// converter foresees what a binding makes of a text, or nil. It only finds
// places worth trying; the matcher has the last word.
func (p *Page) converter(read syntax.Binding) func(text, attr string) any {
	regex, err := regexp.Compile(read.Regex)
	sub, _ := syntax.ParseSub(read.Sub)
	context := p.context(read)
	return func(text, attr string) any {
		if isAddress(attr) && read.Type == "" {
			text, _ = page.ResolveIn(context.Encoding, context.URL, text)
		}
		if read.Regex != "" && err == nil {
			groups := regex.FindStringSubmatch(text)
			if groups == nil {
				return nil
			}
			text = groups[min(len(groups)-1, 1)]
		}
		if read.Sub != "" && sub != nil {
			text = sub.Apply(text)
		}
		value, _ := record.Convert(strings.TrimSpace(text), read.RecordType(), context)
		return value
	}
}
