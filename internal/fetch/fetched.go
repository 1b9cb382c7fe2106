package fetch

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/websift/websift/internal/page"
)

// fetched is what a rendered page has loaded that is evidence about it.
type fetched struct {
	answers map[int][]byte // JSON as script blocks, by the number of the request
	size    int64
	sheets  map[string][]byte
}

// keep notes a response to the tab, if it is a style sheet or JSON.
func (r *relay) keep(number int, url string, kind network.ResourceType, response *Response) {
	if response.Status != http.StatusOK {
		return
	}
	var answer, sheet []byte
	switch contentType := response.Header.Get("Content-Type"); kind {
	case network.ResourceTypeStylesheet:
		sheet = page.DecodeSheet(response.Body, contentType)
	case network.ResourceTypeXHR, network.ResourceTypeFetch:
		text, _ := page.Decode(response.Body, contentType)
		answer = page.AppendAnswer(nil, url, text)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.answers == nil {
		r.answers, r.sheets = map[int][]byte{}, map[string][]byte{}
	}
	if r.size += int64(len(answer) + len(sheet)); r.size > r.page.limit {
		return
	}
	if sheet != nil {
		r.sheets[url] = sheet
	}
	if answer != nil {
		r.answers[number] = answer
	}
}

// withAnswers appends the JSON answers to the document, each once and in the
// order in which they were asked for.
func (r *relay) withAnswers(document []byte) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	seen, lacking := map[string]bool{}, r.size > r.page.limit
	for _, number := range slices.Sorted(maps.Keys(r.answers)) {
		switch answer := r.answers[number]; {
		case seen[string(answer)]:
		case int64(len(document)+len(answer)) > r.page.limit:
			lacking = true
		default:
			seen[string(answer)], document = true, append(document, answer...)
		}
	}
	if lacking {
		r.renderer.client.warn(r.page.to.text + ": some of the JSON that the page fetched is left out of its data (--max-page-size)")
	}
	return document
}

func (r *relay) loadedSheets() map[string][]byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.sheets)
}

// isReusable believes only the server: a script without its mark may well be data.
func isReusable(response *Response) bool {
	control := strings.ToLower(strings.Join(response.Header["Cache-Control"], ","))
	fresh := strings.Contains(control, "max-age=") && !strings.Contains(control, "max-age=0") && !strings.Contains(control, "no-")
	personal := len(response.Header["Set-Cookie"]) > 0 || strings.Contains(strings.ToLower(strings.Join(response.Header["Vary"], ",")), "cookie")
	return response.Status == http.StatusOK && fresh && !personal
}
