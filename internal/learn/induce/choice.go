package induce

import (
	"math"
	"slices"
	"strings"

	"github.com/websift/websift/internal/fitted"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// rankLists returns a page's candidates, the one that a person came for first.
// A score is the log-odds against the page having no such list.
func (s *sheet) rankLists(work *budget) []*candidate {
	all := s.candidates(work)
	page := s.survey()
	for _, c := range all {
		c.measure(page)
	}
	for _, c := range all {
		c.compare(all)
		c.score = float64(ListModel.Rate(c))
	}
	all = slices.DeleteFunc(all, func(c *candidate) bool { return c.superseded })
	// References are about a table, however much longer they are.
	byScore := func(a, b *candidate) int { return compareDesc(a.score, b.score) }
	slices.SortStableFunc(all, byScore)
	if table := slices.IndexFunc(all, (*candidate).isHeadedRows); table > 0 && all[0].isReferences() {
		all[table].score = all[0].score + 1
	}
	slices.SortStableFunc(all, byScore)
	return all
}

// A sign is something that a record may have.
type sign int

const (
	hasLink sign = iota
	hasLongLink
	hasInnerLink // to a place on the page
	hasHeading
	hasImage
	hasMoment
	hasPrice
	hasLongText
	hasNumber
	hasLabel
	hasControl
	hasProfile
	// The others count bytes of text.
	linkChars
	repeatedChars
	hiddenChars
	frameChars
	sideChars
	contentChars
	signs
)

// An overview is what all the candidates of a page are measured against.
type overview struct {
	// before counts the signs before each element.
	before                          [][signs]int32
	heading                         int
	paging                          []int
	chars, unframed, content, texts float64
}

func (s *sheet) survey() *overview {
	o := &overview{before: make([][signs]int32, s.Len()+1), heading: -1}
	copies := map[string]int{}
	for _, run := range s.Runs() {
		copies[run.Text]++
	}
	for i := range s.Len() {
		o.before[i+1] = o.before[i]
		if text := s.TextAt(i); text != "" {
			s.countText(i, text, copies[text] > 2, &o.before[i+1])
		} else if s.IsTag(i) {
			s.countTag(i, &o.before[i+1])
		}
		if o.heading < 0 && s.tag(i) == "h1" && s.Chars(i) > 0 && s.Zone(i) == 0 {
			o.heading = i
		}
		if s.Hints(i)&layout.SaysPaging != 0 {
			o.paging = append(o.paging, i)
		}
	}
	all := o.before[s.Len()]
	o.chars, o.texts = float64(s.Chars(layout.Root)+1), float64(len(s.Runs())+1)
	o.unframed, o.content = o.chars-float64(all[frameChars]), float64(all[contentChars]+1)
	return o
}

func (s *sheet) countText(i int, text string, repeated bool, counts *[signs]int32) {
	size, within, zone := int32(len(text)), s.Within(i), s.Zone(i)
	add := func(which sign, holds bool, n int32) {
		if holds {
			counts[which] += n
		}
	}
	add(hasMoment, (size < 16 || lexicon.HasDigit(text)) && isMoment(text), 1)
	add(hasPrice, layout.IsPrice(text), 1)
	add(hasLongText, size >= 80, 1)
	add(hasNumber, size < 20 && lexicon.HasDigit(text), 1)
	add(hasLabel, !repeated && layout.EndsWithColon(text), 1)
	add(linkChars, within&layout.IsLink != 0, size)
	add(repeatedChars, repeated, size)
	add(hiddenChars, within&layout.Unseen != 0, size)
	add(contentChars, true, int32(float32(size)*s.Content(i)))
	add(frameChars, zone&layout.SaysChrome != 0, size)
	add(sideChars, zone&(layout.SaysAside|layout.SaysRelated|layout.SaysFilter|layout.SaysCarousel) != 0, size)
}

func (s *sheet) countTag(i int, counts *[signs]int32) {
	switch hints := s.Hints(i); {
	case hints&layout.IsLink != 0 && strings.HasPrefix(s.Attr(i, "href"), "#"):
		counts[hasInnerLink]++
	case hints&layout.IsLink != 0:
		if counts[hasLink]++; s.Chars(i) >= 25 {
			counts[hasLongLink]++
		}
		if s.leadsToProfile(i) {
			counts[hasProfile]++
		}
	case hints&layout.IsHeading != 0:
		counts[hasHeading]++
	case hints&layout.IsImage != 0:
		counts[hasImage]++
	case s.tag(i) == "time":
		counts[hasMoment]++
	case s.tag(i) == "label" || s.tag(i) == "summary":
		counts[hasControl]++
	}
}

// measures are what the features of a candidate are made of.
type measures struct {
	page *overview
	// has is the share of records with each sign, or of their text.
	has [signs]float64
	// chars and texts are those of all records; usualChars and usualTexts those of the median one.
	chars, texts, usualChars, usualTexts float64
	largest, plain, steady, covers, odd  float64
	parents, kinds                       int
	// The shares of its text that lie in a list of more and rich records, and of
	// that of the list around it, which has fewer; and how many more a wider list has.
	holdsList, fillsList, partOf, wider, ofLargest float64
	// lacksLead says that another list has all its records and an earlier one that is built alike.
	lacksLead bool
}

func (c *candidate) measure(o *overview) {
	n := float64(len(c.Starts))
	sizes, texts, typical := make([]int, len(c.Starts)), make([]int, len(c.Starts)), c.TypicalBuild(c.Starts)
	c.page, c.group.Likeness, c.kinds = o, 0, typical.Size()
	for i, start := range c.Starts {
		end := c.Ends[i]
		sizes[i], texts[i] = c.CharsBetween(start, end), c.RunsBefore(end)-c.RunsBefore(start)
		c.chars, c.texts = c.chars+float64(sizes[i]), c.texts+float64(texts[i])
		for which := range signs {
			if count := float64(o.before[end][which] - o.before[start][which]); which >= linkChars {
				c.has[which] += count
			} else {
				c.has[which] += min(count, 1) / n
			}
		}
		covers := c.Build(start).Covers(typical)
		c.group.Likeness, c.covers = c.group.Likeness+c.Build(start).Likeness(typical)/n, c.covers+covers/n
		c.odd, c.plain = c.odd+share(covers < 0.5)/n, c.plain+share(texts[i] <= 1)/n
		if i == 0 || c.Parent(start) != c.Parent(c.Starts[i-1]) {
			c.parents++
		}
	}
	c.chars = max(c.chars, 1)
	for which := linkChars; which < signs; which++ {
		c.has[which] /= c.chars
	}
	c.largest = float64(slices.Max(sizes)) / c.chars
	slices.Sort(sizes)
	slices.Sort(texts)
	c.usualChars, c.usualTexts = float64(sizes[len(sizes)/2]), float64(texts[len(texts)/2])
	c.superseded = c.usualChars <= 2 && c.has[hasLink] > 0.4 // the numbers of pages, or an index of letters
	c.steady = ratio(texts[len(texts)/5], texts[len(texts)*4/5])
}

func share(holds bool) float64 { return float64(fitted.Flag(holds)) }

// compare relates a candidate to those that overlap it.
func (c *candidate) compare(all []*candidate) {
	c.ofLargest = 1
	for _, other := range all {
		if other.has[frameChars] < 0.5 && other.usualTexts > 1 && len(other.Starts) > 3 {
			c.ofLargest = min(c.ofLargest, c.chars/other.chars)
		}
		if other == c || other.to() <= c.from() || other.from() >= c.to() {
			continue
		}
		mine, others := len(c.Starts), len(other.Starts)
		c.lacksLead = c.lacksLead || others > mine && others <= mine+3 && other.Ends[0] <= c.from() && other.chars > c.chars &&
			other.odd <= c.odd && other.covers > 0.8 && other.to() >= c.Starts[mine-1] && other.usualChars > 0.7*c.usualChars
		middle := c.Starts[mine/2]
		switch {
		case has(other.Starts, middle) && other.size == c.size:
			if others > mine && other.odd < 0.2 {
				c.superseded = c.superseded || c.isHeadedRows() && other.odd == 0
				c.wider = max(c.wider, 1-ratio(mine, others))
			}
		case c.encloses(other.Starts[others/2]):
			if 2*others > 3*mine && other.usualTexts > 1 && other.covers > 0.7 {
				c.holdsList = max(c.holdsList, min(other.chars/c.chars, 1))
				c.superseded = c.superseded || other.chars == c.chars && other.group.Likeness > 0.9 && other.kinds > 2 ||
					other.isHeadedRows() && 3*other.chars > c.chars
			}
		case other.encloses(middle) && 3*others >= 2*mine:
			c.partOf = max(c.partOf, other.covers*min(ratio(others, 4), 1))
		case other.encloses(middle):
			c.fillsList = max(c.fillsList, min(c.chars/other.chars, 1))
		}
	}
}

func (c *candidate) isHeadedRows() bool { return c.parts[0].tag == "tr" && c.headerOf(c.from()) != nil }

func (c *candidate) encloses(i int) bool {
	record, _ := slices.BinarySearch(c.Ends, i+1)
	return record < len(c.Starts) && c.Starts[record] <= i
}

var (
	recordWords    = lexicon.Of("markup.record")
	referenceWords = lexicon.Of("markup.reference")
)

// classSays reports whether a word stands in the names of the first record, or of that many tags around it.
func (c *candidate) classSays(words lexicon.Set, around int) float64 {
	for i := c.from(); i >= 0 && around >= 0; i, around = c.Parent(i), around-1 {
		if words.Among(lexicon.NameWords(c.Attr(i, "class") + " " + c.Attr(i, "id") + " " + c.Attr(i, "data-testid"))) {
			return 1
		}
	}
	return 0
}

func (c *candidate) isReferences() bool {
	return c.classSays(referenceWords, 3) > 0 || referenceWords.Is(c.heading())
}

func (c *candidate) startsWith(tags ...string) float64 {
	return share(slices.Contains(tags, c.parts[0].tag))
}

// textsFromHeading is negative for a list that stands before the page's heading.
func (c *candidate) textsFromHeading() float64 {
	if c.page.heading < 0 {
		return 0
	}
	return float64(c.RunsBefore(c.from()) - c.RunsBefore(c.page.heading))
}

func (c *candidate) isPaged() bool {
	return slices.ContainsFunc(c.page.paging, func(i int) bool {
		return i >= c.to() && c.RunsBefore(i)-c.RunsBefore(c.to()) < 10 || i < c.from() && c.RunsBefore(c.from())-c.RunsBefore(c.End(i)) < 10
	})
}

// linkLikeness is the share of records whose first link is their own, and of the commonest shape.
func (c *candidate) linkLikeness() float64 {
	sample := c.Starts[:min(len(c.Starts), SampleSize)]
	seen, shapes, most := map[string]bool{}, map[[2]int]int{}, 0
	for n, start := range sample {
		for i := start; i < min(c.Ends[n], start+maxSection); i++ {
			if c.Hints(i)&layout.IsLink == 0 {
				continue
			}
			if href := c.Attr(i, "href"); isAttrValue(href) && !seen[href] {
				shape := [2]int{strings.Count(href, "/"), min(len(href)/20, 2)}
				seen[href], shapes[shape], most = true, shapes[shape]+1, max(most, shapes[shape]+1)
				break
			}
		}
	}
	return ratio(most, len(sample))
}

func feature(name string, of func(c *candidate) float64) fitted.Feature[*candidate] {
	return fitted.Feature[*candidate]{Name: name, Of: func(c *candidate) float32 { return float32(of(c)) }}
}

func signFeature(name string, which sign) fitted.Feature[*candidate] {
	return feature(name, func(c *candidate) float64 { return c.has[which] })
}

// ListModel chooses among the lists of a page.
var ListModel = fitted.NewTable("list", []fitted.Feature[*candidate]{
	feature("records", func(c *candidate) float64 { return math.Log(float64(min(len(c.Starts), 60))) }),
	feature("two", func(c *candidate) float64 { return share(len(c.Starts) == 2) }),
	feature("under-five", func(c *candidate) float64 { return share(len(c.Starts) < 5) }),
	feature("share-of-text", func(c *candidate) float64 { return math.Sqrt(c.chars / c.page.chars) }),
	feature("share-of-unframed", func(c *candidate) float64 { return min(c.chars*(1-c.has[frameChars])/c.page.unframed, 1) }),
	feature("share-of-texts", func(c *candidate) float64 { return math.Sqrt(c.texts / c.page.texts) }),
	feature("share-of-markup", func(c *candidate) float64 { return math.Sqrt(ratio(c.to()-c.from(), c.Len())) }),
	feature("share-of-largest", func(c *candidate) float64 { return math.Sqrt(c.ofLargest) }),
	feature("record-length", func(c *candidate) float64 { return math.Log1p(min(c.usualChars, 400)) / 2 }),
	feature("record-texts", func(c *candidate) float64 { return math.Log1p(min(c.usualTexts, 12)) }),
	feature("huge-records", func(c *candidate) float64 { return math.Log(max(c.usualTexts/30, 1)) }),
	feature("largest-record", func(c *candidate) float64 { return c.largest }),
	feature("plain", func(c *candidate) float64 { return c.plain }),
	feature("likeness", func(c *candidate) float64 { return c.group.Likeness }),
	feature("covers", func(c *candidate) float64 { return c.covers }),
	feature("odd", func(c *candidate) float64 { return c.odd }),
	feature("kinds", func(c *candidate) float64 { return math.Log1p(float64(min(c.kinds, 20))) }),
	feature("fill", func(c *candidate) float64 { return c.chars / float64(c.CharsBetween(c.from(), c.to())+1) }),
	feature("unlike-sections", func(c *candidate) float64 {
		return share(c.parents > 1) * min(4*(1-c.covers)+2*c.odd+c.has[sideChars]+c.has[frameChars]+c.plain, 1)
	}),
	feature("scattered", func(c *candidate) float64 { return ratio(c.parents-1, len(c.Starts)) }),
	feature("widened", func(c *candidate) float64 { return 1 - ratio(len(c.seed.Starts), len(c.Starts)) }),
	feature("parts", func(c *candidate) float64 { return share(c.size > 1) }),
	feature("holds-list", func(c *candidate) float64 { return c.holdsList * c.holdsList }),
	feature("fills-list", func(c *candidate) float64 { return c.fillsList }),
	feature("part-of-records", func(c *candidate) float64 { return c.partOf }),
	feature("has-wider", func(c *candidate) float64 { return math.Sqrt(c.wider) }),
	signFeature("link", hasLink), signFeature("long-link", hasLongLink), signFeature("inner-link", hasInnerLink),
	signFeature("heading", hasHeading), signFeature("image", hasImage), signFeature("moment", hasMoment),
	signFeature("price", hasPrice), signFeature("long-text", hasLongText), signFeature("number", hasNumber),
	signFeature("own-label", hasLabel), signFeature("control", hasControl), signFeature("linked-text", linkChars),
	signFeature("repeated-text", repeatedChars), signFeature("hidden", hiddenChars), signFeature("frame", frameChars),
	signFeature("side", sideChars),
	signFeature("profile", hasProfile),
	feature("content", func(c *candidate) float64 { return c.has[contentChars] / 2 }),
	feature("share-of-content", func(c *candidate) float64 { return c.has[contentChars] * c.chars / c.page.content / 2 }),
	feature("wares", (*candidate).givesWares),
	feature("lacks-lead", func(c *candidate) float64 { return share(c.lacksLead) }),
	feature("like-links", (*candidate).linkLikeness),
	feature("steady-texts", func(c *candidate) float64 { return c.steady }),
	feature("teasers", func(c *candidate) float64 {
		return max(c.has[hasLongLink], min(c.has[hasHeading], c.has[hasLink])) * max(c.has[hasImage], c.has[hasMoment], c.has[hasPrice], c.has[hasLongText])
	}),
	feature("place", func(c *candidate) float64 { return float64(c.CharsBetween(0, c.from())) / c.page.chars }),
	feature("before-heading", func(c *candidate) float64 { return share(c.to() <= c.page.heading) }),
	feature("holds-heading", func(c *candidate) float64 { return share(c.encloses(c.page.heading)) }),
	feature("far-from-heading", func(c *candidate) float64 { return math.Log1p(max(c.textsFromHeading(), 0) / 20) }),
	feature("text-after-heading", func(c *candidate) float64 {
		return float64(c.CharsBetween(min(max(c.page.heading, 0), c.from()), c.from())) / c.page.unframed
	}),
	feature("in-main", func(c *candidate) float64 { return share(c.Closest(c.from(), "main") >= 0) }),
	feature("paged", func(c *candidate) float64 { return share(c.isPaged()) }),
	feature("record-class", func(c *candidate) float64 { return c.classSays(recordWords, 0) }),
	feature("list-class", func(c *candidate) float64 { return c.classSays(recordWords, 2) }),
	feature("references", func(c *candidate) float64 {
		return 3 * share(c.isReferences())
	}),
	feature("bare", func(c *candidate) float64 { return share(c.parts[0].bare()) }),
	feature("article", func(c *candidate) float64 { return c.startsWith("article") }),
	feature("list-item", func(c *candidate) float64 { return c.startsWith("li", "dt") }),
	feature("row", func(c *candidate) float64 { return c.startsWith("tr") }),
	feature("headed-row", func(c *candidate) float64 { return share(c.isHeadedRows()) }),
	feature("writing", func(c *candidate) float64 {
		return c.startsWith("p", "h2", "h3", "h4", "blockquote", "span", "b", "strong")
	}),
})
