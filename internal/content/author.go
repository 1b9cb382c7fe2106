package content

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

var (
	byWords       = lexicon.Of("content.by")
	otherCredits  = lexicon.Of("content.other-credit")
	afterName     = lexicon.Of("content.after-name")
	noNames       = lexicon.Of("content.no-name")
	authorClasses = lexicon.Of("content.class-author")
)

// findAuthor takes a declared name if a reader sees it too, and else prefers the byline.
func (r *Reading) findAuthor() string {
	var people, declared []string
	for _, author := range r.work.Prop("author").Items() {
		if name := tidyName(author.Text("name")); name != "" && !slices.Contains(declared, name) && len(declared) < mostAuthors {
			if declared = append(declared, name); !author.Is("Organization", "NewsMediaOrganization") {
				people = append(people, name)
			}
		}
	}
	tagged := r.taggedAuthors()
	byline, block := r.findByline()
	r.dropFromHead(block)
	switch {
	case len(people) > 0 && r.shows(people[0]):
		return strings.Join(people, ", ")
	case len(tagged) > 0 && r.shows(tagged[0]) && !strings.Contains(byline, tagged[0]) && (byline == "" || len(tagged) > 1):
		return strings.Join(tagged, ", ")
	}
	if name := cmp.Or(byline, strings.Join(people, ", "), strings.Join(tagged, ", ")); name != "" {
		return name
	}
	return cmp.Or(r.onlyMarkedName(), strings.Join(declared, ", "))
}

func (r *Reading) taggedAuthors() (names []string) {
	for _, tag := range authorTags() {
		for _, value := range r.page.Data().Meta().Prop(tag).Items() {
			name := tidyName(value.Text())
			// Catalogues put the family name first.
			if family, given, ok := strings.Cut(name, ", "); ok && tag == "citation_author" {
				name = given + " " + family
			}
			if name != "" && !slices.Contains(names, name) && len(names) < mostAuthors {
				names = append(names, name)
			}
		}
		if names != nil {
			return names
		}
	}
	return slices.DeleteFunc([]string{tidyName(r.looseProperty("author"))}, func(name string) bool { return name == "" })
}

const mostAuthors = 50

var authorTags = sync.OnceValue(func() []string { return lexicon.List("content.meta-author") })

// dropFromHead takes a line of the byline out of the text, unless its like follows, as in a thread.
func (r *Reading) dropFromHead(block int) {
	const longestLine = 120
	blocks := r.page.Blocks()
	if block < 0 || block > r.start+4 || blocks[block].Chars() > longestLine || r.page.Closest(int(blocks[block].Holder), "td", "li") != layout.Root && r.kept[block] {
		return
	}
	class := r.page.Attr(int(blocks[block].Holder), "class")
	for i := block + 2; i < len(blocks) && class != ""; i++ {
		if r.kept[i] && blocks[i].Chars() <= longestLine && r.page.Doc.HasAttrValue(int(blocks[i].Holder), "class", class) {
			return
		}
	}
	r.kept[block] = false
}

func (r *Reading) shows(name string) bool {
	return slices.ContainsFunc(r.page.Runs(), func(run layout.Run) bool { return strings.Contains(run.Text, name) })
}

// nearTitle returns the blocks in which a byline may stand, the likeliest first.
func (r *Reading) nearTitle() (near []int) {
	const before, after = 6, 16
	add := func(from, to, step int) {
		for i := from; i != to; i += step {
			if i >= 0 && i < len(r.kept) && !slices.Contains(near, i) && r.page.Blocks()[i].Chars() <= 250 {
				near = append(near, i)
			}
		}
	}
	if r.heading >= 0 {
		add(r.heading+1, r.heading+after/2, 1)
		add(r.heading-1, r.heading-before, -1)
		add(r.heading+after/2, r.heading+after, 1)
	}
	add(r.start, r.start+before/2, 1)
	add(r.start-1, r.start-before, -1)
	// What follows a linked heading is about another work, as in a list.
	end := r.heading + 1
	for end < min(len(r.kept), r.heading+after) && !r.isTeaser(end) {
		end++
	}
	return slices.DeleteFunc(near, func(block int) bool {
		return block == r.heading || block >= end && end < r.heading+after && r.heading >= 0 || r.page.Zone(int(r.page.Blocks()[block].Holder))&(layout.SaysRelated|layout.SaysBreadcrumb|layout.SaysAdvert) != 0
	})
}

func (r *Reading) isTeaser(block int) bool {
	b := &r.page.Blocks()[block]
	return r.kept[block] && r.isHeading(block) && b.LinkChars() == b.Chars()
}

// findByline looks near the title for "by", and then for a tag that is marked as the author's.
func (r *Reading) findByline() (name string, block int) {
	for _, find := range [...]func(int) string{r.nameAfterBy, r.markedName} {
		for _, block := range r.near {
			if name := find(block); name != "" {
				return name, block
			}
		}
	}
	return "", -1
}

// onlyMarkedName looks all over the page, where several names would be those of other works.
func (r *Reading) onlyMarkedName() (only string) {
	for block := range r.loneLines() {
		name := cmp.Or(r.nameAfterBy(block), r.markedName(block))
		if only != "" && name != "" && !strings.Contains(name, only) && !strings.Contains(only, name) {
			return ""
		}
		only = cmp.Or(only, name)
	}
	return only
}

// loneLines yields the short blocks from the title on that belong to the page's own work.
func (r *Reading) loneLines() iter.Seq[int] {
	const longest, reach = 100, 30
	last := len(r.kept) - 1
	for last > 0 && !r.kept[last] {
		last--
	}
	return func(yield func(int) bool) {
		for block := max(r.heading, 0); block < min(last+reach, len(r.kept)); block++ {
			b := &r.page.Blocks()[block]
			isOthers := r.page.Zone(int(b.Holder))&(layout.SaysComments|layout.SaysRelated|layout.SaysCarousel) != 0
			if b.Chars() <= longest && !isOthers && (!r.kept[block] || block > last-3) && !yield(block) {
				return
			}
		}
	}
}

// edge stands between the fields of two runs.
const edge = "|"

func (r *Reading) fieldsOf(block int) (fields []string) {
	if block >= len(r.kept) {
		return nil
	}
	b := r.page.Blocks()[block]
	for _, run := range r.page.Runs()[b.From:b.To] {
		fields = append(append(fields, strings.Fields(run.Text)...), edge)
	}
	return fields
}

func (r *Reading) nameAfterBy(block int) string {
	const longestSentence = 120
	text := r.blockText(block)
	if !byWords.In(text) || len(text) > longestSentence && r.kept[block] {
		return ""
	}
	fields := r.fieldsOf(block)
	for i := range fields {
		_, length := byWords.At(lexicon.Words(strings.Join(fields[i:min(i+3, len(fields))], " ")))
		if length == 0 || !lexicon.HasLetter(fields[i]) {
			continue
		}
		// In a sentence, "by" is just a word.
		before := strings.Join(fields[max(i-2, 0):i], " ")
		startsPart := i == 0 || !lexicon.HasLetter(fields[i-1]) || lexicon.HasDigit(before) || length > 1
		if !startsPart || otherCredits.In(before) {
			continue
		}
		rest := fields[min(i+length, len(fields)):]
		for len(rest) > 0 && (rest[0] == edge || rest[0] == ":") {
			rest = rest[1:]
		}
		if len(rest) == 0 {
			rest = r.fieldsOf(block + 1)
		}
		if name := leadingName(rest); name != "" {
			return name
		}
	}
	return ""
}

func (r *Reading) markedName(block int) string {
	p, b := r.page, r.page.Blocks()[block]
	for _, run := range p.Runs()[b.From:b.To] {
		if !r.isMarkedAsAuthor(run) || otherCredits.In(r.blockText(block)) || block > 0 && otherCredits.Starts(r.blockText(block-1)) {
			continue
		}
		if name := leadingName(strings.Fields(tidyName(run.Text))); name != "" && 2*len(name) > len(run.Text) && !lexicon.HasDigit(run.Text) {
			return name
		}
	}
	return ""
}

func (r *Reading) isMarkedAsAuthor(run layout.Run) bool {
	p := r.page
	for i, n := int(run.Holder), 0; i != layout.Root && n < 3 && p.Chars(i) < 200; i, n = p.Parent(i), n+1 {
		for attr := range element.RawAttrs(p.Doc.Raw(i)) {
			switch string(attr.Name) {
			case "class", "rel", "itemprop":
				if authorClasses.Among(lexicon.NameWords(string(attr.Value))) {
					return true
				}
			case "href":
				if bytes.Contains(attr.Value, []byte("/author")) {
					return true
				}
			}
		}
	}
	return false
}

// leadingName returns the capitalised words that the fields start with, and what joins them.
func leadingName(fields []string) string {
	const longest = 14
	fields = fields[:min(len(fields), longest)]
	isList := slices.ContainsFunc(fields, func(field string) bool { return field == "and" || field == "&" })
	isHandle := len(fields) <= 2 && strings.ToLower(strings.Join(fields, "")) == strings.Join(fields, "")
	var name []string
	length, joined := 0, false
	for i, field := range fields {
		first, _ := utf8.DecodeRuneInString(field)
		word := strings.ToLower(strings.TrimFunc(field, unicode.IsPunct))
		switch {
		case field == edge && (joined || i+1 < len(fields) && isJoint(fields[i+1], isList)):
			continue
		case i > 0 && isJoint(field, isList):
			name, joined = append(name, field), true
			continue
		}
		isDate := i > 1 && layout.MomentOf(strings.Join(fields[i:min(i+3, len(fields))], " ")) != 0 && i+1 < len(fields) && lexicon.HasDigit(fields[i+1])
		if !unicode.IsLetter(first) || unicode.IsLower(first) && !isHandle || afterName.Has(word) || isDate || lexicon.HasDigit(field) {
			break
		}
		name, joined = append(name, field), false
		if length = len(name); strings.HasSuffix(field, ",") && !isList {
			break
		}
	}
	return tidyName(strings.ReplaceAll(strings.Join(name[:length], " "), " ,", ","))
}

func isJoint(field string, inList bool) bool {
	return field == "&" || field == "," && inList || nameJoints.Has(field)
}

var nameJoints = lexicon.Of("content.name-joint")

// tidyName takes "by" off a name, and returns "" for what is none.
func tidyName(name string) string {
	if fields := strings.Fields(name); len(fields) > 1 {
		if _, length := byWords.At(lexicon.Words(name)); length > 0 && length < len(fields) && !nameJoints.Has(strings.ToLower(fields[0])) && (length > 1 || len(fields) == 2 || fields[1] != strings.ToLower(fields[1])) {
			name = strings.Join(fields[length:], " ")
		}
	}
	name = strings.Trim(name, " ,;:|-–—•·")
	if len(name) < 3 || len(name) > 100 || !lexicon.HasLetter(name) || strings.ContainsAny(name, "/@{") || noNames.Is(name) {
		return ""
	}
	return name
}
