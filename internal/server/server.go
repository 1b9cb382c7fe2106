// Package server is the search page and the JSON API.
//
// server.go lists the routes and guards.go what every request must pass;
// stored.go, changes.go and feed.go answer from the database, sources.go from named sources, and
// posted.go and learn.go from posted HTML. web/ is the page, and openapi.json
// describes the API.
package server

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"runtime"
	"time"

	"github.com/websift/websift/internal/source"
	"github.com/websift/websift/internal/store"
)

//go:embed web openapi.json
var files embed.FS

// The default limits.
const (
	DefaultMaxBody     = 16 << 20
	DefaultTimeout     = 30 * time.Second
	DefaultConcurrency = 32
	minTokenLength     = 16
)

// A Config says what a Server serves, and to whom.
type Config struct {
	DB *store.DB
	// Sources and Catalog are nil where no source is defined.
	Sources *source.Config
	Catalog *source.Catalog
	// Token, unless "", must come with every request for data.
	Token string
	// MaxBody, Timeout and Concurrency limit requests; zero is the default.
	MaxBody     int64
	Timeout     time.Duration
	Concurrency int
	// Warn receives failures that callers are not told in full.
	Warn func(message string)
}

// A Server is an http.Handler for the page and the API.
type Server struct {
	config  Config
	mux     *http.ServeMux
	metrics *metrics
}

// A route is one operation of the API.
type route struct {
	pattern string
	answer  func(*http.Request) (any, error)
	// slots is shared by the routes that compete for one resource.
	slots chan struct{}
}

// routes keeps apart what waits for the database, for other sites and for the
// processor, so that a flood of one kind leaves the others working.
func (s *Server) routes() []route {
	database := make(chan struct{}, s.config.Concurrency)
	sites := make(chan struct{}, s.config.Concurrency)
	processor := make(chan struct{}, min(s.config.Concurrency, runtime.GOMAXPROCS(0)))
	return []route{
		{"GET /api/v1/search", s.search, database},
		{"GET /api/v1/products/{id}", s.product, database},
		{"GET /api/v1/records", s.records, database},
		{"GET /api/v1/changes", s.changes, database},
		{"GET " + feedPath, s.feed, database},
		{"GET /api/v1/status", s.status, database},
		{"GET /api/v1/sources", s.listSources, database},
		{"GET /api/v1/sources/{source}/{key}", s.object, sites},
		{"GET /api/v1/sources/{source}/{key}/{field}", s.object, sites},
		{"POST /api/v1/match", matchPosted, processor},
		{"POST /api/v1/learn", learnPosted, processor},
		{"POST /api/v1/products", productsPosted, processor},
		{"POST /api/v1/read", readPosted, processor},
		{"POST /api/v1/tables", tablesPosted, processor},
	}
}

// New checks a configuration and returns its server.
func New(config Config) (*Server, error) {
	if err := checkToken(config.Token); err != nil {
		return nil, err
	}
	config.MaxBody = cmp.Or(config.MaxBody, DefaultMaxBody)
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.Concurrency = cmp.Or(config.Concurrency, DefaultConcurrency)
	if config.Warn == nil {
		config.Warn = func(string) {}
	}
	s := &Server{config: config, mux: http.NewServeMux(), metrics: newMetrics(newStatusCollector(config.DB))}
	for _, r := range s.routes() {
		s.mux.Handle(r.pattern, s.metrics.observe(r.pattern, s.authorised(s.limited(r))))
	}
	s.mux.Handle("GET /metrics", s.authorised(s.metrics.handler()))
	s.mux.HandleFunc("GET /healthz", s.health)

	assets, err := fs.Sub(files, "web")
	s.mux.Handle("GET /assets/{file}", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serveFile(w, assets, r.PathValue("file"))
	}))
	for pattern, name := range map[string]string{"/{$}": "web/index.html", "/status": "web/index.html", "/changes": "web/index.html", "/openapi.json": "openapi.json"} {
		s.mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, _ *http.Request) { serveFile(w, files, name) })
	}
	return s, err
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSafetyHeaders(w.Header())
	if s.config.Token == "" && !isLoopbackHost(r.Host) {
		// A foreign page can point its own name at this machine, but not change its Host.
		writeError(w, http.StatusForbidden, "without a token this server answers only to localhost and loopback addresses")
		return
	}
	if _, pattern := s.mux.Handler(r); pattern == "" {
		w = &jsonErrors{ResponseWriter: w}
	}
	s.mux.ServeHTTP(w, r)
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	if err := s.config.DB.Ping(ctx); err != nil {
		writeError(w, http.StatusServiceUnavailable, "the database does not answer")
		return
	}
	writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

// Listen opens "host:port", ":port" or a bare port on loopback. Without a
// token it refuses any address that another machine could reach.
func Listen(address string, hasToken bool) (net.Listener, error) {
	if _, err := net.LookupPort("tcp", address); err == nil {
		address = net.JoinHostPort("127.0.0.1", address)
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q; write it as 127.0.0.1:8080: %w", address, err)
	}
	if !hasToken && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("other machines can reach %s, so it needs a token: set WEBSIFT_TOKEN or give --token-file", address)
	}
	return net.Listen("tcp", resolved.String())
}

// Serve answers until ctx ends, and then lets the requests in progress finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       s.config.Timeout + time.Second,
		WriteTimeout:      2*s.config.Timeout + 10*time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.config.Timeout+10*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return errors.Join(fmt.Errorf("some requests did not finish: %w", err), server.Close())
	}
	return nil
}
