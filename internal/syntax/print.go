package syntax

import (
	"strings"

	"github.com/websift/websift/internal/element"
)

// lineWidth is where built nodes wrap.
const lineWidth = 110

// Print returns text that parses to the same tree. Parsed nodes keep their
// line breaks and indentation; built ones are laid out for reading.
func Print(t *Template) string { return PrintNodes(t.Nodes) + "\n" }

// PrintNodes prints part of a template.
func PrintNodes(nodes []*Node) string {
	var p printer
	p.body(nodes, 0)
	return strings.TrimLeft(p.out.String(), "\n")
}

// Reflow forgets the layout of parsed nodes, so that Print lays them out anew.
// It forgets their positions too.
func Reflow(nodes []*Node) {
	Walk(nodes, func(n *Node) bool {
		n.Pos, n.Lead, n.EndLead = Pos{}, "", ""
		return true
	})
}

type printer struct {
	out    strings.Builder
	column int
}

func (p *printer) write(text string) {
	p.out.WriteString(text)
	if p.column += len(text); strings.Contains(text, "\n") {
		p.column = len(text) - strings.LastIndexByte(text, '\n') - 1
	}
}

func (p *printer) newLine(depth int) {
	if p.out.Len() > 0 {
		p.write("\n" + strings.Repeat("  ", depth))
	}
}

func (p *printer) body(nodes []*Node, depth int) {
	afterBlock := false
	for i, n := range nodes {
		if n.Pos.Line > 0 {
			p.parsed(n, depth)
			continue
		}
		room := lineWidth - 2*depth
		size := width(n, room)
		block := n.Op.HasBody() && size > room
		ownLine := block && n.Op != OpWithin || n.Op == OpSegment || n.Op == OpData || n.Op.IsDirective()
		atLineStart := p.column <= 2*depth
		if !atLineStart && (ownLine || afterBlock || mayBreakBefore(n) && p.column+clauseWidth(nodes[i:], room) > lineWidth) {
			p.newLine(depth)
		}
		if block {
			p.block(n, depth)
		} else {
			p.inline(n)
		}
		afterBlock = ownLine || block
	}
}

// mayBreakBefore keeps a tag on one line with its text and its end tag.
func mayBreakBefore(n *Node) bool {
	return n.Op == OpTag && element.CodeOf(n.Tag).IsStart() || n.Op.HasBody() && n.Op != OpWithin
}

// clauseWidth measures nodes up to the next place where a line may break.
func clauseWidth(nodes []*Node, room int) (total int) {
	for i, n := range nodes {
		if i > 0 && mayBreakBefore(n) || total > room {
			break
		}
		if n.Op == OpWithin && width(n, room) > room {
			return total + len(spell(n))
		}
		total += width(n, room)
	}
	return total
}

// width measures n on one line, and gives up once that exceeds room.
func width(n *Node, room int) int {
	total := len(spell(n))
	if n.Op.HasBody() && n.Op != OpBranch {
		total += len(n.Op.String()) + len("</>")
	}
	for _, child := range n.Body {
		if total > room || child.Op == OpSegment || child.Pos.Line > 0 && child.Op != OpBranch && strings.Contains(child.Lead, "\n") {
			return room + 1
		}
		total += width(child, room-total)
	}
	return total
}

// isImplied reports whether a child is a first branch, which has no tag.
func isImplied(parent *Node, child int) bool { return parent.Op == OpAlternative && child == 0 }

func (p *printer) end(n *Node) {
	if n.Op.HasBody() && n.Op != OpBranch {
		p.write("</" + n.Op.String() + ">")
	}
}

func (p *printer) parsed(n *Node, depth int) {
	p.write(n.Lead + spell(n))
	body := n.Body
	if n.Op == OpAlternative && len(body) > 0 {
		p.body(body[0].Body, depth+1)
		body, depth = body[1:], depth-1
	}
	p.body(body, depth+1)
	p.write(n.EndLead)
	p.end(n)
}

func (p *printer) inline(n *Node) {
	p.write(spell(n))
	for i, child := range n.Body {
		if !isImplied(n, i) {
			p.inline(child)
			continue
		}
		for _, grandchild := range child.Body {
			p.inline(grandchild)
		}
	}
	p.end(n)
}

func (p *printer) block(n *Node, depth int) {
	p.write(spell(n))
	branches := []*Node{n}
	if n.Op == OpAlternative {
		branches = n.Body
	}
	for i, branch := range branches {
		if i > 0 {
			p.newLine(depth)
			p.write(spell(branch))
		}
		if len(branch.Body) > 0 && !strings.Contains(branch.Body[0].Lead, "\n") {
			p.newLine(depth + 1)
		}
		p.body(branch.Body, depth+1)
	}
	if n.Op != OpBranch {
		p.newLine(depth)
	}
	p.end(n)
}
