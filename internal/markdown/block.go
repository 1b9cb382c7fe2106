package markdown

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
)

// code writes a code span, unless the tag holds blocks or links.
func (c *converter) code(i int) (done bool) {
	p := c.page
	if c.Plain || p.Lines(i) != 1 || p.Holds(i, "pre", "a") {
		return false
	}
	if c.isKept(i) {
		c.spaced = c.spaced || p.Doc.Elements[i+1].SpaceBefore()
		c.codeSpan(p.Text(i))
	}
	return true
}

func (w *writer) codeSpan(text string) {
	if w.plain || w.flat && strings.Contains(text, "|") || !w.spaced && w.gap == noGap && strings.HasSuffix(string(w.out[max(len(w.out)-1, 0):]), "`") {
		w.text(text)
		return
	}
	w.prepare('`')
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	w.out = append(w.out, fence+text+fence...)
}

// fenceFor returns more backticks than the text has in a row.
func fenceFor(text string, least int) string {
	row := 0
	for i := range len(text) {
		if row++; text[i] != '`' {
			row = 0
		}
		least = max(least, row+1)
	}
	return strings.Repeat("`", least)
}

// formula writes MathML as the TeX that it was made from, where the page says.
func (c *converter) formula(i int) (done bool) {
	p := c.page
	source := p.Attr(i, "alttext")
	for note := range p.Tags(i, "annotation") {
		source = p.Text(note)
	}
	if source != "" && c.isKept(i) {
		c.codeSpan(source)
	}
	return source != ""
}

func (c *converter) codeBlock(pre int) {
	text := strings.TrimLeft(strings.TrimRight(c.preformatted(pre), " \t\n"), "\n")
	if text == "" || !c.isKept(pre) {
		return
	}
	if c.flat || c.heading > 0 {
		c.codeSpan(element.Canonical(text))
		return
	}
	if !c.Plain {
		fence := fenceFor(text, 3)
		text = fence + c.language(pre) + "\n" + text + "\n" + fence
	}
	c.lines(text)
}

// lines writes a block that is ready, inside the containers.
func (w *writer) lines(text string) {
	w.blockEdge()
	w.startLine()
	for line := range strings.Lines(text) {
		if w.out = append(w.out, strings.TrimSuffix(line, "\n")...); strings.HasSuffix(line, "\n") {
			w.newLine()
		}
	}
	w.blockEdge()
}

// preformatted returns a tag's text with its white space, which lies between the elements.
func (c *converter) preformatted(pre int) string {
	p := c.page
	var text strings.Builder
	written, pending := int(p.Doc.Elements[pre].End), false
	write := func(raw []byte) {
		if pending && len(raw) > 0 && raw[0] != '\n' && raw[0] != '\r' && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		pending = pending && len(raw) == 0
		text.WriteString(html.UnescapeString(string(raw)))
	}
	for i := pre + 1; i < p.End(pre); i++ {
		e := p.Doc.Elements[i]
		write(p.Doc.Source[written:e.Start])
		switch {
		case p.IsText(i):
			write(p.Doc.Raw(i))
		case p.Is(i, "br"):
			text.WriteByte('\n')
		case p.Hints(i)&(layout.Unseen|layout.IsInert|layout.IsButton) != 0 || p.IsTag(i) && p.IsControl(i):
			i = p.Doc.OuterEnd(i) - 1
		case e.BreaksWords():
			pending = true
		}
		written = int(p.Doc.Elements[i].End)
	}
	return lineEnds.Replace(text.String())
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

// language reads the class by which highlighters name it, in or around a <pre>.
func (c *converter) language(pre int) string {
	p := c.page
	for _, i := range [...]int{min(pre+1, p.Len()-1), pre, p.Parent(pre), p.Parent(p.Parent(pre))} {
		names := []string{p.Attr(i, "data-language"), p.Attr(i, "data-lang")}
		for class := range strings.FieldsSeq(strings.ReplaceAll(p.Attr(i, "class"), "brush: ", "lang-")) {
			for _, prefix := range [...]string{"language-", "lang-", "highlight-source-", "highlight-"} {
				if name, ok := strings.CutPrefix(class, prefix); ok {
					names = append(names, name)
				}
			}
		}
		for _, name := range names {
			if name = strings.ToLower(name); name != "" && name != "default" && name != "none" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789+#-") == "" {
				return name
			}
		}
	}
	return ""
}

// table writes a table of data. Any other is left to be read as blocks.
func (c *converter) table(i int) (done bool) {
	p := c.page
	if c.flat || c.heading > 0 || p.Holds(i, "pre", "table") {
		return false
	}
	g, ok, _ := p.DataGrid(i) // with too many spans it is no grid
	if !ok {
		return false
	}
	if g.Caption != layout.Root {
		caption := converter{page: p, Options: c.Options, writer: writer{plain: c.Plain}}
		if caption.convert(g.Caption+1, p.End(g.Caption)); len(caption.out) > 0 {
			c.lines(caption.String())
		}
	}
	var rows []string
	names := g.Names()
	if c.Plain && len(g.Header) > 0 {
		rows = append(rows, strings.Join(names, "\t"))
	} else if !c.Plain {
		for column, name := range names {
			cell := writer{flat: true}
			cell.text(name)
			names[column] = cell.String()
		}
		rows = append(rows, "| "+strings.Join(names, " | ")+" |", "|"+strings.Repeat(" --- |", len(names)))
	}
	for _, row := range g.Body {
		rows = append(rows, c.row(row))
	}
	c.lines(strings.Join(rows, "\n"))
	return true
}

// row writes a cell that spans columns in the first of them.
func (c *converter) row(cells []int) string {
	texts := make([]string, len(cells))
	for column, i := range cells {
		if i == layout.Root || column > 0 && i == cells[column-1] {
			continue
		}
		cell := converter{page: c.page, Options: c.Options, writer: writer{plain: c.Plain, flat: true}}
		if cell.convert(i+1, c.page.End(i)); len(cell.out) == 0 {
			cell.text(c.page.CellText(i))
		}
		texts[column] = cell.String()
	}
	if c.Plain {
		return strings.Join(texts, "\t")
	}
	return "| " + strings.Join(texts, " | ") + " |"
}
