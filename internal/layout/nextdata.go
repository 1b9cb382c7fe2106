package layout

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/page"
)

var (
	cursorKeys     = lexicon.Of("paging.cursor")
	goesOnKeys     = lexicon.Of("paging.goes-on")
	isLastKeys     = lexicon.Of("paging.is-last")
	pageNumberKeys = lexicon.Of("paging.page-number")
	pageCountKeys  = lexicon.Of("paging.page-count")
	offsetKeys     = lexicon.Of("paging.offset")
	totalKeys      = lexicon.Of("paging.total")
)

// An envelope is what a JSON answer says around its list.
type envelope struct {
	address string
	query   url.Values
	entries []envelopeEntry
	// items is the longest array.
	items *embedded.Value
}

type envelopeEntry struct {
	key   string
	words []string
	// underNext says that the key, or one above it, has the word "next".
	underNext bool
	value     *embedded.Value
}

// nextOfData returns the address of a JSON answer's next page, or "".
func nextOfData(address string, answer *embedded.Value) string {
	e := &envelope{address: address}
	if u, err := url.Parse(address); err == nil {
		e.query = u.Query()
	}
	e.read(answer, false, 0)
	goesOn, isLast := e.find(goesOnKeys, embedded.Bool).value.Raw(), e.find(isLastKeys, embedded.Bool).value.Raw()
	if goesOn == "false" || isLast == "true" {
		return ""
	}
	if next, said := e.byAddress(); said {
		return next
	}
	if address == "" || e.items.Len() == 0 {
		return ""
	}
	if next, said := e.byCursor(); said {
		return next
	}
	return e.byCounting(goesOn == "true" || isLast == "false")
}

func (e *envelope) read(v *embedded.Value, underNext bool, depth int) {
	const deepest, mostEntries, mostLinks = 4, 500, 10
	if v.Kind() == embedded.Array {
		for i := range min(v.Len(), mostLinks) {
			if link := v.Index(i); link.Get("rel").Raw() == "next" {
				e.entries = append(e.entries, envelopeEntry{"next", []string{"next"}, true, cmp.Or(link.Get("href"), link.Get("url"))})
			}
		}
		if v.Len() > e.items.Len() && v.Index(0).Get("rel") == nil {
			e.items = v
		}
		return
	}
	for key, value := range v.Members() {
		words := lexicon.NameWords(key)
		isNext := slices.Contains(words, "next")
		if value.Kind() == embedded.Object || value.Kind() == embedded.Array {
			if depth < deepest {
				e.read(value, isNext, depth+1)
			}
		} else if len(e.entries) < mostEntries {
			e.entries = append(e.entries, envelopeEntry{key, words, underNext || isNext, value})
		}
	}
}

func (e *envelope) find(keys lexicon.Set, kinds ...embedded.Kind) envelopeEntry {
	for _, entry := range e.entries {
		if keys.Has(entry.words...) && slices.Contains(kinds, entry.value.Kind()) {
			return entry
		}
	}
	return envelopeEntry{}
}

// byAddress also reports a next address that is null, which ends the list.
func (e *envelope) byAddress() (next string, said bool) {
	for _, entry := range e.entries {
		text := entry.value.Raw()
		if entry.underNext && (page.IsURL(text) || strings.HasPrefix(text, "/") || strings.Contains(text, "?")) {
			next, _ = page.Resolve(e.address, text)
			return next, true
		}
		said = said || entry.underNext && text == ""
	}
	hasOther := slices.ContainsFunc(e.entries, func(entry envelopeEntry) bool { return entry.underNext && entry.value.Raw() != "" })
	return "", said && !hasOther
}

// byCursor takes the token or number that the answer gives for the next request.
func (e *envelope) byCursor() (next string, said bool) {
	i := slices.IndexFunc(e.entries, func(entry envelopeEntry) bool {
		return entry.underNext && entry.value.Kind() != embedded.Bool && entry.value.Raw() != ""
	})
	entry := e.find(cursorKeys, embedded.String, embedded.Number, embedded.Null)
	if i >= 0 {
		entry = e.entries[i]
	}
	if token := entry.value.Raw(); token != "" && token != "0" && token != "-1" {
		name := e.parameterFor(entry)
		if e.query.Get(name) == token {
			return "", entry.underNext // otherwise it only repeats the request
		}
		return e.with(name, token), true
	}
	return "", entry.key != ""
}

// parameterFor guesses the parameter that takes a cursor: the key without "next".
func (e *envelope) parameterFor(entry envelopeEntry) string {
	words := slices.DeleteFunc(slices.Clone(entry.words), func(word string) bool { return word == "next" || word == "str" })
	for name := range e.query {
		if slices.Equal(lexicon.NameWords(name), words) {
			return name
		}
	}
	if entry.value.Kind() == embedded.Number && (len(words) == 0 || pageNumberKeys.Has(words...)) {
		if name := e.parameter(offsetKeys); name != "" && len(words) == 0 {
			return name
		}
		return cmp.Or(e.parameter(pageNumberKeys), "page")
	}
	switch name := e.parameter(cursorKeys); {
	case name != "":
		return name
	case len(words) == 0 || slices.Equal(words, []string{"page", "cursor"}):
		return "cursor"
	case words[0] == "end": // as GraphQL's connections have it
		return "after"
	case strings.Contains(entry.key, "_"):
		return strings.Join(words, "_")
	}
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

// byCounting works the next page out from numbers, if they show that there is one.
func (e *envelope) byCounting(goesOn bool) string {
	number := func(keys lexicon.Set) (name string, n int) {
		entry := e.find(keys, embedded.Number, embedded.String)
		n, err := strconv.Atoi(cmp.Or(entry.value.Raw(), e.query.Get(e.parameter(keys))))
		if err != nil {
			return "", 0
		}
		return cmp.Or(e.parameter(keys), entry.key), n
	}
	_, total := number(totalKeys)
	if name, offset := number(offsetKeys); name != "" {
		if offset += e.items.Len(); goesOn || offset < total {
			return e.with(name, strconv.Itoa(offset))
		}
		return ""
	}
	name, current := number(pageNumberKeys)
	_, pages := number(pageCountKeys)
	if last := e.items.Index(e.items.Len() - 1).Get("id").Raw(); name == "" && pages == 0 && goesOn && last != "" {
		return e.with(cmp.Or(e.parameter(cursorKeys), "starting_after"), last)
	}
	if name == "" {
		current = 1
	}
	if goesOn || current < pages || current == 0 && pages > 1 || pages == 0 && current*e.items.Len() < total {
		return e.with(cmp.Or(e.parameter(pageNumberKeys), "page"), strconv.Itoa(current+1))
	}
	return ""
}

// parameter returns the request's parameter of some meaning, or "".
func (e *envelope) parameter(keys lexicon.Set) (found string) {
	for name := range e.query {
		if keys.Has(lexicon.NameWords(name)...) && (found == "" || name < found) {
			found = name
		}
	}
	return found
}

// with returns the address with one parameter set, and the others as they were written.
func (e *envelope) with(name, value string) string {
	base, query, _ := strings.Cut(e.address, "?")
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		written, _, _ := strings.Cut(pair, "=")
		unescaped, _ := url.QueryUnescape(written)
		return pair == "" || unescaped == name
	})
	return base + "?" + strings.Join(append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(value)), "&")
}
