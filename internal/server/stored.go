package server

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/search"
	"github.com/websift/websift/internal/store"
)

const (
	maxResults   = 1000
	statusCrawls = 20
)

// object is a JSON object whose order does not matter.
type object = map[string]any

func (s *Server) search(r *http.Request) (any, error) {
	p := parametersOf(r, "q", "min_price", "max_price", "currency", "shop", "sort", "group", "gone", "counts", "limit", "offset")
	options := search.Options{
		MinPrice: p.Get("min_price"), MaxPrice: p.Get("max_price"), Currency: p.Get("currency"), Shops: p.Values["shop"],
		Sort: search.Order(p.Get("sort")), Group: p.flag("group"), Gone: p.flag("gone"), Counts: p.flag("counts"),
		Limit: p.number("limit", 1), Offset: p.number("offset", 0),
	}
	if options.Limit > maxResults {
		p.refuse("limit can be at most %d", maxResults)
	}
	if p.err != nil {
		return nil, p.err
	}
	result, err := s.config.DB.Search(r.Context(), p.Get("q"), options)
	if _, ok := errors.AsType[*search.OptionError](err); ok {
		return nil, &refusal{http.StatusBadRequest, err}
	}
	hits := []object{}
	for _, hit := range result.Hits {
		var offers []record.Object
		for _, offer := range hit.Offers {
			offers = append(offers, offer.Object())
		}
		hits = append(hits, object{"score": hit.Score, "offers": offers, "offer_count": hit.OfferCount, "group": hit.Offers[0].Group})
	}
	return object{
		"results": hits, "more": result.More, "partial": result.Partial, "counts": result.Counts,
		"shops": orEmpty(result.Shops), "currencies": orEmpty(result.Currencies),
	}, err
}

func (s *Server) product(r *http.Request) (any, error) {
	p := &parameters{Values: r.URL.Query()}
	gone := p.flag("gone")
	if p.err != nil {
		return nil, p.err
	}
	missing := refuse(http.StatusNotFound, "no product has the id %q", r.PathValue("id"))
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return nil, missing
	}
	own, offers, err := s.config.DB.Offers(r.Context(), id, gone)
	if errors.Is(err, store.ErrNotFound) {
		return nil, missing
	} else if err != nil {
		return nil, err
	}
	tracked := make([]record.Object, len(offers))
	for i, offer := range offers {
		points, err := s.config.DB.PriceHistory(r.Context(), offer.ID)
		if err != nil {
			return nil, err
		}
		tracked[i] = append(offer.Object(), record.Field{Name: "history", Value: history(points)})
	}
	return object{"product": own.Object(), "offers": tracked}, nil
}

func history(points []store.PricePoint) []any {
	history := []any{}
	for _, point := range points {
		history = append(history, record.Object{
			{Name: "price", Value: point.Price}, {Name: "currency", Value: store.Null(point.Currency)},
			{Name: "list_price", Value: store.Null(point.ListPrice)}, {Name: "seen_at", Value: point.SeenAt.Format(time.RFC3339)},
		})
	}
	return history
}

func (s *Server) status(r *http.Request) (any, error) {
	ctx, db := r.Context(), s.config.DB
	workers, workersErr := db.ActiveWorkers(ctx)
	stored, crawlsErr := db.Crawls(ctx, statusCrawls)
	drifts, driftsErr := db.Drifts(ctx)
	if err := errors.Join(workersErr, crawlsErr, driftsErr); err != nil {
		return nil, err
	}
	crawls, templates := []object{}, []object{}
	for _, crawl := range stored {
		causes, err := db.Causes(ctx, crawl.ID)
		if err != nil {
			return nil, err
		}
		crawls = append(crawls, crawlObject(crawl, causes))
	}
	for _, drift := range drifts {
		templates = append(templates, object{
			"name": drift.Template, "site": store.Null(drift.Site), "status": drift.Status, "report": store.Null(drift.Report),
			"suggestion": store.Null(drift.Suggestion), "checked_at": drift.CheckedAt,
		})
	}
	return object{"workers": workers, "crawls": crawls, "templates": templates}, nil
}

func crawlObject(crawl store.Crawl, causes []store.Cause) object {
	urls, reasons := []string{}, []object{}
	for _, address := range crawl.URLs {
		urls = append(urls, withoutPassword(address))
	}
	for _, cause := range causes {
		reasons = append(reasons, object{
			"state": cause.State, "cause": cause.Cause, "pages": cause.Pages,
			"example": withoutPassword(cause.Example), "detail": store.Null(cause.Detail),
		})
	}
	return object{
		"id": crawl.ID, "urls": urls, "state": crawl.State, "template": store.Null(crawl.Template),
		"waiting": crawl.Waiting, "done": crawl.Done, "failed": crawl.Failed, "skipped": crawl.Skipped, "items": crawl.Items,
		"started_at": crawl.StartedAt, "finished_at": store.Null(crawl.FinishedAt), "causes": reasons,
	}
}

func withoutPassword(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		return parsed.Redacted()
	}
	return address
}
