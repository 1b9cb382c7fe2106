package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

const jsonType = "application/json"

// A refusal is an error that the caller is told, with its status.
type refusal struct {
	status int
	error
}

func (r *refusal) Unwrap() error { return r.error }

func refuse(status int, format string, args ...any) error {
	return &refusal{status, fmt.Errorf(format, args...)}
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // templates stay readable, and nosniff keeps this from being a page
	if err := encoder.Encode(value); err != nil {
		panic(err) // every answer is made of plain values
	}
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // a caller who left needs no answer
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, map[string]string{"error": message})
}

// jsonErrors rewrites the router's own 404 and 405 in the API's form.
type jsonErrors struct{ http.ResponseWriter }

func (w *jsonErrors) WriteHeader(status int) {
	writeError(w.ResponseWriter, status, strings.ToLower(http.StatusText(status))+"; /openapi.json lists the routes")
}

func (w *jsonErrors) Write(body []byte) (int, error) { return len(body), nil }

func serveFile(w http.ResponseWriter, from fs.FS, name string) {
	body, err := fs.ReadFile(from, name)
	if err != nil {
		writeError(w, http.StatusNotFound, "no such file")
		return
	}
	// Not the system's table: on Windows it may call a script plain text.
	w.Header().Set("Content-Type", map[string]string{
		".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8",
		".svg": "image/svg+xml", ".json": jsonType,
	}[path.Ext(name)])
	_, _ = w.Write(body)
}

// parameters reads a query string and keeps its first mistake.
type parameters struct {
	url.Values
	err error
}

// parametersOf refuses unknown names: a misspelt filter must not pass for one.
func parametersOf(r *http.Request, known ...string) *parameters {
	values, err := url.ParseQuery(r.URL.RawQuery)
	p := &parameters{Values: values}
	if err != nil {
		p.refuse("the query string is not valid: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, name) {
			p.refuse("unknown parameter %q; this route takes %s", name, strings.Join(known, ", "))
		} else if len(values[name]) > 1 && name != "shop" {
			p.refuse("%s can be given only once", name)
		}
	}
	return p
}

func (p *parameters) refuse(format string, args ...any) {
	if p.err == nil {
		p.err = refuse(http.StatusBadRequest, format, args...)
	}
}

// number returns 0 for a parameter that is left out.
func (p *parameters) number(name string, least int) int {
	if p.Get(name) == "" {
		return 0
	}
	number, err := strconv.Atoi(p.Get(name))
	if err != nil || number < least {
		p.refuse("%s must be a whole number of at least %d, not %q", name, least, p.Get(name))
	}
	return number
}

func (p *parameters) flag(name string) bool {
	if p.Get(name) == "" {
		return p.Has(name)
	}
	on, err := strconv.ParseBool(p.Get(name))
	if err != nil {
		p.refuse("%s must be true or false, not %q", name, p.Get(name))
	}
	return on
}

// orEmpty makes a missing list [] in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
