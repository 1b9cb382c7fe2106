// Package fields extracts the same four fields with a template and with goquery.
package fields

import (
	"bytes"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// Template asks for every <h2>, so it has to scan the whole of each page.
const Template = `<segment><title><variable name=title></segment>
<segment><h1><variable name=heading inner></segment>
<segment><meta match:name=description bind:content=description></segment>
<segment><sift:each><h2><variable name=sections inner></sift:each></segment>
`

// Fields is what both tools extract.
type Fields struct {
	Title       string   `json:"title"`
	Heading     string   `json:"heading"`
	Description string   `json:"description"`
	Sections    []string `json:"sections"`
}

var (
	title       = goquery.Single("title")
	heading     = goquery.Single("h1")
	description = goquery.Single(`meta[name="description"]`)
)

// WithGoquery takes the page to be UTF-8, and so is spared decoding it.
func WithGoquery(html []byte) (Fields, error) {
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(html))
	if err != nil {
		return Fields{}, err
	}
	f := Fields{
		Title:       text(doc.FindMatcher(title)),
		Heading:     text(doc.FindMatcher(heading)),
		Description: tidy(doc.FindMatcher(description).AttrOr("content", "")),
	}
	for _, section := range doc.Find("h2").EachIter() {
		if name := text(section); name != "" {
			f.Sections = append(f.Sections, name)
		}
	}
	return f, nil
}

// text leaves out scripts and styles, as a template does.
func text(s *goquery.Selection) string {
	s.Find("script, style").Remove()
	return tidy(s.Text())
}

func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }
