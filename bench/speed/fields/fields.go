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
		Title:       tidy(doc.FindMatcher(title).Text()),
		Heading:     tidy(doc.FindMatcher(heading).Text()),
		Description: tidy(doc.FindMatcher(description).AttrOr("content", "")),
	}
	for _, section := range doc.Find("h2").EachIter() {
		if text := tidy(section.Text()); text != "" {
			f.Sections = append(f.Sections, text)
		}
	}
	return f, nil
}

func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }
