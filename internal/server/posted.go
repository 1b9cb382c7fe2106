package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A match that could be too large is refused beforehand.
// Its time is bounded by steps × elements, and its record by
// bindings × bytes.
const (
	maxMatchWork   = 1 << 30
	maxRecordBytes = 1 << 30
)

// A postedPage is HTML in a request. Its URL only resolves links: nothing
// that a caller sends is ever fetched.
type postedPage struct {
	HTML   string `json:"html"`
	URL    string `json:"url"`
	Source string `json:"source"`
}

func (p postedPage) page(fallbackName string) (page.Page, error) {
	return newPage(cmp.Or(p.Source, p.URL, fallbackName), p.URL, []byte(p.HTML), "utf-8")
}

func newPage(source, url string, body []byte, label string) (page.Page, error) {
	if len(body) == 0 {
		return page.Page{}, refuse(http.StatusBadRequest, "the page's html is missing; this server never fetches a url")
	}
	if url != "" && !page.IsURL(url) {
		return page.Page{}, refuse(http.StatusBadRequest, "url must begin with http:// or https://")
	}
	p, err := page.New(source, url, body, label)
	if err != nil {
		return p, &refusal{http.StatusUnprocessableEntity, err}
	}
	return p, nil
}

func mediaType(r *http.Request) string {
	media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return media
}

// decodeBody reads one JSON object and refuses keys that it does not know.
func decodeBody(r *http.Request, into any) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return refuse(http.StatusBadRequest, "reading the body: %w", err)
	}
	if len(body) == 0 {
		return refuse(http.StatusBadRequest, "the body is empty; see /openapi.json")
	}
	text, err := page.Decode(body, "utf-8") // drops the byte-order mark that PowerShell writes
	if err != nil {
		return refuse(http.StatusBadRequest, "the body is not JSON: %w", err)
	}
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")):
		return refuse(http.StatusBadRequest, `the body is HTML, not JSON: send it as {"html": "…"} or, to products, read and tables, with "Content-Type: text/html"`)
	case r.URL.RawQuery != "":
		return refuse(http.StatusBadRequest, "with a JSON body, options go in the body and not in the query string")
	case bytes.Contains(text, []byte("\ufffd")) && !utf8.Valid(body):
		return refuse(http.StatusBadRequest, "the body is not UTF-8, as JSON must be")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := mistyped.Field[strings.LastIndexByte(mistyped.Field, '.')+1:]
		return refuse(http.StatusBadRequest, "%s cannot be a JSON %s; see /openapi.json", cmp.Or(key, "the body"), mistyped.Value)
	}
	if key, ok := strings.CutPrefix(fmt.Sprint(err), "json: unknown field "); ok {
		return refuse(http.StatusBadRequest, "unknown key %s; see /openapi.json", key)
	}
	if err == nil && decoder.More() {
		err = errors.New("something follows the object")
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "the body must be one JSON object: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func matchPosted(r *http.Request) (any, error) {
	var request struct {
		postedPage
		Template string `json:"template"`
		All      bool   `json:"all"`
	}
	if err := decodeBody(r, &request); err != nil {
		return nil, err
	}
	p, err := request.page("-")
	if err != nil {
		return nil, err
	}
	if request.Template == "" {
		return nil, refuse(http.StatusBadRequest, "the template is missing")
	}
	doc := p.Scan()
	program, err := compilePosted(request.Template, len(doc.Elements), len(p.HTML))
	if err != nil {
		return nil, &refusal{http.StatusUnprocessableEntity, err}
	}
	result, err := program.Match(doc, match.Options{URL: p.URL, All: request.All, Stopped: r.Context().Err})
	if err != nil {
		return nil, &refusal{http.StatusUnprocessableEntity, err}
	}
	records, failures, warnings := []record.Record{}, []string{}, orEmpty(result.Warnings)
	for _, found := range result.Matches {
		records = append(records, record.Record{Source: p.Source, Fields: found.Fields})
	}
	if err := r.Context().Err(); err != nil {
		return nil, err // explaining takes longer than matching
	}
	if len(records) == 0 {
		for _, failure := range program.Explain(doc) {
			failures = append(failures, failure.Message())
		}
	}
	for _, warning := range program.Warnings() {
		warnings = append(warnings, warning.Error())
	}
	return object{"records": records, "failures": failures, "warnings": warnings}, nil
}

// compilePosted compiles a caller's template for a page of a given size.
func compilePosted(text string, elements, size int) (*match.Program, error) {
	template, err := syntax.Parse("template", text)
	if err != nil {
		return nil, err
	}
	copies := 0
	syntax.Walk(template.Nodes, func(node *syntax.Node) bool {
		for _, binding := range slices.Concat(node.Binds, []syntax.Binding{node.Field}) {
			if binding.Follow != "" && err == nil {
				err = template.Diagnose(node.Pos, "a posted template cannot use follow, which reads a file and fetches a page", "")
			}
			// Each character of a substitution may repeat the value.
			copies += len(binding.Names()) + len(binding.Sub)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	if copies > maxRecordBytes/max(size, 1) {
		return nil, errors.New("the template has too many fields and substitutions for a page of this size; use websift match")
	}
	return match.Compile(template, match.Limits{Steps: min(match.MaxSteps, maxMatchWork/max(elements, 1))})
}

func productsPosted(r *http.Request) (any, error) {
	var request struct {
		postedPage
		Related bool `json:"related"`
	}
	p, err := requestedPage(r, &request, func(query *parameters) { request.Related = query.flag("related") }, "related")
	if err != nil {
		return nil, err
	}
	result, err := product.Find(p, nil, product.Options{Related: request.Related})
	if err != nil {
		return nil, &refusal{http.StatusUnprocessableEntity, err}
	}
	products := []record.Object{}
	for _, found := range result.Products() {
		products = append(products, found.Object())
	}
	return object{"products": products}, nil
}

// A pageRequest is a JSON body with a postedPage in it.
type pageRequest interface {
	page(fallbackName string) (page.Page, error)
}

// requestedPage reads a page that is in JSON, or is the body itself in any
// encoding. Then the options are in the query, and fromQuery takes them.
func requestedPage(r *http.Request, request pageRequest, fromQuery func(*parameters), options ...string) (page.Page, error) {
	if media := mediaType(r); media != "text/html" && media != "application/xhtml+xml" {
		if err := decodeBody(r, request); err != nil {
			return page.Page{}, err
		}
		return request.page("-")
	}
	query := parametersOf(r, append([]string{"url"}, options...)...)
	if fromQuery(query); query.err != nil {
		return page.Page{}, query.err
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return page.Page{}, refuse(http.StatusBadRequest, "reading the body: %w", err)
	}
	return newPage(cmp.Or(query.Get("url"), "-"), query.Get("url"), body, r.Header.Get("Content-Type"))
}
