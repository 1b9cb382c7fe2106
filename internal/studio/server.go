package studio

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
)

//go:embed web
var embedded embed.FS

// mostBodyBytes bounds a request, and so a template.
const mostBodyBytes = 16 << 20

// Listen opens a loopback address. The studio has no login and writes files,
// so it refuses any other.
func Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address such as 127.0.0.1:8080", address)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if !isLoopback(host) {
		return nil, fmt.Errorf("the studio listens only on loopback, and %s is not; from another machine, use an SSH tunnel", host)
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

func isLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback()
	}
	return strings.EqualFold(host, "localhost")
}

// Handler serves the studio.
func (s *Session) Handler() http.Handler { return guarded(s.routes()) }

func (s *Session) routes() http.Handler {
	web, _ := fs.Sub(embedded, "web") // the name is valid
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		// Windows lets programs register other types, which browsers then refuse.
		if strings.HasSuffix(r.URL.Path, ".js") {
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		http.FileServerFS(web).ServeHTTP(w, r)
	})
	mux.HandleFunc("GET /frame/{page}", s.serveFrame)
	mux.HandleFunc("POST /api/export", s.serveExport)
	mux.Handle("GET /api/state", s.locked(func(*http.Request) (any, error) { return s.state(), nil }))
	mux.Handle("GET /api/pulse", s.locked(func(*http.Request) (any, error) { return s.pulse(), nil }))
	mux.Handle("GET /api/comparison", s.locked(func(*http.Request) (any, error) { return s.comparisonView(), nil }))
	mux.Handle("GET /api/pages/{page}", s.aboutPage(func(page int, _ url.Values) any { return s.detail(page) }))
	mux.Handle("GET /api/pages/{page}/problems", s.aboutPage(func(page int, query url.Values) any { return s.problems(page, query["field"]...) }))
	mux.Handle("GET /api/pages/{page}/data", s.aboutPage(func(page int, query url.Values) any { return s.data(page, query.Get("q")) }))
	mux.Handle("GET /api/lists", s.locked(func(r *http.Request) (any, error) { return s.lists(r.Context()) }))
	mux.Handle("GET /api/products", s.locked(func(r *http.Request) (any, error) { return s.productsView(r.Context()) }))
	mux.Handle("POST /api/do", s.locked(s.serveAction))
	mux.Handle("POST /api/save", s.locked(s.serveSave))
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		mux.HandleFunc(method+" /details/", func(w http.ResponseWriter, r *http.Request) {
			if details := s.details.Load(); details != nil {
				http.StripPrefix("/details", details.routes()).ServeHTTP(w, r)
			} else {
				http.NotFound(w, r)
			}
		})
	}
	return mux
}

// guarded keeps other sites out: those that point their own name at this
// machine, and those that have the user's browser send a request.
func guarded(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The standard check lets reads pass, but these are private too.
		asWrite := *r
		asWrite.Method = http.MethodPost
		switch {
		case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "The studio answers only to localhost.", http.StatusForbidden)
			return
		case protection.Check(&asWrite) != nil:
			http.Error(w, "The studio refuses requests from other sites. Paste its address into the address bar.", http.StatusForbidden)
			return
		}
		for name, value := range map[string]string{
			"Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
			"X-Content-Type-Options":  "nosniff",
			"X-DNS-Prefetch-Control":  "off",
			"Referrer-Policy":         "no-referrer",
			"Cache-Control":           "no-store",
		} {
			w.Header().Set(name, value)
		}
		r.Body = http.MaxBytesReader(w, r.Body, mostBodyBytes)
		next.ServeHTTP(w, r)
	})
}

func (s *Session) locked(answer func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		value, err := func() (value any, err error) {
			s.mu.Lock()
			defer s.mu.Unlock()
			// A dropped connection would look as if the studio, and the work in it, were gone.
			defer func() {
				if fault := recover(); fault != nil {
					log.Printf("websift: %v\n%s", fault, debug.Stack())
					err = fmt.Errorf("that failed through a fault in websift, and your work is as it was: %v", fault)
				}
			}()
			return answer(r)
		}()
		respond(w, value, err)
	})
}

func (s *Session) aboutPage(view func(page int, query url.Values) any) http.Handler {
	return s.locked(func(r *http.Request) (any, error) {
		page, err := s.pageOf(r)
		if err != nil {
			return nil, err
		}
		return view(page, r.URL.Query()), nil
	})
}

func (s *Session) pageOf(r *http.Request) (int, error) {
	page, err := strconv.Atoi(r.PathValue("page"))
	if err != nil || page < 0 || page >= len(s.sheets) {
		return 0, errors.New("there is no such page")
	}
	return page, nil
}

func respond(w http.ResponseWriter, value any, err error) {
	w.Header().Set("Content-Type", "application/json")
	if q, ok := errors.AsType[*question](err); ok {
		w.WriteHeader(http.StatusConflict)
		value = q
	} else if err != nil {
		w.WriteHeader(http.StatusUnprocessableEntity)
		value = map[string]string{"error": err.Error()}
	}
	_ = json.NewEncoder(w).Encode(value) // the browser has gone
}

// decode insists on JSON, which no form on another site can send.
func decode(r *http.Request, into any) error {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return errors.New("the request must be application/json")
	}
	err := json.NewDecoder(r.Body).Decode(into)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fmt.Errorf("the template is larger than the limit of %d MiB", mostBodyBytes>>20)
	}
	return err
}

type answer struct {
	State state `json:"state"`
	Reply reply `json:"reply"`
}

func (s *Session) serveAction(r *http.Request) (any, error) {
	var request struct {
		action
		// Has lists the versions of the cells that the browser has.
		Has []int `json:"has"`
	}
	if err := decode(r, &request); err != nil {
		return nil, err
	}
	return s.answer(r.Context(), request.action, request.Has)
}

func (s *Session) serveSave(r *http.Request) (any, error) {
	var request struct {
		Name      string `json:"name"`
		Overwrite bool   `json:"overwrite"`
	}
	if err := decode(r, &request); err != nil {
		return nil, err
	}
	return s.answer(r.Context(), action{Op: "save", Text: request.Name, Force: request.Overwrite}, nil)
}

func (s *Session) answer(ctx context.Context, a action, has []int) (any, error) {
	reply, err := s.do(ctx, a)
	if err != nil {
		return nil, err
	}
	return answer{s.state(has...), reply}, nil
}

func (s *Session) serveFrame(w http.ResponseWriter, r *http.Request) {
	page, err := s.pageOf(r)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	l := look{remote: r.URL.Query().Has("remote"), plain: r.URL.Query().Has("plain")}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", framePolicy(l))
	_, _ = io.WriteString(w, s.sheets[page].frame(l, s.neighbourhood(page)))
}

// serveExport holds the file back until it is whole, so that a failure cannot
// pass for a short file.
func (s *Session) serveExport(w http.ResponseWriter, req *http.Request) {
	var request export
	var r reply
	var body bytes.Buffer
	err := decode(req, &request)
	if err == nil {
		r, err = s.export(req.Context(), &body, request)
	}
	if err != nil {
		respond(w, nil, err)
		return
	}
	said, _ := json.Marshal(r) // it is plain data
	w.Header().Set("Studio-Reply", url.PathEscape(string(said)))
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = body.WriteTo(w)
}
