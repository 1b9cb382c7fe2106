package content

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
		if name := tidyName(author.Text("name")); name != "" && !slices.Contains(declared, name) {
			if declared = append(declared, name); !author.Is("Organization", "NewsMediaOrganization") {
				people = append(people, name)
			}
		}
	}
	tagged := ""
	for _, name := range lexicon.List("content.meta-author") {
		tagged = cmp.Or(tagged, tidyName(r.meta(name)))
	}
	if len(people) > 0 && r.shows(people[0]) {
		return strings.Join(people, ", ")
	}
	byline := r.findByline()
	if tagged != "" && (byline == "" || strings.Contains(byline, tagged)) && r.shows(tagged) {
		return cmp.Or(byline, tagged)
	}
	return cmp.Or(byline, strings.Join(people, ", "), tagged, strings.Join(declared, ", "))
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
	return slices.DeleteFunc(near, func(block int) bool {
		return block == r.heading || r.page.Zone(int(r.page.Blocks()[block].Holder))&(layout.SaysRelated|layout.SaysBreadcrumb|layout.SaysAdvert) != 0
	})
}

// findByline looks near the title for "by", and then for a tag that is marked as the author's.
func (r *Reading) findByline() string {
	p, near := r.page, r.nearTitle()
	for _, block := range near {
		if name := r.nameAfterBy(block); name != "" {
			return name
		}
	}
	for _, block := range near {
		if name := r.markedName(block); name != "" {
			return name
		}
	}
	// Or it is in a box about the author, below the text.
	last := len(r.kept) - 1
	for last > 0 && !r.kept[last] {
		last--
	}
	for block := max(last-3, 0); block < min(last+12, len(r.kept)); block++ {
		if b := p.Blocks()[block]; b.Chars() <= 80 && p.Zone(int(b.Holder))&(layout.SaysComments|layout.SaysRelated) == 0 {
			if name := cmp.Or(r.nameAfterBy(block), r.markedName(block)); name != "" {
				return name
			}
		}
	}
	return ""
}

func (r *Reading) nameAfterBy(block int) string {
	text := r.blockText(block)
	fields := strings.Fields(text)
	for i := range fields {
		words := lexicon.Words(strings.Join(fields[i:min(i+3, len(fields))], " "))
		_, length := byWords.At(words)
		if length == 0 || !lexicon.HasLetter(fields[i]) {
			continue
		}
		// In a sentence, "by" is just a word.
		before := lexicon.Words(strings.Join(fields[max(i-2, 0):i], " "))
		startsPart := i == 0 || !lexicon.HasLetter(fields[i-1]) || lexicon.HasDigit(strings.Join(before, "")) || length > 1
		if !startsPart || otherCredits.Among(before) || i+length > len(fields) {
			continue
		}
		rest := strings.Join(fields[i+length:], " ")
		if rest == "" && block+1 < len(r.kept) {
			rest = r.blockText(block + 1)
		}
		if name := leadingName(rest); name != "" && (len(text) < 120 || !r.kept[block]) {
			return name
		}
	}
	return ""
}

func (r *Reading) markedName(block int) string {
	p, b := r.page, r.page.Blocks()[block]
	if otherCredits.In(r.blockText(block)) || block > 0 && otherCredits.Starts(r.blockText(block-1)) {
		return ""
	}
	for _, run := range p.Runs()[b.From:b.To] {
		for i, n := int(run.Holder), 0; i != layout.Root && n < 3; i, n = p.Parent(i), n+1 {
			names := p.Attr(i, "class") + " " + p.Attr(i, "rel") + " " + p.Attr(i, "itemprop")
			if p.Chars(i) < 200 && authorClasses.Among(lexicon.NameWords(names)) || strings.Contains(p.Attr(i, "href"), "/author") {
				if name := leadingName(tidyName(run.Text)); name != "" && 2*len(name) > len(run.Text) {
					return name
				}
			}
		}
	}
	return ""
}

// leadingName returns the capitalised words that a text starts with, and what joins them.
func leadingName(text string) string {
	const longest = 9 // words
	fields, length := strings.Fields(text), 0
	for i, field := range fields[:min(len(fields), longest)] {
		first, _ := utf8.DecodeRuneInString(field)
		word := strings.ToLower(strings.TrimFunc(field, unicode.IsPunct))
		isJoint := i > 0 && (field == "&" || nameJoints.Has(word))
		if isJoint {
			continue
		}
		isDate := i+1 < len(fields) && lexicon.HasDigit(fields[i+1]) && layout.MomentOf(strings.Join(fields[i:min(i+3, len(fields))], " ")) != 0 && i != 1
		if !unicode.IsLetter(first) || unicode.IsLower(first) && len(fields) > 1 || afterName.Has(word) || isDate || lexicon.HasDigit(field) {
			break
		}
		if length = i + 1; strings.HasSuffix(field, ",") && !slices.ContainsFunc(fields, func(f string) bool { return f == "and" || f == "&" }) {
			break
		}
	}
	return tidyName(strings.Join(fields[:length], " "))
}

var nameJoints = lexicon.Of("content.name-joint")

// tidyName takes "by" off a name, and returns "" for what is none.
func tidyName(name string) string {
	if fields := strings.Fields(name); len(fields) > 1 {
		if _, length := byWords.At(lexicon.Words(name)); length > 0 && length < len(fields) && !nameJoints.Has(strings.ToLower(fields[0])) {
			name = strings.Join(fields[length:], " ")
		}
	}
	name = strings.Trim(name, " ,;:|-–—•·")
	if len(name) > 100 || !lexicon.HasLetter(name) || strings.ContainsAny(name, "/@{") || noNames.Is(name) {
		return ""
	}
	return name
}
