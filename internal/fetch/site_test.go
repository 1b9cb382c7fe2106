package fetch

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A site is a loopback server that remembers what it was asked.
type site struct {
	*httptest.Server
	connections atomic.Int64

	mu       sync.Mutex
	requests []*http.Request
}

type routes map[string]http.HandlerFunc

func newSite(t testing.TB, routes routes) *site {
	s := &site{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r)
		s.mu.Unlock()
		if handler := routes[r.URL.Path]; handler != nil {
			handler(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	s.Start()
	t.Cleanup(s.Close)
	return s
}

func (s *site) requestsFor(path string) []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r *http.Request) bool { return r.URL.Path != path })
}

func (s *site) wantRequests(t *testing.T, path string, want int) {
	t.Helper()
	if got := len(s.requestsFor(path)); got != want {
		t.Errorf("%s was requested %d times, want %d", path, got, want)
	}
}

// answer replies with a status, a body and header names and values.
func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func ok(body string, header ...string) http.HandlerFunc { return answer(200, body, header...) }

func redirect(to string) http.HandlerFunc { return answer(302, "", "Location", to) }

// inTurn uses each handler once, and the last from then on.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var calls atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(calls.Add(1)), len(handlers))-1](w, r)
	}
}

// newClient returns a client that does not dawdle.
func newClient(t testing.TB, changes ...func(*Settings)) *Client {
	t.Helper()
	settings := DefaultSettings()
	settings.Delay, settings.Backoff, settings.Timeout = 0, time.Millisecond, 2*time.Minute
	for _, change := range changes {
		change(&settings)
	}
	client, err := New(settings, Hooks{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

// treatAsPublic lets a loopback server play a public one.
func treatAsPublic(client *Client, s *site) {
	public, isPrivate := netip.MustParseAddrPort(s.Listener.Addr().String()), client.guard.isPrivate
	client.guard.isPrivate = func(target netip.AddrPort) bool {
		return target.Port() != public.Port() && isPrivate(target)
	}
}

func mustGet(t *testing.T, client *Client, request Request) *Response {
	t.Helper()
	response, err := client.Get(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func wantBody(t *testing.T, client *Client, url, want string) *Response {
	t.Helper()
	response := mustGet(t, client, Typed(url))
	if string(response.Body) != want {
		t.Errorf("%s: got %q, want %q", url, response.Body, want)
	}
	return response
}

func mustFail(t *testing.T, client *Client, request Request, cause string) *Error {
	t.Helper()
	_, err := client.Get(t.Context(), request)
	failure, ok := errors.AsType[*Error](err)
	if !ok || CauseOf(err) != cause {
		t.Fatalf("%s: got %v (%s), want cause %q", request.URL, err, CauseOf(err), cause)
	}
	return failure
}

func wantFailure(t *testing.T, client *Client, request Request, cause string) {
	t.Helper()
	_ = mustFail(t, client, request, cause)
}
