package induce

import (
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/content"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/record"
)

// nameArticle names the fields that hold what a reader takes for the pages'
// author, date and text, unless the pages label them.
func (s *scope) nameArticle() {
	const pagesRead, shortestText = 3, 400
	votes := map[*field]map[string]int{}
	units := s.units[:min(len(s.units), pagesRead)]
	for _, u := range units {
		reading, all := content.Read(layout.Of(u.Doc.Whole())), u.contentIn(u.lo, u.hi)
		for _, f := range s.fields {
			c := f.cells[u.index]
			if !c.filled() || f.named >= fromHeadline || f.columns() > 1 || f.isAddress() {
				continue
			}
			text, own := strings.Join(c.values, ", "), 0.0
			for _, r := range c.ranges {
				own += u.contentIn(r[0], r[1])
			}
			day, _ := record.Convert(text, record.Date, record.Context{})
			if votes[f] == nil {
				votes[f] = map[string]int{}
			}
			switch {
			case own > shortestText && 2*own > all:
				votes[f]["text"]++
			case reading.Author != "" && strings.Contains(text, reading.Author) && len(text) < len(reading.Author)+10:
				votes[f]["author"]++
			case reading.Date != "" && f.moment > 0.5 && strings.HasPrefix(fmt.Sprint(day), reading.Date):
				votes[f]["date"]++
			}
		}
	}
	for _, role := range []string{"author", "date", "text"} {
		if at := slices.IndexFunc(s.fields, func(f *field) bool { return 2*votes[f][role] > len(units) }); at >= 0 {
			f := s.fields[at]
			// A class that says what kind of text it is, such as "instructions", is the better name.
			if meaning, whole := layout.Meaning(f.name); role != "text" || !whole || meaning == role {
				f.name, f.named, f.score = role, fromRole, f.score+weights.label
			}
		}
	}
}

// contentIn returns how many bytes of main content the elements from up to to are likely to hold.
func (s *sheet) contentIn(from, to int) (chars float64) {
	for _, run := range s.Runs()[s.RunsBefore(from):s.RunsBefore(to)] {
		chars += float64(len(run.Text)) * float64(s.Content(int(run.At)))
	}
	return chars
}
