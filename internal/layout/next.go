package layout

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/page"
)

// A sign is one reason for or against a link's leading to the next page.
type sign uint

const (
	relNext       sign = iota
	saysNext           // in its text, or for screen readers
	saysMore           // "load more"
	isArrow            // "›", or an icon
	classNext          // on the link, just around it or in it
	followsNumber      // the number after the current page's
	inPager
	countsOn    // its address is this one with a higher number
	hasPageWord // its address names a page or an offset

	saysElsewhere // back, first, last, or the number of another page
	saysOtherItem // "next post", or that post's title
	isOtherPlace  // its address has other words, not another number
	countsBack
	inCarousel
	signs
)

// The weights are set by hand, so that a saved template walks the same pages after a refit.
var signWeights = [signs]int{
	relNext: 4, saysNext: 4, saysMore: 1, isArrow: 1, classNext: 2, followsNumber: 4, inPager: 1, countsOn: 1, hasPageWord: 2,
	saysElsewhere: -4, saysOtherItem: -7, isOtherPlace: -8, countsBack: -3, inCarousel: -3,
}

const enoughSigns = 4

type signSet uint32

func (s *signSet) add(one sign, holds bool) {
	if holds {
		*s |= 1 << one
	}
}

func (s signSet) has(one sign) bool { return s&(1<<one) != 0 }

func (s signSet) weight() (sum int) {
	for one := range signs {
		if s.has(one) {
			sum += signWeights[one]
		}
	}
	return sum
}

var (
	nextWords      = lexicon.Of("paging.next")
	moreWords      = lexicon.Of("paging.more")
	elsewhereWords = lexicon.Of("paging.elsewhere")
	otherItemWords = lexicon.Of("paging.other-item")
	pageParameters = lexicon.Of("paging.parameter")
	nextClasses    = lexicon.Of("paging.class-next")
	endClasses     = lexicon.Of("paging.class-elsewhere")
	currentClasses = lexicon.Of("paging.class-current")
	pagerClasses   = lexicon.Of("paging.class-pager")
	noPageClasses  = lexicon.Of("paging.class-no-page")
)

// NextPage returns the link to the next page of the same list, thread or article,
// and its address, which stays relative where the page's own is unknown. The
// address is "" if there is no such page.
func (p *Page) NextPage() (link int, address string) {
	if answer := p.Data().Self(); answer != nil {
		return Root, nextOfData(p.URL(), answer)
	}
	type target struct {
		link    int
		address string
		signs   signSet
	}
	var targets []target
	places := map[string]int{}
	for i := range p.Tags(Root, "a", "link") {
		found := p.linkSigns(i)
		if found == 0 {
			continue
		}
		address, ok := p.pageLinkedBy(i)
		if !ok {
			continue
		}
		// Links to one address, such as "2" and "›", bear each other out.
		if _, known := places[address]; !known {
			places[address] = len(targets)
			targets = append(targets, target{i, address, 0})
		}
		t := &targets[places[address]]
		if t.signs |= found; p.Is(i, "a") && (p.Is(t.link, "link") || found.has(saysNext)) {
			t.link = i
		}
	}
	link, best := Root, enoughSigns-1
	for _, t := range targets {
		found, ok := t.signs.withAddress(cmp.Or(p.URL(), p.Base()), t.address)
		if found.has(followsNumber) {
			found &^= 1<<saysElsewhere | 1<<saysOtherItem // it may be the last page too
		}
		if ok && found.weight() > best {
			link, address, best = t.link, t.address, found.weight()
		}
	}
	return link, address
}

func (p *Page) pageLinkedBy(link int) (address string, ok bool) {
	href := p.Attr(link, "href")
	if href == "" || href[0] == '#' && !strings.HasPrefix(href, "#/") && !strings.HasPrefix(href, "#!/") {
		return "", false
	}
	address, absolute := page.ResolveIn(p.Doc.Whole().Encoding, p.Base(), href)
	if before, fragment, _ := strings.Cut(address, "#"); !strings.HasPrefix(fragment, "/") && !strings.HasPrefix(fragment, "!") {
		address = before
	}
	return address, !absolute || page.IsURL(address)
}

// linkSigns returns what a link says and looks like, or 0 if nothing speaks for it.
func (p *Page) linkSigns(link int) (found signSet) {
	const longestLabel = 60 // bytes
	if rel, ok := p.Doc.RawAttr(link, "rel"); ok {
		relations := strings.Fields(strings.ToLower(string(rel)))
		if found.add(relNext, slices.Contains(relations, "next")); slices.Contains(relations, "prev") {
			return 0
		}
	}
	if found == 0 && (p.Is(link, "link") || p.Chars(link) > longestLabel) {
		return 0
	}
	text := p.Text(link)
	words := lexicon.Words(text)
	number, isNumber := pageNumber(words)
	found.add(followsNumber, isNumber && p.isAfterCurrent(link, number))
	found.add(isArrow, strings.ContainsAny(text, ">›»→▶►▸❯⟩〉⇒➔➜＞≫") && len(words) == 0)
	if !isNumber {
		found |= labelSigns(words)
	}
	if len(words) > 0 && found&^(1<<saysElsewhere|1<<saysOtherItem) == 0 {
		return 0
	}
	for _, label := range p.labelsOf(link) {
		words := lexicon.Words(label)
		found |= labelSigns(words)
		found.add(saysOtherItem, len(words) > 2 && !lexicon.HasDigit(label) && !nextWords.Among(words) && !pageParameters.Among(words))
	}
	found.add(saysOtherItem, len(words) > 5)
	found |= p.classSigns(link)
	if found&(1<<inPager-1) == 0 || p.Within(link)&IsDisabled != 0 || p.hasClassWord(link, noPageClasses) {
		return 0
	}
	found.add(inCarousel, (p.Hints(link)|p.Hints(p.Parent(link)))&SaysCarousel != 0)
	found.add(inPager, p.isInPager(link))
	return found
}

func labelSigns(words []string) (found signSet) {
	if len(words) == 0 {
		return 0
	}
	_, next := nextWords.At(words)
	_, nextAtEnd := nextWords.AtEnd(words)
	_, more := moreWords.At(words)
	// "Next 20 results" and "Go to next page" lead on; "Next day delivery" does not.
	counted := next > 0 && next < len(words) && len(words) <= next+3 && isDigit(words[next][0])
	found.add(saysNext, next == len(words) || next > 1 || nextAtEnd > 1 || counted)
	found.add(saysOtherItem, next+nextAtEnd > 0 && otherItemWords.Among(words) && !counted)
	found.add(saysMore, more+next > 0 && len(words) <= more+next+2 || nextAtEnd > 0)
	found.add(saysElsewhere, next+nextAtEnd == 0 && len(words) <= 4 && elsewhereWords.Among(words))
	return found
}

// labelsOf returns what a link says to screen readers and under the pointer.
func (p *Page) labelsOf(link int) []string {
	labels := []string{p.Attr(link, "aria-label"), p.Attr(link, "title")}
	for img := range p.Tags(link, "img") {
		return append(labels, p.Attr(img, "alt"))
	}
	return labels
}

// classSigns reads the names of a link, of the tag that wraps it alone, and of its icon.
func (p *Page) classSigns(link int) (found signSet) {
	nodes := []int{link}
	if parent := p.Parent(link); parent != Root && p.End(parent) <= p.End(link)+3 && parent >= link-2 {
		nodes = append(nodes, parent)
	}
	if p.End(link) > link+1 && p.IsTag(link+1) {
		nodes = append(nodes, link+1)
	}
	for _, i := range nodes {
		words := p.nameWords(i)
		isIcon := p.Chars(link) == 0 && i >= link
		if isIcon && p.Is(i, "img") {
			source := p.Attr(i, "src")
			words = append(words, lexicon.NameWords(source[strings.LastIndexByte(source, '/')+1:])...)
		}
		found.add(classNext, nextClasses.Among(words))
		found.add(isArrow, isIcon && slices.Contains(words, "right") && !slices.Contains(words, "double"))
		// A wrapper is "last" for being the last child.
		found.add(saysElsewhere, i == link && endClasses.Among(words) && !nextClasses.Among(words))
	}
	return found
}

func (p *Page) nameWords(i int) []string {
	return lexicon.NameWords(p.Attr(i, "class") + " " + p.Attr(i, "id"))
}

// hasClassWord looks at a tag and at the one around it.
func (p *Page) hasClassWord(i int, words lexicon.Set) bool {
	for _, at := range [...]int{i, p.Parent(i)} {
		for name := range strings.FieldsSeq(p.Attr(at, "class")) {
			if !strings.ContainsAny(name, ":[") && words.Among(lexicon.NameWords(name)) && (at == i || p.Chars(at) == p.Chars(i)) {
				return true
			}
		}
	}
	return false
}

func (p *Page) isInPager(i int) bool {
	for range 4 {
		if pagerClasses.Among(p.nameWords(i)) || pagerClasses.In(p.Attr(i, "aria-label")) {
			return true
		}
		i = p.Parent(i)
	}
	return false
}

// pageNumber reads "7" and "Page 7".
func pageNumber(words []string) (number int, ok bool) {
	if len(words) == 2 && pageParameters.Has(words[0]) {
		words = words[1:]
	}
	if len(words) != 1 || words[0][0] > '9' {
		return 0, false
	}
	number, err := strconv.Atoi(words[0])
	return number, err == nil
}

// isAfterCurrent reports whether the number before a link's is one less, and is
// marked as the page that is open.
func (p *Page) isAfterCurrent(link, number int) bool {
	runs, at := p.Runs(), p.RunsBefore(link)
	for r := at - 1; r >= max(at-3, 0) && len(runs[r].Text) < 40; r-- {
		words := lexicon.Words(runs[r].Text)
		if len(words) == 0 || p.Within(int(runs[r].At))&Unseen != 0 && !lexicon.HasDigit(runs[r].Text) {
			continue // a separator, or "Page" for screen readers
		}
		if before, ok := pageNumber(words[len(words)-1:]); !ok || before != number-1 || p.Distance(link, int(runs[r].At)) > 7 {
			return false
		}
		holder, other := int(runs[r].Holder), p.Source(int(runs[r].At), IsLink)
		if other == Root {
			// Counts in a table, and the days of a calendar, follow each other too.
			return p.Closest(link, "td") == p.Closest(holder, "td") || p.isInPager(link)
		}
		address, leads := p.pageLinkedBy(other)
		return !leads || address == p.URL() || p.Attr(other, "aria-current") == "page" ||
			p.hasClassWord(other, currentClasses) && !p.hasClassWord(link, currentClasses)
	}
	return false
}

// withAddress adds how a link's address differs from the page's. It is not ok
// for the page itself, or for another site.
func (s signSet) withAddress(own, address string) (found signSet, ok bool) {
	found = s
	from, errFrom := url.Parse(own)
	to, errTo := url.Parse(address)
	if errFrom != nil || errTo != nil {
		return found, own != address
	}
	host := func(u *url.URL) string { return strings.TrimPrefix(u.Hostname(), "www.") }
	before, after := addressParts(from), addressParts(to)
	if own != "" && (host(from) != host(to) || to.RawQuery == from.RawQuery && slices.Equal(before, after)) {
		return 0, false
	}
	newWords := 0
	for i, part := range after {
		number, err := strconv.Atoi(part)
		named := i > 0 && pageParameters.Has(after[i-1])
		if err != nil {
			isCursor := named && to.Query().Has(after[i-1]) && !slices.Contains(before, part)
			found.add(hasPageWord, isCursor)
			if !slices.Contains(before, part) && !pageParameters.Has(part) && strings.Contains(strings.ToLower(to.Path), part) {
				newWords++
			}
			continue
		}
		was, had := numberAfter(before, after[:i])
		found.add(hasPageWord, named && (!had || was != number))
		found.add(countsOn, had && number == was+1 || named && (had && number > was || !had && number == 2))
		found.add(countsBack, named && had && number < was)
	}
	isSlug := newWords >= 3 && (own != "" || strings.Count(to.Path, "-") >= 2)
	isUnexplained := newWords > 0 && own != "" && found&(1<<saysNext|1<<followsNumber|1<<countsOn) == 0
	found.add(isOtherPlace, (isSlug || isUnexplained) && !found.has(hasPageWord))
	return found, true
}

// numberAfter returns the number in an address that stands where one would after a prefix.
func numberAfter(parts, prefix []string) (number int, ok bool) {
	at := len(prefix)
	if at > 0 && (at >= len(parts) || parts[at-1] != prefix[at-1]) {
		if at = slices.Index(parts, prefix[at-1]) + 1; at == 0 {
			return 0, false
		}
	}
	if at >= len(parts) {
		return 0, false
	}
	number, err := strconv.Atoi(parts[at])
	return number, err == nil
}

// addressParts splits what follows the host into words and numbers.
func addressParts(u *url.URL) (parts []string) {
	const most = 100
	for word := range lexicon.EachWord(u.Path + " " + u.RawQuery + " " + u.Fragment) {
		if letters := strings.TrimRight(word, "0123456789"); letters != "" && letters != word {
			parts, word = append(parts, letters), word[len(letters):]
		}
		if parts = append(parts, word); len(parts) >= most {
			break
		}
	}
	return parts
}
