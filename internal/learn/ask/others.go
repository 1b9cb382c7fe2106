package ask

import (
	"maps"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/lexicon"
)

// inTeaser reports whether node i is in one of several small boxes that each
// start with a heading that links to another page. Its facts are that page's.
func (r *Reading) inTeaser(i int) bool { return r.teaserOf(i) != layout.Root }

func (r *Reading) teaserOf(i int) int {
	for ; i != layout.Root && r.Chars(i) <= longestFact; i = r.Parent(i) {
		if !r.IsTag(i) || r.Parent(i) == layout.Root || !r.leadsAway(i) {
			continue
		}
		for _, other := range []int{r.WordsBefore(i), r.WordsAfter(r.End(i) - 1)} {
			for other != layout.Root && r.Parent(other) != r.Parent(i) {
				other = r.Parent(other)
			}
			if other != layout.Root && other != i && r.Outline(other).Kind == r.Outline(i).Kind && r.leadsAway(other) {
				return i
			}
		}
	}
	return layout.Root
}

func (r *Reading) leadsAway(box int) bool {
	const linkedHeading = layout.IsLink | layout.IsHeading
	runs := r.RunsIn(box)
	if len(runs) < 2 || r.Within(int(runs[0].At))&linkedHeading != linkedHeading {
		return false
	}
	address := r.Attr(r.Source(int(runs[0].At), layout.IsLink), "href")
	_, namesField := layout.Meaning(runs[0].Text)
	return address != "" && !strings.Contains(address, "#") && !namesField && !r.isTitle(runs[0].Text)
}

var relatedWords = lexicon.Of("shop.related")

// OnlySuggests reports whether the layout's first page shows a value only
// among its suggestions of other pages, as under "Similar jobs".
func (l *Layout) OnlySuggests(value string) (only bool) {
	r := l.first
	if value = strings.TrimSuffix(value, "…"); value == "" {
		return false
	}
	for _, run := range r.Runs() {
		if !strings.HasPrefix(run.Text, value) {
			continue
		}
		if teaser := r.teaserOf(int(run.At)); r.Zone(int(run.At))&layout.SaysRelated == 0 && (teaser == layout.Root || !r.isSuggested(teaser)) {
			return false
		}
		only = true
	}
	return only
}

func (r *Reading) isSuggested(teaser int) bool {
	list := r.Parent(teaser)
	return slices.ContainsFunc([]int{r.WordsAfter(list), r.WordsBefore(list)}, func(at int) bool {
		return at != layout.Root && r.HeadingOf(at) != layout.Root && relatedWords.Among(lexicon.Words(r.TextAt(at)))
	})
}

// isCommentedOn reports whether the page has a byline of its own, and comments.
func (r *Reading) isCommentedOn() bool {
	return r.content().Author != "" && slices.ContainsFunc(r.Runs(), func(run layout.Run) bool {
		return len(run.Text) > longestLabel && r.inComment(int(run.At))
	})
}

// inComment also knows the comments that are no zone, since they fill most of the page.
func (r *Reading) inComment(i int) bool {
	if r.Zone(i)&layout.SaysComments != 0 {
		return true
	}
	for ; i != layout.Root && 4*r.Chars(i) < r.Chars(layout.Root); i = r.Parent(i) {
		if r.Hints(i)&layout.SaysComments != 0 || slices.Contains(lexicon.NameWords(r.Attr(i, "class")), "comment") {
			return true
		}
	}
	return false
}

// isOfArticle reports whether a field is one that both an article and its comments have.
func (w want) isOfArticle() bool {
	return w.means("title", "text", "author", "date", "url") && !isCalled(w.Name, "comment", "commenter", "reply", "review", "reviewer")
}

// readThread offers the text, writer and day of a thread's opening post. Posts
// are tags named as texts, each in a box that also shows a day and a writer.
func (r *Reading) readThread() {
	if !slices.ContainsFunc(r.q.wants, func(w want) bool { return w.means("text") }) || r.isCommentedOn() {
		return
	}
	posts := map[string][]int{}
	for i := range r.Tags(layout.Root, "div", "td", "blockquote") {
		if r.Chars(i) == 0 || r.Zone(i) != 0 || r.Within(i)&layout.Unseen != 0 {
			continue
		}
		for _, name := range r.Names(i) {
			if meaning, _ := layout.Meaning(strings.Join(layout.TellingWords(name), " ")); meaning == "text" {
				key := named(name, r.Outline(i).Tags, value{}, 0).key
				posts[key] = append(posts[key], i)
			}
		}
	}
	var texts []int
	var writer, day int
	for _, family := range slices.SortedFunc(maps.Values(posts), slices.Compare) {
		// Of the tags around a post's text, the innermost has least else.
		if len(family) < 2 || texts != nil && (!r.Contains(texts[0], family[0]) || 2*r.Chars(family[0]) < r.Chars(texts[0])) {
			continue
		}
		thread := r.Ancestor(family[0], family[1])
		if thread == family[0] || r.Content(int(r.RunsIn(family[0])[0].At)) < 0.5 || r.inTeaser(family[0]) || r.inComment(family[0]) || r.contentBefore(thread) > longestNotice {
			continue
		}
		ownWriter, ownDay := r.signatureOf(family[0], thread)
		if nextWriter, nextDay := r.signatureOf(family[1], thread); !slices.Contains([]int{ownWriter, ownDay, nextWriter, nextDay}, layout.Root) {
			texts, writer, day = family, ownWriter, ownDay
		}
	}
	if texts != nil {
		r.offerPost(texts, writer, day)
	}
}

// longestNotice is the most text above a thread. More is an article, to which the posts reply.
const longestNotice = 1200

func (r *Reading) contentBefore(i int) (chars int) {
	for _, run := range r.Runs()[:r.RunsBefore(i)] {
		if r.Content(int(run.At)) >= 0.5 {
			chars += len(run.Text)
		}
	}
	return chars
}

func (r *Reading) offerPost(texts []int, writer, day int) {
	var text value
	text.add(r.Text(texts[0]), learn.Spot{From: texts[0] + 1, To: r.End(texts[0])})
	for n, w := range r.q.wants {
		if v, ok := map[string]value{"text": text, "author": r.span(writer, writer), "date": r.span(day, day)}[w.meaning]; ok && w.whole {
			maps.DeleteFunc(r.clues[n], func(_ string, c *clue) bool {
				return c.spots != nil && c.spots[0].From <= texts[0] && c.spots[0].To > texts[1]
			})
			r.offer(n, clue{key: "post", where: "in the opening post", value: v, score: byTerm, isNamed: true, repeats: len(texts) - 1})
		}
	}
}

// signatureOf returns the first linked name and the first day without a label
// that stand before a post's text in its box, or Root.
func (r *Reading) signatureOf(text, thread int) (writer, day int) {
	const mostWords = 3
	box := text
	for r.Parent(box) != thread {
		box = r.Parent(box)
	}
	writer, day = layout.Root, layout.Root
	for _, run := range slices.Backward(r.Runs()[r.RunsBefore(box):r.RunsBefore(text)]) {
		switch at := int(run.At); {
		case r.Within(at)&(layout.Unseen|layout.IsHeading) != 0 || layout.InlineLabels(run.Text) != nil || r.LabelOf(at) != layout.Root:
		case layout.MomentOf(run.Text)&layout.IsDay != 0:
			day = at
		case r.Within(at)&layout.IsLink != 0 && lexicon.HasLetter(run.Text) && lexicon.CountWords(run.Text) <= mostWords && r.namesWriter(r.Source(at, layout.IsLink)):
			writer = at
		}
	}
	return writer, day
}

// namesWriter reports whether a link's class or address says that it leads to a person.
func (r *Reading) namesWriter(link int) bool {
	return slices.ContainsFunc(lexicon.NameWords(r.Attr(link, "class")+" "+r.Attr(link, "href")), func(word string) bool {
		const shortest = 4
		for ; len(word) >= shortest; word = word[1:] { // words run together in a class
			if layout.Means(word, "author") {
				return true
			}
		}
		return false
	})
}
