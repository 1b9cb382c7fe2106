package embedded

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/websift/websift/internal/page"
)

// feedKeys gives the elements of RSS and Atom the same plain names. The others keep their own.
var feedKeys = map[string]string{
	"link": "url", "pubDate": "date", "published": "date", "creator": "author", "guid": "id",
	"description": "summary", "encoded": "text", "content": "text", "thumbnail": "image", "category": "categories",
}

// A feedPart is a child of an entry.
type feedPart struct {
	XMLName  xml.Name
	Text     string `xml:",chardata"`
	Inner    string `xml:",innerxml"`
	Type     string `xml:"type,attr"`
	Relation string `xml:"rel,attr"`
	Href     string `xml:"href,attr"`
	URL      string `xml:"url,attr"`
	Term     string `xml:"term,attr"`
	Name     string `xml:"name"`
}

func (p feedPart) keyAndText() (key, text string) {
	switch key = cmp.Or(feedKeys[p.XMLName.Local], p.XMLName.Local); {
	case p.Type == "xhtml":
		return key, strings.TrimSpace(p.Inner)
	case key == "url" && p.Relation != "" && p.Relation != "alternate":
		key = p.Relation
	case key == "text" && p.URL != "":
		key = "media"
	}
	return key, cmp.Or(p.Href, p.URL, p.Term, strings.TrimSpace(p.Name), strings.TrimSpace(p.Text))
}

// readFeed returns the entries of an RSS or Atom feed as {"items": […]}, and nil for any other page.
func (d *Data) readFeed() *Value {
	if !page.IsFeed(d.doc.Source) {
		return nil
	}
	decoder := xml.NewDecoder(bytes.NewReader(d.doc.Source))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, utf8 io.Reader) (io.Reader, error) { return utf8, nil }
	var items []*Value
	for {
		token, err := decoder.Token()
		if tag, ok := token.(xml.StartElement); ok && (tag.Name.Local == "item" || tag.Name.Local == "entry") {
			var entry struct {
				Parts []feedPart `xml:",any"`
			}
			if err = decoder.DecodeElement(&entry, &tag); err == nil {
				items = append(items, feedItem(entry.Parts))
			}
		}
		if errors.Is(err, io.EOF) && items != nil {
			feed := newValue(Object, -1)
			feed.add("items", arrayOf(items))
			return feed
		}
		if err != nil {
			// Its markup is read more leniently, and so loses no entry.
			if !errors.Is(err, io.EOF) {
				d.warn(func() string { return fmt.Sprint("the feed is read as markup: ", err) })
			}
			return nil
		}
	}
}

func feedItem(parts []feedPart) *Value {
	var found groups
	hasDate := slices.ContainsFunc(parts, func(p feedPart) bool { key, _ := p.keyAndText(); return key == "date" })
	for _, part := range parts {
		key, text := part.keyAndText()
		if key == "updated" && !hasDate {
			key = "date"
		}
		if text != "" {
			found.add(key, newString(text, -1))
		}
	}
	return found.object(-1, oneOrMany)
}
