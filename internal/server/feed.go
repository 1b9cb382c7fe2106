package server

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"net/http"
	"strings"
	"time"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

const (
	feedPath = "/api/v1/changes.atom"
	atomType = "application/atom+xml; charset=utf-8"
)

// An atomFeed is the part of RFC 4287 that is used.
type atomFeed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Updated time.Time   `xml:"updated"`
	Author  string      `xml:"author>name"`
	Self    atomLink    `xml:"link"`
	Entries []atomEntry `xml:"entry"`
}

type atomLink struct {
	Relation string `xml:"rel,attr"`
	Href     string `xml:"href,attr"`
}

type atomEntry struct {
	ID      string     `xml:"id"`
	Title   string     `xml:"title"`
	Updated time.Time  `xml:"updated"`
	Links   []atomLink `xml:"link"`
	Content struct {
		Type string `xml:"type,attr"`
		HTML string `xml:",chardata"`
	} `xml:"content"`
}

func (s *Server) feed(r *http.Request) (any, error) {
	p := parametersOf(r, "template", "limit")
	filter := store.ChangeFilter{Template: p.Get("template"), NewestFirst: true, Limit: p.pageSize()}
	if p.err != nil {
		return nil, p.err
	}
	things, _, err := s.changedThings(r, filter)
	feed := &atomFeed{
		ID: "http://" + r.Host + r.URL.RequestURI(), Title: "Changes in " + cmp.Or(filter.Template, "websift"), Author: "websift",
		Updated: time.Unix(0, 0).UTC(), Self: atomLink{"self", "changes.atom?" + r.URL.RawQuery},
	}
	for _, changes := range things {
		entry := entryOf(changes)
		if feed.Entries = append(feed.Entries, entry); entry.Updated.After(feed.Updated) {
			feed.Updated = entry.Updated
		}
	}
	return feed, err
}

// entryOf tells of one record or product.
func entryOf(changes []store.Change) (entry atomEntry) {
	first := changes[0]
	entry.ID, entry.Updated = fmt.Sprintf("urn:websift:change:%d-%d", first.At.UnixMilli(), first.Cursor), first.At
	entry.Title = strings.ToUpper(first.Kind[:1]) + first.Kind[1:] + ": " + first.Title
	for _, address := range []string{first.Key, first.Source} {
		if page.IsURL(address) && entry.Links == nil {
			entry.Links = []atomLink{{"alternate", page.Redact(address)}}
		}
	}
	var lines []string
	line := func(field, text string) {
		lines = append(lines, "<li>"+html.EscapeString(field+": "+text)+"</li>")
	}
	for _, change := range changes {
		if change.Kind == store.Changed {
			line(change.Field, valueText(change.Old)+" → "+valueText(change.New))
			continue
		}
		fields, isNew := change.New.(record.Object)
		if !isNew {
			fields, _ = change.Old.(record.Object)
		}
		for _, field := range fields {
			if !record.Absent(field.Value) {
				line(field.Name, valueText(field.Value))
			}
		}
	}
	entry.Content.Type, entry.Content.HTML = "html", "<ul>"+strings.Join(lines, "")+"</ul>"
	return entry
}

func valueText(value any) string {
	if record.Absent(value) {
		return "nothing"
	}
	return record.Object{{Value: value}}.Key("")
}

func (f *atomFeed) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", atomType)
	_, _ = w.Write([]byte(xml.Header)) // a caller who left needs no answer
	_ = xml.NewEncoder(w).Encode(f)
}
