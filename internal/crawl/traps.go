package crawl

import (
	"context"
	"errors"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/websift/websift/internal/store"
)

// Filters, calendars and counters make addresses without end. No look at one
// address tells them from a large catalogue, so look-alike addresses share a
// pattern, and a pattern is given up when its pages keep giving nothing new.

// Causes of skipping a page.
const (
	// CauseEndless is for pages whose pattern was given up.
	CauseEndless        = "endless filter or calendar"
	causeRepeating      = "repeating path"
	causeTooLong        = "address too long"
	causeOffSite        = "redirect off the site"
	causeExcluded       = "redirect to an excluded page"
	causeForeignSitemap = "sitemap of another site"
)

const (
	// numbered starts the pattern of pages that differ by a number only. Real
	// catalogues and long lists look like that,
	// so they get numberedPatience times the patience.
	numbered         = "~"
	numberedPatience = 10
	// deepPath is the number of segments from which a path may be a list of filters.
	deepPath = 4
	// maxPattern keeps a pattern well inside what PostgreSQL can index.
	maxPattern = 300
)

// A form is what the parts of an address are for.
type form struct {
	// fixed holds the parameters that say which kind of page is wanted.
	fixed   []string
	filters []string
	paged   bool
}

func formOf(u *url.URL) (f form) {
	segments := strings.Split(strings.Trim(u.Path, "/"), "/")
	last := strings.TrimSuffix(segments[len(segments)-1], ".html")
	if number, ok := strings.CutPrefix(last, "page"); ok {
		f.paged = digitsOnly(strings.TrimLeft(number, "-_"))
	} else if len(segments) > 1 {
		f.paged = segments[len(segments)-2] == "page" && digitsOnly(last)
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		switch name = strings.ToLower(name); name {
		case "":
		case "page", "paged", "pg", "pagenumber", "pageno", "page_num", "start", "offset", "seite", "pagina":
			f.paged = true
		case "route", "controller", "action", "option", "task", "module", "main_page", "dispatch":
			f.fixed = append(f.fixed, name+"="+withoutNumbers(value))
		default:
			if strings.HasSuffix(name, "id") || strings.HasPrefix(name, "id_") || name == "p" || name == "sku" || name == "item" || name == "product" {
				f.fixed = append(f.fixed, name)
			} else {
				f.filters = append(f.filters, name)
			}
		}
	}
	return f
}

// pattern returns the pattern of a link, or "" if it cannot be endless.
func (f form) pattern(from, to *url.URL) string {
	shape := withoutNumbers(to.Path)
	parameters := f.fixed
	if f.paged {
		parameters = append(slices.Clip(parameters), "page")
	}
	_, dated := yearIn(to)
	folder, combined := combination(from, to)
	switch {
	case combined > 0:
		shape, parameters = withoutNumbers(folder), []string{"+"}
	case len(f.filters) > 1: // their combinations are what is endless
		parameters = append(slices.Clip(parameters), "*")
	case len(f.filters) == 1:
		parameters = append(slices.Clip(parameters), withoutNumbers(f.filters[0]))
	case dated:
	case len(parameters) > 0 || shape == withoutNumbers(from.Path):
		shape = numbered + shape
	case narrows(from, to):
		first, _, _ := strings.Cut(shape[1:], "/")
		shape = numbered + "/" + first + "/**"
	default:
		return ""
	}
	pattern := shape + "?" + strings.Join(parameters, "&")
	return strings.ToValidUTF8(strings.ReplaceAll(pattern[:min(len(pattern), maxPattern)], "\x00", ""), "")
}

// combination returns how many filters a link joins in one segment, as
// /all/blue+red does on the page /all/blue, and the path before that segment.
func combination(from, to *url.URL) (folder string, filters int) {
	before, after := strings.Split(strings.TrimSuffix(from.Path, ".html"), "/"), strings.Split(strings.TrimSuffix(to.Path, ".html"), "/")
	for i := range min(len(before), len(after)) {
		if before[i] == after[i] {
			continue
		}
		old, parts := splitAt(before[i], "+,;|~ "), splitAt(after[i], "+,;|~ ")
		// Hyphens part the words of any name, so there each step must keep all that it had.
		least := max(1, len(old)-1)
		if len(parts) == 1 {
			old, parts = splitAt(before[i], "-_."), splitAt(after[i], "-_.")
			least = max(2, len(old))
		}
		kept := len(slices.DeleteFunc(old, func(part string) bool { return !slices.Contains(parts, part) }))
		if len(parts) > 1 && kept >= least {
			return strings.Join(after[:i], "/") + "/", len(parts)
		}
		break
	}
	return "", 0
}

func splitAt(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// narrows reports whether a deep path is like the page's own, as that of a
// filter such as /shoes/red/leather/size-9 is.
func narrows(from, to *url.URL) bool {
	before, after := strings.Split(strings.Trim(from.Path, "/"), "/"), strings.Split(strings.Trim(to.Path, "/"), "/")
	return len(after) >= deepPath && len(after) > len(before) &&
		!slices.ContainsFunc(before, func(segment string) bool { return !slices.Contains(after, segment) })
}

func withoutNumbers(text string) string {
	shape := make([]byte, 0, len(text))
	for i := range len(text) {
		if c := text[i]; c < '0' || c > '9' {
			shape = append(shape, c)
		} else if len(shape) == 0 || shape[len(shape)-1] != '#' {
			shape = append(shape, '#')
		}
	}
	return string(shape)
}

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[/=]([12]\d{3})[-/](?:0?[1-9]|1[0-2])(?:[-/]\d\d?)?(?:$|/$|\.html|[?&])|(?:^|[?&])year=(\d+)`)
})

// yearIn returns the year of an address that names a month or a day.
func yearIn(u *url.URL) (int, bool) {
	found := datePattern().FindStringSubmatch(u.RequestURI())
	if found == nil {
		return 0, false
	}
	year, err := strconv.Atoi(found[1] + found[2])
	return year, err == nil
}

// absurdity returns the cause for refusing a link whatever its pages give.
func absurdity(from, to *url.URL) string {
	// A relative link on a page that is served under any path grows for ever.
	counts := map[string]int{}
	for segment := range strings.SplitSeq(to.Path, "/") {
		if counts[segment]++; counts[segment] > 3 && len(segment) > 1 && !digitsOnly(segment) || counts[segment] > 8 {
			return causeRepeating
		}
	}
	if year, dated := yearIn(to); dated && (year > time.Now().Year()+5 || year < 1900) {
		// One step, as from an index, is fine. A walk from date to date is not.
		if previous, walking := yearIn(from); walking && previous != year {
			return CauseEndless
		}
	}
	return ""
}

// A yield counts a pattern's latest pages that gave no new data (dry), and
// those that gave no promising link either (barren).
type yield struct {
	dry, barren int
	changed     bool
}

// yields is a transaction's view of a site's patterns.
type yields struct {
	tx       *store.Tx
	site     int64
	patience int
	known    map[string]*yield
}

func (y *yields) of(ctx context.Context, pattern string) (*yield, error) {
	if known := y.known[pattern]; known != nil {
		return known, nil
	}
	stored, err := store.One(ctx, y.tx, func(v *yield) []any { return []any{&v.dry, &v.barren} },
		"SELECT dry, barren FROM url_patterns WHERE site_id = $1 AND pattern = $2", y.site, pattern)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	y.known[pattern] = &stored
	return &stored, err
}

func (y *yields) limit(pattern string) int {
	if strings.HasPrefix(pattern, numbered) {
		return y.patience * numberedPatience
	}
	return y.patience
}

// patienceLeft returns how many more barren pages it takes to give a pattern up.
func (y *yields) patienceLeft(ctx context.Context, pattern string) (int, error) {
	if pattern == "" || y.patience == 0 {
		return math.MaxInt, nil
	}
	v, err := y.of(ctx, pattern)
	return y.limit(pattern) - v.barren, err
}

// promising reports whether any of the patterns of a page's new links may lead
// to data. Only data counts in a pattern's favour here, or the days and the
// weeks of a calendar would keep each other alive.
func (y *yields) promising(ctx context.Context, own string, patterns []string) (bool, error) {
	for _, pattern := range patterns {
		if pattern == "" {
			return true, nil
		}
		if pattern == own {
			continue
		}
		if v, err := y.of(ctx, pattern); err != nil || v.dry < y.limit(pattern) {
			return true, err
		}
	}
	return false, nil
}

// note counts a page of a pattern, given the patterns of its new links.
func (y *yields) note(ctx context.Context, pattern string, gaveData bool, links []string) error {
	if pattern == "" || y.patience == 0 {
		return nil
	}
	v, err := y.of(ctx, pattern)
	if err != nil {
		return err
	}
	next := yield{}
	if !gaveData {
		next.dry = v.dry + 1
		if promising, err := y.promising(ctx, pattern, links); err != nil {
			return err
		} else if !promising {
			next.barren = v.barren + 1
		}
	}
	*v = yield{next.dry, next.barren, v.changed || next.dry != v.dry || next.barren != v.barren}
	return nil
}

func (y *yields) save(ctx context.Context) error {
	for pattern, v := range y.known {
		if !v.changed {
			continue
		}
		if _, err := y.tx.Exec(ctx, `INSERT INTO url_patterns (site_id, pattern, dry, barren) VALUES ($1, $2, $3, $4)
			ON CONFLICT (site_id, pattern) DO UPDATE SET dry = excluded.dry, barren = excluded.barren`, y.site, pattern, v.dry, v.barren); err != nil {
			return err
		}
	}
	return nil
}
