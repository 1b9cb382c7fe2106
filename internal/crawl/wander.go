package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path"
	"slices"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/page"
)

// A family is the addresses of one folder, which mostly lead to pages of one kind.
type family struct {
	waiting []stop
	visited int
}

type stop struct {
	key     string
	request fetch.Request
	depth   int
}

// promise is greater for a large family, and falls as it is visited.
func (f *family) promise() float64 {
	const large = 16
	return float64(min(len(f.waiting)+f.visited, large)) / float64(f.visited+1)
}

// Wander returns some pages of each kind that the plan's site has, and at most so many.
func (p *Preview) Wander(ctx context.Context, most int) (pages []page.Page, err error) {
	settings := p.plan.Settings
	within, err := newScope(settings.Reach)
	if err != nil {
		return nil, err
	}
	within.routes = settings.Fetch.Render
	at := site{name: within.siteName(p.plan.seeds[0])}
	if slices.ContainsFunc(p.plan.seeds, func(u *url.URL) bool { return !within.onSite(at, u) }) {
		return nil, errors.New("a template is learned for one site: crawl each by itself")
	}
	seeds := new(family)
	for _, seed := range p.plan.seeds {
		seeds.waiting = append(seeds.waiting, stop{key: seed.String(), request: fetch.Typed(cmp.Or(p.plan.typed[seed.String()], seed.String()))})
	}
	if settings.MaxPages > 0 {
		most = min(most, settings.MaxPages)
	}
	families, byFolder, known := []*family{seeds}, map[string]*family{}, map[string]bool{}
	for _, seed := range seeds.waiting {
		known[seed.key] = true
	}
	var failure error
	for range most {
		open := slices.DeleteFunc(slices.Clone(families), func(f *family) bool { return len(f.waiting) == 0 })
		if len(open) == 0 || ctx.Err() != nil {
			break
		}
		f := slices.MaxFunc(open, func(a, b *family) int { return cmp.Compare(a.promise(), b.promise()) })
		next := f.waiting[0]
		f.waiting, f.visited = f.waiting[1:], f.visited+1
		response, err := p.Get(ctx, next.request, false)
		var found page.Page
		if err == nil {
			found, err = response.WholePage()
		}
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		final, _ := within.key(response.URL)
		if next.depth == 0 && !within.onSite(at, final) {
			at.movedTo = within.siteName(final)
		} else if next.depth > 0 && final.String() != next.key {
			p.answers.Delete(next.key) // the crawl judges a redirect for itself
			continue
		}
		if within.givesData(final) {
			pages = append(pages, found)
		}
		reader := linkReader{scope: within, site: at, from: final, address: found.URL, encoding: found.Encoding}
		if settings.Depth == AnyDepth || next.depth < settings.Depth {
			reader.readPage(found.Scan(), newSeenSet())
		}
		for _, l := range reader.links {
			to, err := url.Parse(l.url)
			if err != nil || known[l.url] || l.refusal != "" || l.kind != kindPage {
				continue
			}
			folder := withoutNumbers(path.Dir(path.Clean(to.Path)))
			if to.RawQuery != "" {
				folder = to.Path + "?"
			}
			if known[l.url] = true; byFolder[folder] == nil {
				byFolder[folder] = new(family)
				families = append(families, byFolder[folder])
			}
			byFolder[folder].waiting = append(byFolder[folder].waiting, stop{l.url, response.Link(cmp.Or(l.href, l.url)), next.depth + 1})
		}
	}
	if pages == nil {
		return nil, cmp.Or(ctx.Err(), failure, errors.New("none of the first pages is one to take data from"))
	}
	return pages, ctx.Err()
}
