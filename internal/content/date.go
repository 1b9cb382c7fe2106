package content

import (
	"cmp"
	"regexp"
	"sync"
	"time"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
)

var (
	updatedWords  = lexicon.Of("content.updated")
	dateInAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)\b`) })
)

// findDate returns the day of publication, or failing that of the last change.
func (r *Reading) findDate() string {
	declared := r.day(r.work.Prop("datePublished").Text())
	for _, name := range lexicon.List("content.meta-date") {
		if declared == "" {
			declared = r.day(r.meta(name))
		}
	}
	published, updated := r.shownDates()
	// The two differ by a day where the declared time is in another zone.
	if declared != "" && !areNeighbours(declared, published) {
		return declared
	}
	inAddress := ""
	if m := dateInAddress().FindStringSubmatch(r.base); m != nil {
		inAddress = r.day(m[1] + "-" + m[2] + "-" + m[3])
	}
	return cmp.Or(published, inAddress, r.day(r.work.Prop("dateCreated").Text()), updated)
}

func areNeighbours(a, b string) bool {
	first, _ := time.Parse(time.DateOnly, a)
	second, _ := time.Parse(time.DateOnly, b)
	return first.Sub(second).Abs() <= 24*time.Hour
}

// shownDates returns the first days near the title that are, and are not, said to be of a change.
func (r *Reading) shownDates() (published, updated string) {
	p := r.page
	for _, block := range r.nearTitle() {
		b := p.Blocks()[block]
		isChange := block > 0 && p.Blocks()[block-1].Chars() < 20 && updatedWords.In(r.blockText(block-1))
		for _, run := range p.Runs()[b.From:b.To] {
			isChange = isChange || updatedWords.In(run.Text)
			day := ""
			if len(run.Text) < 100 && lexicon.HasDigit(run.Text) && (!r.kept[block] || b.Chars() < 80) {
				day = r.day(run.Text)
			}
			if tag := p.Closest(int(run.Holder), "time"); day == "" && tag != layout.Root {
				day = r.day(p.Attr(tag, "datetime"))
			}
			if day != "" && !isChange {
				return day, updated
			}
			updated = cmp.Or(updated, day)
		}
	}
	return "", updated
}

// day reads a text with one whole date in it, or returns "".
func (r *Reading) day(text string) string {
	value, _ := record.Convert(text, record.Date, record.Context{Language: r.page.Language(), URL: r.base})
	if day, _ := value.(string); len(day) == len(time.DateOnly) && day > "1971" {
		return day
	}
	return ""
}
