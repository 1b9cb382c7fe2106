package embedded

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/websift/websift/internal/element"
)

// Text returns what a reader would see of a value: a string without its markup
// and entities, or a number's digits. An array gives its first item's text, and
// an object that of the first of the keys, or of "@value", that has one.
func (v *Value) Text(keys ...string) string {
	switch v = v.First(); v.Kind() {
	case String:
		return plainText(v.text)
	case Number:
		return withoutExponent(v.text)
	case Object:
		for _, key := range keys {
			if text := v.Prop(key).Text(); text != "" {
				return text
			}
		}
		return v.Get("@value").Text()
	default:
		return v.Raw()
	}
}

// Scalar returns the string, number or boolean that v stands for, or nil: v
// itself, an array's first item, or the "@value" of JSON-LD.
func (v *Value) Scalar() *Value {
	if v = v.First(); v.Kind() == Object {
		v = v.Get("@value")
	}
	if !v.IsScalar() {
		return nil
	}
	return v
}

// HasText reports whether v stands for a scalar that is not blank.
func (v *Value) HasText() bool { return strings.TrimSpace(v.Scalar().Raw()) != "" }

// HasMarkup reports whether v is a string of HTML.
func (v *Value) HasMarkup() bool { return v.Kind() == String && isMarkup(v.text) }

// Only an end tag or a common void one shows markup: "List<Item>" is text.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)</[a-z][a-z0-9]*>|<(?:br|hr) ?/?>|<(?:p|li)>|<img\s`)
})

var entity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&(?:amp;)?#?\w{2,10};`) })

func isMarkup(text string) bool { return strings.Contains(text, "<") && markup().MatchString(text) }

func plainText(text string) string {
	if !isMarkup(text) && strings.Contains(text, "&") && strings.Contains(text, ";") {
		// Publishing systems escape once too often, and some escape whole paragraphs.
		text = entity().ReplaceAllStringFunc(text, func(name string) string {
			if decoded := html.UnescapeString(strings.Replace(name, "&amp;", "&", 1)); !strings.HasSuffix(decoded, ";") {
				return decoded
			}
			return strings.Replace(name, "&amp;", "&", 1)
		})
	}
	if !isMarkup(text) {
		return element.Canonical(text)
	}
	doc := element.Scan([]byte(text))
	defer doc.Release()
	return doc.Visible(0, doc.Len())
}

// withoutExponent spells 1.5e3 as 1500, unless that takes very many digits.
func withoutExponent(number string) string {
	const longest = 40
	if !strings.ContainsAny(number, "eE") {
		return number
	}
	x, err := strconv.ParseFloat(number, 64)
	if plain := strconv.FormatFloat(x, 'f', -1, 64); err == nil && len(plain) <= longest {
		return plain
	}
	return number
}
