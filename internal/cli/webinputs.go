package cli

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/page"
)

// webInputs lets a command's inputs be URLs.
type webInputs struct {
	flags fetchFlags

	client  *fetch.Client
	baseURL string
	// missing, unless nil, is told of each address that answers 404 or 410.
	missing func(url string)
	links   sync.Map // a downloaded page's Source, to its Response's Link method
}

// attach makes the inputs able to download. All inputs of a command share one
// client, and so one delay.
func (w *webInputs) attach(a *app, inputs *page.Inputs) error {
	if w.client == nil {
		settings, err := w.flags.settings()
		if err != nil {
			return err
		}
		settings.MaxSize = inputs.MaxSize
		if w.client, err = fetch.New(settings, fetchHooks(a)); err != nil {
			return err
		}
		a.atExit(w.client.Close)
		w.baseURL = inputs.BaseURL
		if settings.Render && !slices.ContainsFunc(inputs.Names, page.IsURL) {
			a.warnf("--render applies to URLs: files are read as they are")
		}
		if settings.Data != "" && !slices.ContainsFunc(inputs.Names, page.IsURL) {
			return errors.New("--data and --post-data send a form, and so need a URL")
		}
	}
	inputs.Fetch = func(ctx context.Context, url string) (page.Page, error) { return w.page(ctx, url, inputs.Encoding) }
	return nil
}

// page names the page as it was typed, and gives it the address it came from.
func (w *webInputs) page(ctx context.Context, url, encoding string) (page.Page, error) {
	request := fetch.Typed(url)
	request.Encoding = encoding
	response, err := w.client.Get(ctx, request)
	if w.missing != nil && fetch.IsMissing(err) {
		w.missing(fetch.Redact(url))
	}
	if err != nil {
		return page.Page{}, fetch.WithoutAddress(err, url)
	}
	if bytes.HasPrefix(response.Body, []byte("WARC/1.")) {
		return page.Page{}, errors.New("a WARC archive is read from a file or standard input: download it first")
	}
	p, err := response.Page()
	if p.Source = fetch.Redact(url); err != nil {
		return p, errors.Unwrap(err)
	}
	response.Body, response.Header = nil, nil
	w.links.Store(p.Source, response.Link)
	return p, nil
}

// linkedPage fetches a link of a page.
func (w *webInputs) linkedPage(ctx context.Context, from page.Page, url string) (page.Page, error) {
	response, err := w.client.Get(ctx, w.linksOf(from)(url))
	if err != nil {
		return page.Page{}, err
	}
	p, err := response.WholePage()
	p.Source, response.Body, response.Header = url, nil, nil
	w.links.Store(p.Source, response.Link)
	return p, err
}

// linksOf says how far the links on a page are trusted.
func (w *webInputs) linksOf(p page.Page) func(url string) fetch.Request {
	if link, ok := w.links.Load(p.Source); ok {
		return link.(func(string) fetch.Request)
	}
	return func(url string) fetch.Request { return fetch.SavedLink(w.baseURL, url) }
}
