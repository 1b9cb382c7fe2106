package syntax

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/websift/websift/internal/element"
)

// MaxNesting is how deep operators may nest by default.
const MaxNesting = 200

// maxWarnings keeps a page that was given as a template from flooding the screen.
const maxWarnings = 20

// Parse reads a template. The name appears in messages, and an error is a
// *Diagnostic.
func Parse(name, source string) (*Template, error) { return ParseNested(name, source, MaxNesting) }

// ParseNested is Parse with another limit on nesting.
func ParseNested(name, source string, maxNesting int) (*Template, error) {
	source = strings.TrimPrefix(source, "\ufeff")
	source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
	source = withPlainSpaces(source)
	t := &Template{Name: name, source: source}
	if !utf8.ValidString(source) || strings.Contains(source, "\x00") {
		return nil, t.Diagnose(Pos{}, "the template is not UTF-8 text", "save it as UTF-8")
	}
	root := &Node{Op: OpBranch}
	p := parser{
		lexer:    lexer{src: []byte(source), pos: Pos{Line: 1, Column: 1}},
		template: t, maxNesting: maxNesting, open: []*Node{root},
	}
	for tok, ok := p.next(); ok; tok, ok = p.next() {
		if err := p.take(tok); err != nil {
			return nil, err
		}
	}
	if n := p.innermost(); n != root {
		return nil, t.Diagnose(n.Pos, fmt.Sprintf("<%s> is never closed", n.Op), fmt.Sprintf("add </%s>", n.Op))
	}
	t.Nodes = root.Body
	if err := Check(t); err != nil {
		return nil, err
	}
	return t, nil
}

type parser struct {
	lexer
	template   *Template
	maxNesting int
	open       []*Node // the root, then each open operator
	rawDepth   int     // len(open) where raw text began
	spare      string  // white space that the next node inherits
}

func (p *parser) innermost() *Node { return p.open[len(p.open)-1] }

// parent returns the node whose body grows now.
func (p *parser) parent() *Node {
	n := p.innermost()
	if n.Op == OpAlternative {
		return n.Body[len(n.Body)-1]
	}
	return n
}

func (p *parser) add(n *Node) {
	parent := p.parent()
	parent.Body = append(parent.Body, n)
}

func (p *parser) fail(pos Pos, hint, format string, args ...any) error {
	return p.template.Diagnose(pos, fmt.Sprintf(format, args...), hint)
}

func (p *parser) warn(pos Pos, hint, format string, args ...any) {
	if t := p.template; len(t.Warnings) < maxWarnings {
		t.Warnings = append(t.Warnings, t.Diagnose(pos, fmt.Sprintf(format, args...), hint))
	}
}

func (p *parser) take(tok token) error {
	tok.lead, p.spare = tok.lead+p.spare, ""
	if tok.code == element.Text {
		p.text(tok)
		return nil
	}
	if tok.unclosed {
		if tok.code == element.Comment {
			return p.fail(tok.pos, "end it with -->", "the template ends inside this comment")
		}
		return p.fail(tok.pos, "a closing quote or > is missing", "the template ends inside this tag")
	}
	name, isEnd := strings.CutPrefix(tok.name, "/")
	op, isOperator := operator(name)
	switch {
	case !isOperator && strings.HasPrefix(name, "sift:"):
		return p.fail(tok.pos, "this version has <sift:data>, <sift:each>, <sift:list> and <sift:within>",
			"unknown operator <%s>: the prefix sift: is reserved", tok.name)
	case !isOperator:
		return p.literal(tok, name)
	case isEnd:
		return p.close(tok, op)
	}
	return p.operator(tok, op)
}

func (p *parser) text(tok token) {
	raw := string(tok.raw)
	if tok.pos.Offset >= p.rawUntil {
		raw = strings.ReplaceAll(raw, "</>", "")
	}
	// A no-break space at either end still parts words when <ignore> joins texts.
	padded := element.Decode("|" + raw + "|")
	if strings.HasPrefix(padded, "| ") && tok.lead == "" {
		tok.lead = " "
	}
	if text := element.Decode(raw); text == "" {
		p.spare = tok.lead
	} else {
		p.add(&Node{Op: OpText, Pos: tok.pos, Lead: tok.lead, Text: text})
		if strings.HasSuffix(padded, " |") {
			p.spare = " "
		}
	}
}

func (p *parser) literal(tok token, name string) error {
	n := &Node{Op: OpTag, Pos: tok.pos, Lead: tok.lead, Tag: tok.name}
	p.add(n)
	if tok.code == element.Comment || tok.code == element.Doctype {
		if !bytes.Equal(tok.raw, []byte(emptyComment)) {
			n.Text = string(tok.raw)
		}
		return nil
	}
	if tok.code.HoldsRawText() {
		p.rawDepth = len(p.open)
	}
	if tok.code.StartTag() == element.Other {
		if meant := Nearest(name, opNames[:], 1); meant != "" {
			p.warn(tok.pos, fmt.Sprintf("did you mean <%s>?", strings.Replace(tok.name, name, meant, 1)),
				"<%s> is no operator, so it matches only a tag of that name", tok.name)
		}
	}
	return p.tagAttrs(tok, n)
}

func (p *parser) operator(tok token, op Op) error {
	n := &Node{Op: op, Pos: tok.pos, Lead: tok.lead}
	if op == OpRepeated || op == OpEach {
		n.Max = Unlimited
	}
	if err := p.operatorAttrs(tok, n); err != nil {
		return err
	}
	switch {
	case op == OpBranch:
		return p.branch(n)
	case op.HasBody():
		if len(p.open) > p.maxNesting {
			return p.fail(tok.pos, "raise it with --max-nesting", "operators nest deeper than the limit of %d", p.maxNesting)
		}
		p.add(n)
		p.open = append(p.open, n)
		if op == OpAlternative {
			n.Body = []*Node{{Op: OpBranch, Pos: tok.pos}}
		}
	default:
		p.add(n)
		// Raw text is one element, so whatever follows a variable lies beyond it.
		if op == OpVariable {
			p.leaveRawText()
		}
	}
	return nil
}

func (p *parser) branch(n *Node) error {
	alternative := p.innermost()
	if alternative.Op != OpAlternative {
		if p.isOpen(OpAlternative) {
			return p.stillOpen(n.Pos, "<altitem> starts no branch")
		}
		return p.fail(n.Pos, "write <alternative>…<altitem>…</alternative>", "<altitem> stands outside any <alternative>")
	}
	if len(alternative.Body) == 1 && len(p.parent().Body) == 0 {
		p.warn(n.Pos, "<altitem> goes between branches; remove this one", "the first branch is empty, and is tried first")
	}
	alternative.Body = append(alternative.Body, n)
	if len(p.open) <= p.rawDepth {
		p.leaveRawText()
	}
	return nil
}

func (p *parser) close(tok token, op Op) error {
	n := p.innermost()
	switch {
	case !op.HasBody() || op == OpBranch:
		return p.fail(tok.pos, "remove it", "<%s> takes no end tag", op)
	case n.Op != op && p.isOpen(op):
		return p.stillOpen(tok.pos, fmt.Sprintf("</%s> closes nothing", op))
	case n.Op != op:
		return p.fail(tok.pos, fmt.Sprintf("remove it, or add <%s> before it", op), "</%s> closes nothing: no <%s> is open", op, op)
	}
	if len(p.open) <= p.rawDepth {
		p.leaveRawText()
	}
	n.EndLead = tok.lead
	p.open = p.open[:len(p.open)-1]
	return nil
}

func (p *parser) isOpen(op Op) bool {
	return slices.ContainsFunc(p.open, func(n *Node) bool { return n.Op == op })
}

func (p *parser) stillOpen(pos Pos, what string) error {
	n := p.innermost()
	return p.fail(pos, fmt.Sprintf("close it with </%s> first", n.Op), "%s: <%s> from line %d is still open", what, n.Op, n.Pos.Line)
}
