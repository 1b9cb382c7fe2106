package match

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/markdown"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A Link is the value of a binding with follow=, until its page is fetched.
type Link struct {
	URL string
	// Template is the path as the template gives it.
	Template string
}

// A value is a compiled binding.
type value struct {
	syntax.Binding
	typ     record.Type
	resolve bool
	regex   *regexp.Regexp
	sub     *syntax.Substitution
	outputs []output
}

// An output is one field that a binding fills.
type output struct {
	target
	// groups of the expression, of which the first that took part is the text.
	groups []int
}

var urlAttrs = []string{"href", "src", "action", "formaction", "poster", "cite", "data", "background", "longdesc", "xlink:href"}

// value returns nil for a binding that fills no field.
func (p *planner) value(n *syntax.Node, b syntax.Binding, at context) (v *value, err error) {
	names := b.Names()
	if len(names) == 0 {
		return nil, nil
	}
	v = &value{Binding: b, typ: b.RecordType(), resolve: b.Type == "" && slices.Contains(urlAttrs, b.Attr)}
	if b.Regex != "" {
		if v.regex, err = regexp.Compile(b.Regex); err != nil {
			return nil, err
		}
	}
	if b.Sub != "" {
		if v.sub, err = syntax.ParseSub(b.Sub); err != nil {
			return nil, err
		}
	}
	c := column{node: n, form: form{typ: v.typ, follows: b.Follow != ""}}
	if at.list != 0 {
		c.kind = record.List
	}
	if v.resolve && b.Regex+b.Sub+b.Follow == "" {
		c.typ, c.guessed = record.URL, true
	}
	for _, c.name = range names {
		t, err := p.target(c, at)
		if err != nil {
			return nil, err
		}
		v.outputs = append(v.outputs, output{t, v.groups(c.name)})
	}
	return v, nil
}

func (v *value) groups(name string) (groups []int) {
	if v.regex == nil {
		return nil
	}
	for i, group := range v.regex.SubexpNames() {
		if group == name {
			groups = append(groups, i)
		}
	}
	if groups == nil {
		return []int{min(v.regex.NumSubexp(), 1)}
	}
	return groups
}

// A reader converts the values of one page.
type reader struct {
	doc *element.Doc
	url string
	// datum is the value that a path has found, while it is bound.
	datum *embedded.Value
	// Finding these costs a pass over the page, which most templates can spare.
	base, language *string
}

func (r *reader) baseURL() string {
	if r.base == nil {
		r.base = &r.url
		if href, ok := r.doc.Base(); ok {
			if base, ok := page.Resolve(r.url, href); ok {
				r.base = &base
			}
		}
	}
	return *r.base
}

// text returns what a binding's conversions start from.
func (r *reader) text(v *value, from, to int) string {
	switch {
	case r.datum != nil && v.typ == record.Markdown:
		return markdown.OfDatum(r.datum, markdown.Options{Base: r.baseURL()})
	case r.datum != nil:
		return DataText(r.datum, v.Binding)
	case v.Attr != "":
		text, _ := r.doc.Attr(from, v.Attr)
		if v.resolve && element.Canonical(text) != "" {
			text, _ = page.ResolveIn(r.doc.Whole().Encoding, r.baseURL(), text)
		}
		if v.typ == record.Markdown {
			return markdown.OfText(text, markdown.Options{})
		}
		return element.Canonical(text)
	case v.typ == record.HTML:
		return r.doc.HTML(from, to)
	case v.typ == record.Markdown || v.Omit != "":
		return Passage(r.doc, from, to, v.Binding, r.baseURL())
	case v.typ == record.Text || v.regex != nil || v.sub != nil: // expressions are written for the plain text
		return r.doc.Visible(from, to)
	}
	return TextFor(r.doc, from, to, v.typ, r.context(v))
}

// TextFor returns the text from which a run of elements is converted to a
// type: with cents raised, and without a struck or hidden price beside another.
func TextFor(doc *element.Doc, from, to int, of record.Type, context record.Context) string {
	switch of {
	case record.Price:
		return layout.PriceText(doc, from, to, context)
	case record.Int, record.Number, record.Date:
		return doc.Figures(from, to, false)
	default:
		return doc.Visible(from, to)
	}
}

func (r *reader) context(v *value) record.Context {
	if r.language == nil {
		r.language = new(r.doc.Language())
	}
	return record.Context{Format: v.Format, Language: *r.language, URL: r.baseURL(), Encoding: r.doc.Whole().Encoding}
}

// convert returns the value of one output; found is where the expression matched.
// A doubtful value comes together with an error.
func (r *reader) convert(v *value, out output, text string, found []int, from, to int) (any, error) {
	if v.regex != nil {
		whole := text
		text = ""
		for _, group := range out.groups {
			if found != nil && found[2*group] >= 0 {
				text = cmp.Or(text, whole[found[2*group]:found[2*group+1]])
			}
		}
	}
	if v.sub != nil && text != "" {
		text = v.sub.Apply(text)
	}
	if v.typ != record.HTML {
		text = strings.TrimFunc(text, element.IsSpace)
	}
	switch {
	case text == "":
		return nil, nil
	case v.typ == record.Text || v.typ == record.HTML || v.typ == record.Markdown:
		return text, nil
	}
	if v.Regex+v.Sub != "" && v.Attr == "" && r.datum == nil && (v.typ == record.Price || v.typ == record.Int || v.typ == record.Number) {
		text = r.doc.PartDigits(text, from, to, v.typ == record.Price)
	}
	context := r.context(v)
	context.Format = DataFormat(r.datum, v.Binding)
	converted, err := record.Convert(text, v.typ, context)
	if price, ok := converted.(money.Price); ok {
		if why := record.PriceDoubt(text, price, context); why != "" {
			return price, errors.New(why)
		}
	}
	if url, ok := converted.(string); ok && v.Follow != "" {
		return Link{url, v.Follow}, err
	}
	return converted, err
}
