package induce

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// traits are what tells the role of a record's field: each is the share of its values that have it.
type traits struct {
	heading, bold, link, moment, clockOnly, number, price, long, short, sentence, writing float64
	// profile is for links to a member's page, and place for values that read like one.
	profile, place, hidden, distinct, coverage float64
	// counting is 1 for numbers that go up by one, and inPost for a field beside the text of a post.
	counting, inPost float64
	// firm is for names with a legal form, and decimal for numbers such as 4.5.
	firm, decimal float64
	// person is for two or three capitalised words, beside a date; inJob for the fields of a vacancy.
	person, inJob float64
	// otherPrice is for an amount that the markup calls a former price, a saving or a rate.
	otherPrice float64
	// offered is 1 for the price that the product finder chose, and wareName is for its names.
	offered, wareName float64
	// initial is for the capital that stands in for a member's picture.
	initial float64
	// words is how many the median value has, and early falls from 1 along the record.
	words, early float64
	// says holds the meanings of its classes, the nearer the stronger.
	says map[string]float64
}

var (
	profileWords = lexicon.Of("markup.profile")
	firmWords    = lexicon.Of("markup.firm")
	jobWords     = lexicon.Of("markup.job")
	placeWords   = lexicon.Of("markup.place")
	// A postcode and a town, or a town and the code of its state.
	placePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|, ?)\d{4,5} \p{Lu}\pL+|\pL, [A-Z]{2,3}\b`)
	})
)

func (f *field) measure() {
	values := f.values()
	values = values[:min(len(values), 2*maxVoters)]
	valuesThat := func(test func(string) bool) float64 { return ratio(countIf(values, test), len(values)) }
	within := func(hint layout.Hint) float64 {
		return f.shareOf(func(p *spot) bool { return p.unit.Within(p.at)&hint != 0 && p.unit.Source(p.at, hint) >= p.unit.root })
	}
	f.traits = traits{
		heading: within(layout.IsHeading), link: f.shareOf(func(p *spot) bool { return p.link() >= 0 }), hidden: within(layout.Unseen),
		moment:    valuesThat(func(v string) bool { return isMoment(v) || isISODate(v) }),
		clockOnly: valuesThat(func(v string) bool { return layout.MomentOf(v) == layout.IsClock }),
		number:    valuesThat(func(v string) bool { return !lexicon.HasLetter(v) || unitOf(v) != "" }),
		price: valuesThat(func(v string) bool {
			return len(v) < 40 && strings.ContainsFunc(v, isCurrencySign) || layout.IsPrice(v)
		}),
		long:       valuesThat(func(v string) bool { return lexicon.CountWords(v) > 18 }),
		short:      valuesThat(func(v string) bool { return lexicon.CountWords(v) <= 3 }),
		sentence:   valuesThat(func(v string) bool { return lexicon.CountWords(v) > 5 && (strings.HasSuffix(v, ".") || isCutShort(v)) }),
		place:      valuesThat(func(v string) bool { return len(v) < 100 && (placeWords.In(v) || placePattern().MatchString(v)) }),
		firm:       valuesThat(func(v string) bool { return len(v) < 80 && firmWords.Ends(v) }),
		decimal:    valuesThat(func(v string) bool { return len(v) == 3 && v[1] == '.' && isNumber(v) }),
		initial:    valuesThat(func(v string) bool { return utf8.RuneCountInString(v) == 1 && unicode.IsUpper(firstRune(v)) }),
		bold:       f.shareOf(func(p *spot) bool { return p.unit.closest(p.at, "b", "strong", "dt") >= max(p.unit.root, 0) }),
		person:     valuesThat(readsAsName),
		otherPrice: f.shareOf((*spot).isOtherPrice),
		writing:    f.shareOf(func(p *spot) bool { return p.free }),
		profile:    f.shareOf(func(p *spot) bool { return p.unit.leadsToProfile(p.link()) }),
		distinct:   ratio(len(slices.Compact(slices.Sorted(slices.Values(values)))), len(values)),
		counting:   share(countsUp(values)),
		coverage:   ratio(f.filled(), len(f.cells)), says: map[string]float64{},
	}
	if f.attr() == "content" {
		f.hidden = 1
	}
	if len(values) > 0 {
		slices.SortFunc(values, func(a, b string) int { return len(a) - len(b) })
		f.words = float64(lexicon.CountWords(values[len(values)/2]))
	}
	sample := f.spots[:min(len(f.spots), 5)]
	for _, p := range sample {
		for meaning, strength := range p.classMeanings() {
			f.says[meaning] += strength / float64(len(sample))
		}
	}
	if meaning, _ := layout.Meaning(f.name); f.list != nil {
		f.says[meaning] = 1
	}
	for _, label := range []string{f.label, f.prefix} {
		if meaning, _ := layout.Meaning(label); meaning != "" && lexicon.CountWords(label) <= 3 {
			f.says[meaning] = max(f.says[meaning], 1)
		}
	}
}

func readsAsName(text string) bool {
	words := strings.Fields(text)
	return len(words) >= 2 && len(words) <= 3 && !lexicon.HasDigit(text) && !strings.ContainsAny(text, ",&:") &&
		!slices.ContainsFunc(words, func(word string) bool { return !unicode.IsUpper(firstRune(word)) })
}

// link returns the link that a spot lies in, if that is in its unit or the unit itself, or -1.
func (p *spot) link() int {
	if link := p.unit.Source(p.at, layout.IsLink); link >= p.unit.root {
		return link
	}
	return -1
}

func (s *sheet) leadsToProfile(link int) bool {
	return profileWords.Among(lexicon.NameWords(s.Attr(link, "href"))) || s.Attr(link, "rel") == "author"
}

// classMeanings returns what the tags around a spot, and an icon before it, are
// named after. A tag that holds more than the spot says less of it.
func (p *spot) classMeanings() map[string]float64 {
	u, meanings := p.unit, map[string]float64{}
	note := func(tag int, strength float64) {
		for _, sel := range u.nodes[tag].selectors {
			if sel.meaning != "" {
				meanings[sel.meaning] = max(meanings[sel.meaning], strength)
			}
		}
	}
	tag, strength := u.Parent(p.from), 1.0
	if p.attr != "" {
		tag = p.at
	}
	for ; tag >= u.lo && strength > 0.2; tag = u.Parent(tag) {
		if u.Chars(tag) > len(p.text)+20 || u.spotsIn(tag, min(u.End(tag), tag+maxGap)) > 1 {
			strength *= 0.45
		}
		note(tag, strength)
		strength *= 0.95
	}
	for _, icon := range u.iconsBefore(p.from - 1) {
		note(icon, 0.7)
	}
	return meanings
}

// A commonRole is a field that records of many kinds have. fit says how well a
// field suits it; from 1 on it does.
type commonRole struct {
	name string
	fit  func(t *traits) float64
}

func priceFit(t *traits) float64 {
	return 4*t.offered + 1.2*t.price + 0.3*t.short + 0.3*t.says["price"] + 0.2*t.coverage + 0.1*t.early - t.says["salary"] - t.says["old_price"] - 0.4*t.otherPrice - t.hidden/2
}

// commonRoles are given out in this order, each to one field.
var commonRoles = []commonRole{
	{"price", priceFit},
	{"time", func(t *traits) float64 {
		return 1.2*t.clockOnly + 0.3*t.coverage + 0.2*t.early - t.says["end"] - t.says["duration"]
	}},
	{"date", func(t *traits) float64 {
		return 1.2*(t.moment-t.clockOnly) + 0.4*t.says["date"] + 0.5*t.coverage + 0.3*t.distinct + 0.1*t.early - 0.3 -
			0.6*t.says["joined"] - 0.3*t.says["updated"] - 0.3*t.hidden
	}},
	{"text", func(t *traits) float64 {
		return (0.6*t.writing + 0.5*t.says["text"] + 0.35*math.Log1p(min(t.words, 60)) - t.heading - t.link - t.hidden) * t.coverage * t.distinct
	}},
	{"author", func(t *traits) float64 {
		return 1.2*t.says["author"] + 0.9*t.profile + 0.2*t.link + (0.6+t.inPost)*(t.coverage-1) + 0.3*t.distinct + 0.1*t.early + 0.4*t.person*(1-t.inJob) +
			t.inPost*t.short*(0.3+0.4*t.early+0.5*t.says["title"]) - 2*t.moment - 2*t.initial - t.number - t.long - 0.5*t.hidden - max(t.says["rank"], t.says["role"], t.says["status"])
	}},
	{"title", func(t *traits) float64 {
		return 2*t.wareName + 1.1*t.heading + 0.4*t.bold*(1-t.heading) + 0.6*t.link + 0.9*t.says["title"] + 0.9*t.distinct + 1.2*t.coverage + 0.4*t.early + 0.3*math.Log(max(min(t.words, 8), 1)) - 1.1 -
			2*t.moment - 2*t.number - t.price - 0.8*t.long - 0.6*t.sentence - 0.9*t.hidden - 0.7*t.place*(1-t.heading) - t.inPost*(1.5+2*t.short) -
			0.8*max(t.says["summary"], t.says["category"], t.says["company"], t.says["seller"], t.says["location"], t.says["address"], t.says["subtitle"])
	}},
	{"summary", func(t *traits) float64 {
		return 0.8*t.says["summary"] + 0.33*math.Log1p(min(t.words, 30)) + 0.4*t.sentence + 0.3*t.distinct + 0.2*t.coverage - 0.25 -
			t.number - t.moment - t.place*(1-t.sentence)/2 - 2*t.inPost - t.hidden/2
	}},
	{"company", func(t *traits) float64 {
		return 1.3*t.says["company"] + min(3*t.firm, 0.9) + 0.3*t.coverage + t.inJob*(0.5*t.distinct+0.4*t.early) - t.long - t.number - t.moment - t.place
	}},
	{"location", func(t *traits) float64 {
		return 1.3*max(t.says["location"], t.says["address"], t.says["city"]) + min(2.5*t.place, 1.3) + 0.3*t.coverage + 0.2*t.distinct - 0.2 - t.long - t.moment - t.sentence
	}},
	{"category", func(t *traits) float64 { return 1.2*t.says["category"] + 0.2*t.coverage - t.long - t.number - t.moment }},
	{"rank", func(t *traits) float64 { return 1.1*t.counting + 0.2*t.early - t.inPost - t.hidden }},
	{"number", func(t *traits) float64 { return 1.2 * t.counting * t.inPost }},
	{"rating", func(t *traits) float64 { return t.says["rating"] + t.decimal + 0.5*t.number - 0.3 - t.long - t.price }},
}

// castRoles names the fields of a record by their roles. A field that the page
// plainly labels keeps that name, and has the role beside it.
func castRoles(fields []*field, inTable bool) {
	for n, f := range slices.DeleteFunc(slices.Clone(fields), (*field).isAddress) {
		f.early = 1 / (1 + float64(n)/2)
	}
	isDated := slices.ContainsFunc(fields, func(f *field) bool { return f.moment-f.clockOnly > 0.5 })
	isJob := slices.ContainsFunc(fields, func(f *field) bool {
		return f.attr() == "href" && 2*countIf(f.values(), func(v string) bool { return jobWords.Among(lexicon.NameWords(v)) }) > len(f.cells)
	})
	for _, f := range fields {
		f.person, f.inJob = f.person*share(isDated)*(1-f.heading)*(1-f.says["title"]), share(isJob)
	}
	// Writing under a title that leads elsewhere is its summary.
	mayBePost := !slices.ContainsFunc(fields, (*field).isTeaserTitle) && slices.ContainsFunc(fields, func(f *field) bool {
		return max(f.moment, f.profile, f.says["author"], f.says["date"]) > 0.4
	})
	for _, role := range commonRoles {
		var best *field
		most := 1.0
		for _, f := range fields {
			// A field with no better name loses nothing by a guess.
			if fit := role.fit(&f.traits) + 0.15*share(f.named <= fromOddMarkup); fit > most && f.mayPlay(role.name, inTable) {
				best, most = f, fit
			}
		}
		if best == nil || role.name == "text" && !mayBePost {
			continue
		}
		best.plays, best.score = role.name, best.score+weights.role
		if best.named < fromLabel || !inTable && (best.offered > 0 || !best.hasPlainLabel()) || isLeadIn(best.label) || layout.NameLikeness(role.name, best.name) == 1 {
			best.otherNames, best.name, best.named = append(best.otherNames, best.name), role.name, fromRole
		}
		for _, f := range fields {
			f.inPost = max(f.inPost, share(role.name == "text"))
		}
	}
}

func (f *field) mayPlay(role string, inTable bool) bool {
	if f.plays != "" || f.isAddress() || f.list != nil && f.columns() > 1 || f.isList() && (role == "title" || role == "rank") {
		return false
	}
	if role == "price" && f.offered > 0 {
		return true
	}
	if f.named == fromLabel && !inTable && f.hasPlainLabel() {
		meaning, _ := layout.Meaning(f.name)
		return meaning == role || layout.NameLikeness(role, f.name) >= 0.75
	}
	return f.name != "old_price"
}

// hasPlainLabel tells a label from fixed words that happen to stand before a value, such as "Read more".
func (f *field) hasPlainLabel() bool {
	meaning, _ := layout.Meaning(f.name)
	return meaning != "" && strings.Count(f.name, "_") < 2 || layout.EndsWithColon(cmp.Or(f.label, f.prefix)) && f.heading == 0
}

// isClutter knows what items show besides their data: the words of buttons, an
// initial in place of a picture, markup for search engines.
func (f *field) isClutter() bool {
	if f.plays != "" || f.isAddress() || f.named == fromLabel {
		return false
	}
	return f.link > 0.5 && f.filled() > 4 && f.sameness() > 0.6 || f.attr() == "content" && f.says["price"]+f.says["rating"]+f.says["sku"] == 0 ||
		f.initial == 1 && (f.inPost > 0 || f.says["image"] > 0)
}

// isTeaserTitle knows the field that says what a record is and leads to it, as a post has none.
func (f *field) isTeaserTitle() bool {
	return f.attr() == "" && f.early > 0.3 && f.profile+f.says["author"] < 0.4 && f.distinct > 0.6 && f.coverage > 0.6 && f.moment+f.number < 0.3 && f.long < 0.5 &&
		(f.heading+f.says["title"] > 0.7 || f.link > 0.7 && f.words >= 3)
}

// cast gives a list's fields their roles, and keeps one link: the one that an item leads to.
func (l *list) cast() {
	for i := range l.size {
		slices.SortStableFunc(l.fields[i], func(a, b *field) int { return a.position - b.position })
	}
	fields := l.allFields()
	for _, f := range fields {
		// Linked names, such as an item's authors, make a plain list.
		if f.list != nil && f.list.size == 1 && countIf(f.list.fields[0], (*field).isAddress)+1 == len(f.list.fields[0]) {
			f.list.fields[0] = slices.DeleteFunc(f.list.fields[0], (*field).isAddress)
		}
	}
	castRoles(fields, l.table != nil)
	var title *field
	for _, f := range fields {
		if f.plays != "" && f.scope != nil && !f.isList() && f.named < fromLabel {
			f.scope.fillGaps(f, f.scope.likeliestFor(f))
		}
		if f.plays == "title" {
			title = f
		}
	}
	dropSharedWords(fields)
	link := linkOf(fields, title)
	for i := range l.size {
		l.fields[i] = slices.DeleteFunc(l.fields[i], func(f *field) bool { return f.attr() == "href" && f != link || l.table == nil && f.isClutter() })
	}
	if link != nil {
		link.name, link.named, link.plays, link.score = "url", fromRole, "url", link.score+weights.role
	}
}
