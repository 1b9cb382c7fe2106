package syntax

import (
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
)

const emptyComment = "<!-- -->"

// Describe spells a node for a message: without its body, its note and the
// attributes that have no effect.
func Describe(n *Node) string {
	if n.Op == OpText {
		return strconv.Quote(n.Text)
	}
	plain := *n
	plain.Note, plain.Attrs, plain.Text = "", nil, ""
	return spell(&plain)
}

// spell returns a node's text or start tag.
func spell(n *Node) string {
	var b strings.Builder
	switch {
	case n.Op == OpText:
		return escapeText(n.Text)
	case n.Op == OpTag && n.Text != "":
		return n.Text
	case n.Tag == "!--":
		return emptyComment
	case n.Op == OpTag:
		b.WriteString("<" + n.Tag)
		spellTagAttrs(&b, n)
	default:
		b.WriteString("<" + n.Op.String())
		spellOperatorAttrs(&b, n)
	}
	return b.String() + ">"
}

func spellTagAttrs(b *strings.Builder, n *Node) {
	for _, attr := range n.Attrs {
		spellAttr(b, attr)
	}
	for _, test := range n.Tests {
		prefix := "match:"
		if test.Starts {
			prefix = "starts:"
		}
		spellAttr(b, Attr{Name: prefix + test.Name, Value: test.Value, Bare: test.Bare})
	}
	for _, bind := range n.Binds {
		for _, prefix := range bindPrefixes {
			if value := *bind.slot(prefix); value != "" {
				spellAttr(b, Attr{Name: prefix + ":" + bind.Attr, Value: value})
			}
		}
	}
}

func spellOperatorAttrs(b *strings.Builder, n *Node) {
	for _, name := range attrNames[n.Op] {
		switch slot := n.slot(name).(type) {
		case *bool:
			if *slot {
				spellAttr(b, Attr{Name: name, Bare: true})
			}
		case *int:
			if name == "min" && *slot > 0 || name == "max" && *slot != Unlimited {
				spellAttr(b, Attr{Name: name, Value: strconv.Itoa(*slot)})
			}
		case *[]string:
			if len(*slot) > 0 {
				spellAttr(b, Attr{Name: name, Value: strings.Join(*slot, ",")})
			}
		case *string:
			if *slot != "" {
				spellAttr(b, Attr{Name: name, Value: *slot})
			}
		}
	}
	if n.Note != "" {
		spellAttr(b, Attr{Name: "note", Value: n.Note})
	}
}

func spellAttr(b *strings.Builder, attr Attr) {
	if strings.HasPrefix(attr.Name, "=") {
		b.WriteString(" /") // or it would give a value to the name before it
	}
	b.WriteString(" " + attr.Name)
	if attr.Bare {
		return
	}
	value := attr.Value
	if element.DecodeAttr(value) != strings.ReplaceAll(value, "\r", "\n") {
		value = strings.ReplaceAll(value, "&", "&amp;")
	}
	value = strings.NewReplacer("\r", "&#13;", "\u00a0", "&nbsp;", "\x00", "\ufffd").Replace(strings.ToValidUTF8(value, "\ufffd"))
	switch {
	case value != "" && !strings.ContainsAny(value, " \t\n\f\"'`<>=/\\&“”‘’„"):
		b.WriteString("=" + value)
	case strings.Contains(value, `"`) && !strings.Contains(value, "'"):
		b.WriteString("='" + value + "'")
	default:
		b.WriteString(`="` + strings.ReplaceAll(value, `"`, "&quot;") + `"`)
	}
}

func escapeText(text string) string {
	if element.Decode(text) != text {
		text = strings.ReplaceAll(text, "&", "&amp;")
	}
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
	return strings.ReplaceAll(strings.ReplaceAll(text, "<", "&lt;"), "\ufeff", "&#xFEFF;")
}
