package content

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
)

var (
	updatedWords  = lexicon.Of("content.updated")
	dateTags      = sync.OnceValue(func() []string { return lexicon.List("content.meta-date") })
	dateInAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)\b`) })
)

// findDate returns the day of publication, or failing that of the last change.
func (r *Reading) findDate() string {
	declared := r.day(r.work.Prop("datePublished").Text())
	for _, name := range dateTags() {
		if declared == "" {
			declared = r.day(r.meta(name))
		}
	}
	if declared == "" {
		declared = r.day(r.looseProperty("datePublished"))
	}
	changed := cmp.Or(r.day(r.work.Prop("dateModified").Text()), r.day(r.meta("article:modified_time")))
	shown := r.shownDate()
	r.dropFromHead(shown.block)
	switch {
	// The two differ by a day where the declared time is in another zone.
	case shown.day != "" && !shown.isChange && (declared == "" || areNeighbours(declared, shown.day) || shown.day < declared):
		return shown.day
	case declared != "":
		return declared
	}
	if m := dateInAddress().FindStringSubmatch(r.base); m != nil && r.day(m[1]+"-"+m[2]+"-"+m[3]) != "" {
		return m[1] + "-" + m[2] + "-" + m[3]
	}
	if day := cmp.Or(r.day(r.work.Prop("dateCreated").Text()), shown.day); day != "" {
		return day
	}
	return cmp.Or(r.onlyDay(), changed)
}

func areNeighbours(a, b string) bool {
	first, _ := time.Parse(time.DateOnly, a)
	second, _ := time.Parse(time.DateOnly, b)
	return first.Sub(second).Abs() <= 24*time.Hour
}

// A dateline is a day that a block shows.
type dateline struct {
	day      string
	block    int
	isChange bool
}

// shownDate returns the first day near the title, passing over that of a change if there is another.
func (r *Reading) shownDate() dateline {
	first := dateline{block: -1}
	for _, block := range r.near {
		switch line := r.datelineOf(block); {
		case line.day != "" && !line.isChange:
			return line
		case line.day != "" && first.day == "":
			first = line
		}
	}
	return first
}

// onlyDay looks all over the page, where several days would be those of other works.
func (r *Reading) onlyDay() (only string) {
	for block := range r.loneLines() {
		day := r.datelineOf(block).day
		if only != "" && day != "" && day != only {
			return ""
		}
		only = cmp.Or(only, day)
	}
	return only
}

func (r *Reading) datelineOf(block int) dateline {
	const longestLabel, longestLine = 20, 80
	p, b := r.page, &r.page.Blocks()[block]
	runs, line := p.Runs()[b.From:b.To], dateline{block: block}
	if r.kept[block] && (b.Chars() > longestLine || strings.HasSuffix(runs[len(runs)-1].Text, ".") && b.Chars() > longestLine/2) {
		return line // a sentence
	}
	for i, run := range runs {
		if strings.Contains(run.Text, "20") || strings.Contains(run.Text, "19") {
			line.day = r.day(run.Text)
		}
		if tag := p.Closest(int(run.Holder), "time"); line.day == "" && tag != layout.Root {
			line.day = r.day(p.Attr(tag, "datetime"))
		}
		if line.day != "" {
			line.isChange = slices.ContainsFunc(runs[:i+1], func(run layout.Run) bool { return updatedWords.In(run.Text) }) ||
				block > 0 && p.Blocks()[block-1].Chars() < longestLabel && updatedWords.In(r.blockText(block-1)) && !lexicon.HasDigit(r.blockText(block-1))
			return line
		}
	}
	return line
}

// day reads a text with one whole date in it, or returns "".
func (r *Reading) day(text string) string {
	value, _ := record.Convert(text, record.Date, record.Context{Language: r.page.Language(), URL: r.base})
	if day, _ := value.(string); len(day) == len(time.DateOnly) && day > "1971" {
		return day
	}
	return ""
}
