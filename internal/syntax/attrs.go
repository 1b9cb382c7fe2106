package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
)

// attrNames lists what each operator takes besides note, in printing order.
var attrNames = [len(opNames)][]string{
	OpVariable: {"name", "inner", "when", "allowed_tags", "no_content", "negate", "lazy", "regex", "sub", "type", "format", "follow", "omit"},
	OpVarstart: {"name", "regex", "sub", "type", "format", "follow", "omit"},
	OpRepeated: {"name", "key", "value", "min", "max", "lazy"},
	OpEach:     {"name", "path", "key", "value", "min", "max"},
	OpData:     {"name", "path", "regex", "sub", "type", "format", "follow"},
	OpSegment:  {"required"},
	OpIgnore:   {"tags"},
	OpList:     {"paginate", "details", "link", "key", "fields"},
}

// bindPrefixes are the prefixes of a literal tag's attributes that bind a value.
var bindPrefixes = []string{"bind", "regex", "sub", "type", "format", "follow"}

// slot returns a pointer to where n keeps an operator's attribute.
func (n *Node) slot(name string) any {
	switch name {
	case "note":
		return &n.Note
	case "path":
		return &n.Path
	case "when":
		return &n.When
	case "key":
		return &n.Key
	case "value":
		return &n.Value
	case "allowed_tags", "tags":
		return &n.Tags
	case "min":
		return &n.Min
	case "max":
		return &n.Max
	case "inner":
		return &n.Inner
	case "no_content":
		return &n.NoContent
	case "negate":
		return &n.Negate
	case "lazy":
		return &n.Lazy
	case "required":
		return &n.Required
	case "paginate":
		return &n.Paginate
	case "details":
		return &n.Details
	case "fields":
		return &n.Fields
	case "link":
		return &n.Link
	}
	return n.Field.slot(name)
}

func (b *Binding) slot(name string) *string {
	switch name {
	case "regex":
		return &b.Regex
	case "sub":
		return &b.Sub
	case "type":
		return &b.Type
	case "format":
		return &b.Format
	case "follow":
		return &b.Follow
	case "omit":
		return &b.Omit
	}
	return &b.Name
}

// A parsedAttr is an attribute with its place.
type parsedAttr struct {
	Attr
	pos    Pos
	quoted bool
}

func (tok token) attrs() []parsedAttr {
	var attrs []parsedAttr
	pos := tok.pos
	for raw := range element.RawAttrs(tok.raw) {
		pos = advance(pos, tok.raw[pos.Offset-tok.pos.Offset:raw.Offset])
		rest := tok.raw[raw.Offset+len(raw.Name):]
		first := slices.IndexFunc(rest, func(c byte) bool { return c > ' ' && c != '=' })
		attrs = append(attrs, parsedAttr{
			Attr: Attr{Name: raw.Key(), Value: element.DecodeAttr(string(raw.Value)), Bare: !raw.HasValue},
			pos:  pos, quoted: rest[first] == '"' || rest[first] == '\'',
		})
	}
	// In <variable name=x/> the slash closes the tag, though HTML reads it as
	// part of the value. An address or an expression may well end in one.
	if len(attrs) > 0 && tok.raw[len(tok.raw)-2] == '/' {
		last := &attrs[len(attrs)-1]
		kind, attr, _ := strings.Cut(last.Name, ":")
		mayEndInSlash := kind == "regex" || kind == "sub" || kind == "when" || kind == "match" && (attr == "href" || attr == "src")
		if !last.quoted && !mayEndInSlash {
			last.Value = strings.TrimSuffix(last.Value, "/")
		}
	}
	return attrs
}

// vet refuses what no attribute with an effect may be.
func (p *parser) vet(attr parsedAttr, seen map[string]bool) error {
	if seen[attr.Name] {
		return p.fail(attr.pos, "keep one of them", "%s is given twice", attr.Name)
	}
	seen[attr.Name] = true
	if !attr.quoted && strings.IndexAny(attr.Value, "“”‘’„") == 0 {
		return p.fail(attr.pos, `type " or ' instead`, "the value of %s is in typographic quotes", attr.Name)
	}
	return nil
}

func (p *parser) operatorAttrs(tok token, n *Node) error {
	known := append(slices.Clone(attrNames[n.Op]), "note")
	seen := map[string]bool{}
	for _, attr := range tok.attrs() {
		if !slices.Contains(known, attr.Name) {
			hint := "it takes " + strings.Join(known, ", ")
			if meant := Nearest(attr.Name, known, 2); meant != "" {
				hint = "did you mean " + meant + "?"
			}
			return p.fail(attr.pos, hint, "<%s> has no attribute %s", n.Op, attr.Name)
		}
		if err := p.vet(attr, seen); err != nil {
			return err
		}
		if err := p.assign(n.slot(attr.Name), attr); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) assign(slot any, attr parsedAttr) error {
	switch slot := slot.(type) {
	case *bool:
		value := strings.ToLower(attr.Value)
		if *slot = value != "false"; value != "" && value != "true" && value != "false" {
			return p.fail(attr.pos, "write "+attr.Name+" alone, =true or =false", "%s is a flag, and cannot be %q", attr.Name, attr.Value)
		}
	case *int:
		var err error
		if *slot, err = strconv.Atoi(strings.TrimSpace(attr.Value)); err != nil || *slot < 0 {
			return p.fail(attr.pos, "write a whole number, 0 or more", "%s cannot be %q", attr.Name, attr.Value)
		}
	case *[]string:
		for name := range strings.FieldsFuncSeq(attr.Value, func(r rune) bool { return strings.ContainsRune(",;<> \t\n", r) }) {
			*slot = append(*slot, element.RawAttr{Name: []byte(name)}.Key())
		}
	case *string:
		kind, _, _ := strings.Cut(attr.Name, ":")
		if attr.Bare || attr.Value == "" && kind != "name" && kind != "note" {
			return p.fail(attr.pos, "write "+attr.Name+`="…"`, "%s needs a value", attr.Name)
		}
		if *slot = attr.Value; kind == "type" {
			*slot = strings.ToLower(attr.Value)
		}
	}
	return nil
}

func (p *parser) tagAttrs(tok token, n *Node) error {
	seen := map[string]bool{}
	binds := map[string]int{}
	for _, attr := range tok.attrs() {
		prefix, name, hasPrefix := strings.Cut(attr.Name, ":")
		if !hasPrefix || prefix != "match" && prefix != "starts" && !slices.Contains(bindPrefixes, prefix) {
			if meant := Nearest(prefix, append([]string{"match", "starts"}, bindPrefixes...), 1); hasPrefix && meant != "" {
				p.warn(attr.pos, "did you mean "+meant+":"+name+"?", "%s has no effect", attr.Name)
			}
			n.Attrs = append(n.Attrs, attr.Attr)
			continue
		}
		if name == "" {
			return p.fail(attr.pos, "write for example "+prefix+":href", "%s names no attribute", attr.Name)
		}
		if err := p.vet(attr, seen); err != nil {
			return err
		}
		if prefix == "match" || prefix == "starts" {
			n.Tests = append(n.Tests, Attr{name, attr.Value, attr.Bare, prefix == "starts"})
			continue
		}
		if _, ok := binds[name]; !ok {
			binds[name] = len(n.Binds)
			n.Binds = append(n.Binds, Binding{Attr: name})
		}
		if err := p.assign(n.Binds[binds[name]].slot(prefix), attr); err != nil {
			return err
		}
	}
	if len(n.Binds) > 0 {
		p.warnOfBareOptions(tok, n.Binds[0].Attr)
	}
	return nil
}

// warnOfBareOptions finds a variable's options on a tag that binds an
// attribute, where they would be ignored like any other attribute.
func (p *parser) warnOfBareOptions(tok token, bound string) {
	for _, attr := range tok.attrs() {
		// An <input> has a type of its own.
		if attr.Name == "type" && slices.Contains([]string{"int", "price"}, attr.Value) ||
			attr.Name == "type" && bound != "value" && slices.Contains([]string{"number", "date", "url"}, attr.Value) ||
			slices.Contains([]string{"regex", "sub", "format", "follow"}, attr.Name) {
			p.warn(attr.pos, "did you mean "+attr.Name+":"+bound+"?", "%s has no effect", attr.Name)
		}
	}
}
