// Package markdown writes a part of a page as CommonMark with GitHub's tables,
// or as plain paragraphs. Text of the page never turns into a mark or a tag.
//
// It depends on no fitted weight, so templates can use it.
//
//	markdown.go  what each tag becomes
//	writer.go    lines, the marks that are open, and escapes
//	block.go     code and tables
package markdown

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
)

// Options say what to write.
type Options struct {
	// Plain leaves out marks, addresses and pictures.
	Plain bool
	// Base is what addresses are resolved against.
	Base string
	// Omit reports whether a text, or a tag with all in it, is left out.
	Omit func(node int) bool
}

// Of writes the elements of a whole page from up to to.
func Of(p *layout.Page, from, to int, options Options) string {
	c := converter{page: p, Options: options, writer: writer{plain: options.Plain}}
	c.convert(from, to)
	return c.String()
}

// Field writes a run of elements for a template: all of it but what is hidden,
// clutter or omitted. Directives that rewrite the page do not count, so Omit is
// asked about the nodes of the whole page.
func Field(doc *element.Doc, from, to int, options Options) string {
	if from == to {
		return ""
	}
	p := layout.Of(doc.Whole())
	start, end := doc.Extent(from, to)
	from, to = p.Doc.IndexAt(start), p.Doc.IndexAt(end)
	// What a <pre> or a list holds needs its tag, to be written as such.
	if around := p.Parent(from); around != layout.Root && from == around+1 && to == p.End(around) && p.Is(around, "pre", "ol", "ul", "table") {
		from = around
	}
	named, clutter := options.Omit, omitClutter(p, p.CharsBetween(from, to))
	options.Omit = func(i int) bool { return named(i) || clutter(i) }
	return Of(p, from, to, options)
}

// OfDatum writes a string of a page's data: as markup if it is that, and else as OfText does.
func OfDatum(datum *embedded.Value, options Options) string {
	if datum = datum.Scalar(); datum.HasMarkup() {
		p := layout.Of(element.Scan([]byte(datum.Raw())))
		options.Omit = omitClutter(p, p.Chars(layout.Root))
		return Of(p, 0, p.Len(), options)
	}
	return OfText(html.UnescapeString(datum.Raw()), options)
}

// OfText writes each line of a text as a paragraph.
func OfText(text string, options Options) string {
	w := writer{plain: options.Plain}
	for line := range strings.Lines(text) {
		w.text(element.Canonical(line))
		w.blockEdge()
	}
	return w.String()
}

// omitClutter spares what makes up most of all the text: that is what was asked for.
func omitClutter(p *layout.Page, all int) func(int) bool {
	return func(i int) bool {
		return p.Hints(i)&layout.Unseen != 0 && p.Chars(i) < all || 2*p.Chars(i) < all && p.IsClutter(i)
	}
}

var asides = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("!\\[[^\\]]*\\]\\([^)]*\\)|\\]\\([^)\\s]*\\)|(?m:^[ >]*```.*$)|&lt;")
})

// WithoutAsides takes out of Markdown the words that no reader sees as text:
// addresses, pictures and the language of code.
func WithoutAsides(text string) string { return asides().ReplaceAllString(text, " ") }

type converter struct {
	Options
	writer
	page *layout.Page
	// open holds the tags that have left something to undo at their end.
	open []openTag
	// lists holds the number of each open list's next item, or unordered.
	lists []int
	// shown holds the pictures so far, which pages repeat for each size of screen.
	shown map[string]bool
}

type openTag struct {
	end  int
	undo func(*converter)
}

const (
	unordered = -1
	// deepest bounds lists and quotes, whose indents would grow with the square of a page.
	deepest = 10
)

func (c *converter) convert(from, to int) {
	p := c.page
	for i := from; i < to; i++ {
		c.closeTags(i)
		e := p.Doc.Elements[i]
		c.spaced = c.spaced || e.SpaceBefore()
		switch {
		case p.IsText(i):
			if !c.Omit(i) {
				c.text(p.TextAt(i))
			}
			continue
		case e.BreaksWords() && p.Is(i, "br"):
			c.lineBreak()
			continue
		case e.BreaksWords():
			c.blockEdge()
		}
		if p.IsTag(i) && (p.Hints(i)&layout.IsInert != 0 || c.Omit(i) || c.tag(i)) {
			i = p.End(i) - 1
		}
	}
	c.closeTags(p.Len())
}

func (c *converter) closeTags(at int) {
	for len(c.open) > 0 && c.open[len(c.open)-1].end <= at {
		last := c.open[len(c.open)-1]
		c.open = c.open[:len(c.open)-1]
		last.undo(c)
	}
}

func (c *converter) until(i int, undo func(*converter)) {
	c.open = append(c.open, openTag{c.page.End(i), undo})
}

// tag starts what a tag stands for, and reports whether it has dealt with the content too.
func (c *converter) tag(i int) (done bool) {
	p := c.page
	switch name := p.Tag(i); name {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		c.blockEdge()
		c.heading = int(name[1] - '0')
		c.until(i, func(c *converter) { c.heading = 0; c.blockEdge() })
	case "ul", "ol", "menu":
		c.list(i)
	case "li":
		c.item(i)
	case "blockquote":
		c.contain(i, container{first: "> ", rest: "> "})
	case "b", "strong", "dt", "summary":
		c.mark(i, span{open: "**", close: "**"})
	case "em", "i", "cite":
		c.mark(i, span{open: "*", close: "*"})
	case "s", "del", "strike":
		c.mark(i, span{open: "~~", close: "~~"})
	case "a", "span", "button", "sup":
		return c.inline(i)
	case "img":
		c.picture(i)
	case "hr":
		c.rule()
	case "code", "kbd", "samp", "tt":
		return c.code(i)
	case "pre":
		c.codeBlock(i)
		return true
	case "math":
		return c.formula(i)
	case "table", "div":
		return p.IsTable(i) && c.table(i)
	case "video", "audio", "canvas", "object", "rp":
		return true // their text is for browsers that lack them
	}
	return false
}

func (c *converter) list(i int) {
	next := unordered
	if c.page.Is(i, "ol") {
		next = 1
		if start, err := strconv.Atoi(c.page.Attr(i, "start")); err == nil && 0 <= start && start < 1e8 {
			next = start
		}
	}
	c.lists = append(c.lists, next)
	c.until(i, func(c *converter) { c.lists = c.lists[:len(c.lists)-1] })
}

func (c *converter) item(i int) {
	p, marker := c.page, "- "
	if last := len(c.lists) - 1; last >= 0 && c.lists[last] != unordered {
		marker = strconv.Itoa(c.lists[last]) + ". "
		c.lists[last]++
	}
	c.contain(i, container{first: marker, rest: strings.Repeat(" ", len(marker)), list: p.Parent(i) + 2})
}

func (c *converter) contain(i int, with container) {
	if len(c.containers) < deepest && !c.flat {
		c.containers = append(c.containers, with)
		c.until(i, func(c *converter) { c.leave() })
	}
}

func (c *converter) mark(i int, s span) {
	if c.begin(s) {
		c.until(i, func(c *converter) { c.end() })
	}
}

func (c *converter) inline(i int) (done bool) {
	p := c.page
	switch {
	case p.IsControl(i):
		return true
	case p.IsNoteMark(i):
		if number := strings.Trim(p.Text(i), "[ ]"); !c.Plain && !c.flat && strings.Trim(number, "0123456789") == "" && c.isKept(i) {
			c.text(layout.Raised(number))
		}
		return true
	case p.Is(i, "sup") && !c.Plain && p.Chars(i) <= 4 && strings.Trim(p.Text(i), "0123456789+-−") == "" && c.isKept(i):
		c.text(layout.Raised(p.Text(i)))
		return true
	case p.Is(i, "sup") && c.endsInDigit() && p.Chars(i) > 0 && p.RunsIn(i)[0].Text[0] <= '9':
		c.spaced = true
	case p.Hints(i)&layout.IsLink != 0 && !c.Plain:
		c.mark(i, span{open: "[", address: func() string { return c.address(p.Attr(i, "href")) }})
	}
	return false
}

// isKept reports whether the first text in a tag is.
func (c *converter) isKept(i int) bool {
	runs := c.page.RunsIn(i)
	return len(runs) > 0 && !c.Omit(int(runs[0].At))
}

func (c *converter) picture(i int) {
	if c.Plain {
		return
	}
	p := c.page
	if p.Attr(i, "width") == "1" && p.Attr(i, "height") == "1" && !p.Doc.HasAttr(i, "data-src") || p.IsDecoration(i) || strings.Contains(p.Attr(i, "class"), "avatar") {
		return
	}
	if address := c.address(p.Picture(i)); address != "" && !c.shown[address] {
		if c.shown == nil {
			c.shown = map[string]bool{}
		}
		c.shown[address] = true
		c.image(p.Attr(i, "alt"), address)
	}
}

var addressEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "|", "%7C", "`", "%60", `"`, "%22", "&#", "&%23")

// address returns a link's target as Markdown can hold it, or "" if it leads
// nowhere or would run a script.
func (c *converter) address(href string) string {
	if href == "" || href[0] == '#' {
		return ""
	}
	address, _ := page.ResolveIn(c.page.Doc.Encoding, c.Base, href)
	if end := strings.IndexAny(address, ":/?#"); end >= 0 && address[end] == ':' {
		switch strings.ToLower(address[:end]) {
		case "http", "https", "mailto", "tel", "ftp":
		default:
			return ""
		}
	} else if strings.Contains(address, ";") {
		address = strings.ReplaceAll(address, "&", "&amp;") // an entity could spell a scheme
	}
	return addressEscapes.Replace(address)
}
