package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/store"
)

// Causes of a failure, beside those of package fetch.
const (
	causeBadSitemap = "bad sitemap"
	causeUnreadable = "unreadable page"
)

// A visit is all that came of one task. Nothing of it is stored yet.
type visit struct {
	task
	reading
	at time.Time
	// arrived is the address after redirects, if that is another one.
	arrived string
	// movedTo is the other site to which a seed led.
	movedTo string
	// isCopy says that the page names another as its canonical address.
	isCopy bool
	links  []link
	// linked counts its links, new or not.
	linked int
	keys   []uint64
	// private says that the links may lead to private addresses.
	private bool
}

// A veto is why a redirect was not followed.
type veto struct{ verdict }

func (v veto) Error() string { return cmp.Or(v.cause, "known already") }

// visit fetches and reads one address. What goes wrong with the page is the
// visit's verdict. The error is the database's, or else a *fetch.Error that
// asks for a long pause, which the visit also records as its failure.
func (r *run) visit(ctx context.Context, at site, t task) (v *visit, err error) {
	v = &visit{task: t, private: t.Private}
	if v.state = stateDone; t.Kind == kindList && r.settings.MaxLists > 0 && t.Depth >= r.settings.MaxLists {
		v.verdict = verdict{state: stateSkipped, cause: CauseLimit, transient: true}
		return v, nil
	}
	defer func() {
		// One odd page must not end the crawl, each time that it is resumed.
		if fault := recover(); fault != nil {
			v = &visit{task: t}
			v.verdict = verdict{state: stateFailed, cause: causeUnreadable, detail: fmt.Sprint("internal error: ", fault)}
		}
		v.leaf = v.leaf || t.Kind == kindDetails
	}()
	request := fetch.Request{URL: cmp.Or(t.Href, t.URL), AllowPrivate: t.Private, Site: at.seed, Post: t.Kind == kindSeed}
	switch {
	case t.isSitemap():
		request.Raw, request.MaxSize = true, maxSitemapSize
	case !r.gathers:
		request.Redirect = func(to string) error { return r.judgeRedirect(ctx, at, t, to) }
	case t.Kind != kindDetails:
		request.More = r.settings.loads()
	}
	response, err := r.fetched.get(ctx, r.client, t.URL, request)
	v.at = time.Now()
	if err != nil {
		return v, r.noteFailure(ctx, at, v, err)
	}
	final, ok := r.scope.key(response.URL)
	if !ok {
		final, _ = url.Parse(t.URL)
	}
	if v.private = response.Private; t.Depth == 0 && !r.scope.onSite(at, final) {
		v.movedTo = r.scope.siteName(final)
	}
	if t.Depth == 0 && !r.gathers {
		v.movedTo = cmp.Or(r.scope.siteOfFeed(at, response.Body), v.movedTo)
	}
	at.movedTo = cmp.Or(v.movedTo, at.movedTo)
	reader := linkReader{scope: r.scope, site: at, from: final}
	if t.isSitemap() {
		v.readSitemap(response.Body, &reader)
		return v, nil
	}
	// A list and its rows are known by the addresses that lead to them.
	if final.String() != t.URL && !r.gathers {
		v.arrived = final.String()
	}
	return v, r.readPage(ctx, v, response, &reader)
}

func (r *run) readPage(ctx context.Context, v *visit, response *fetch.Response, reader *linkReader) error {
	p, err := response.WholePage()
	if err != nil {
		return r.noteFailure(ctx, reader.site, v, err)
	}
	p.Source = cmp.Or(v.arrived, v.URL)
	reader.address, reader.encoding = p.URL, p.Encoding
	doc := p.Scan()
	defer doc.Release()
	if !r.gathers && (r.settings.Depth == AnyDepth || v.Depth < r.settings.Depth) {
		reader.readPage(doc, r.seen)
	}
	v.links, v.linked, v.keys, v.isCopy = reader.links, reader.linked, reader.keys, !r.gathers && isCopy(doc, p.Source)
	if v.Kind == kindSeed {
		v.links = append(v.links, r.sitemapsOf(ctx, response.Link(reader.from.String()))...)
	}
	if r.scope.givesData(reader.from) {
		v.reading, err = r.extractor.extract(ctx, fetched{v.task, reader.site, p, doc, response})
		v.links = append(v.links, v.onward...)
	}
	return err
}

// judgeRedirect stops a redirect that leaves the crawl's scope, or leads to an
// address that is dealt with in its own right.
func (r *run) judgeRedirect(ctx context.Context, at site, t task, target string) error {
	refuse := func(v verdict) error {
		if failure := r.settings.Fetch.RedirectOutage(t.URL, target); failure != nil {
			v = failedBy(failure, t.URL)
		}
		return veto{v}
	}
	to, ok := r.scope.key(target)
	switch {
	case !ok || to.String() == t.URL:
		return nil
	case len(to.String()) > maxURL:
		return veto{verdict{state: stateSkipped, cause: causeTooLong}}
	case t.Kind == kindSeed: // where it leads is what the user meant
		return nil
	case !r.scope.onSite(at, to):
		return refuse(verdict{state: stateSkipped, cause: causeOffSite, detail: "to " + to.String()})
	case !r.scope.wanted(to):
		return refuse(verdict{state: stateSkipped, cause: causeExcluded, detail: "to " + to.String()})
	}
	var known int
	err := r.db.retry(ctx, func() (err error) {
		known, err = store.One(ctx, r.db, store.Column[int], "SELECT count(*) FROM pages WHERE site_id = $1 AND "+r.db.Same("url", "$2")+" AND state <> 'moved'", at.id, to.String())
		return err
	})
	if known > 0 {
		return refuse(verdict{state: stateMoved, detail: to.String()})
	}
	return err
}

// noteFailure turns a request's error into the visit's verdict.
func (r *run) noteFailure(ctx context.Context, at site, v *visit, err error) error {
	if refused, ok := errors.AsType[veto](err); ok {
		v.verdict = refused.verdict
		return nil
	}
	failure, ok := errors.AsType[*fetch.Error](err)
	if !ok || failure.Cause == fetch.Vetoed {
		return err
	}
	v.verdict = failedBy(failure, cmp.Or(v.Href, v.URL))
	switch {
	case v.Kind == kindGuess && !v.transient:
		v.verdict = verdict{state: stateRead}
	case failure.Cause == fetch.Disallowed || failure.Cause == fetch.NotAPage:
		v.state, v.detail = stateSkipped, ""
	}
	if v.Kind == kindSeed {
		// Without its seed a crawl has nothing, so it is always tried again.
		v.transient, v.leaf = v.state == stateFailed, !r.gathers && fetch.IsDeadLink(err)
		if failure.Cause == fetch.Status && !failure.Temporary() {
			v.links = r.sitemapsOf(ctx, fetch.Request{URL: v.URL, AllowPrivate: true, Site: at.seed})
			v.private = isLoopback(v.URL) // no answer tells more
		}
	}
	if failure.RetryAfter > r.settings.Fetch.MaxWait {
		return failure
	}
	return nil
}

func failedBy(failure *fetch.Error, address string) verdict {
	// Another flag on the next run may mend these. Most sites have a few such pages on every run.
	needsFlag := failure.Cause == fetch.Browser || failure.Cause == fetch.TooLarge || failure.Cause == fetch.SignIn || failure.Status == 401 || failure.Status == 403
	return verdict{
		state: stateFailed, cause: fetch.CauseOf(failure), detail: fetch.WithoutAddress(failure, address).Error(),
		transient: failure.Temporary() || needsFlag, leaf: needsFlag,
	}
}

// sitemapsOf returns the sitemaps of the host that a request is for. A crawl
// with a depth limit reads none, since they lead to every depth.
func (r *run) sitemapsOf(ctx context.Context, request fetch.Request) (links []link) {
	if r.settings.NoSitemaps || r.settings.Depth != AnyDepth {
		return nil
	}
	var named []string
	if rules, err := r.client.Robots(ctx, request); err == nil {
		named = rules.Sitemaps
	}
	for _, name := range named {
		links = appendSitemap(links, request.URL, name, kindSitemap)
	}
	if len(links) == 0 {
		links = appendSitemap(links, request.URL, "/sitemap.xml", kindGuess)
	}
	return links
}

func isLoopback(link string) bool {
	u, err := url.Parse(link)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}
