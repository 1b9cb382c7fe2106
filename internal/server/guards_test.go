package server

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestToken(t *testing.T) {
	f := start(t, Config{Token: testToken})
	patterns := []string{"GET /metrics"}
	for _, r := range f.server.routes() {
		patterns = append(patterns, r.pattern)
	}
	for _, pattern := range patterns {
		method, path, _ := strings.Cut(pattern, " ")
		for _, credential := range []string{"", "Bearer", "Bearer wrong", "Basic " + testToken} {
			f.call(http.StatusUnauthorized, method, path, nil, "Authorization", credential)
		}
	}
	f.get(http.StatusOK, "/api/v1/search", "Authorization", "bearer "+testToken, "Host", "search.example")
	for _, public := range []string{"/", "/status", "/assets/main.js", "/healthz", "/openapi.json"} {
		f.get(http.StatusOK, public)
	}
	for _, weak := range []string{"short", "two words, however long they are"} {
		if _, err := New(Config{Token: weak}); err == nil {
			t.Errorf("the token %q was accepted", weak)
		}
	}
}

func TestWithoutATokenOnlyThisMachineIsServed(t *testing.T) {
	f := start(t, Config{})
	for _, host := range []string{"localhost:1", "LOCALHOST", "127.0.0.1", "[::1]:1"} {
		f.get(http.StatusOK, "/api/v1/search", "Host", host)
	}
	for _, host := range []string{"other.example", "localhost.other.example:1", "127.0.0.1.other.example"} {
		f.get(http.StatusForbidden, "/api/v1/search", "Host", host)
		f.get(http.StatusForbidden, "/", "Host", host)
	}
	f.get(http.StatusOK, "/api/v1/search", "Sec-Fetch-Site", "same-origin")
	f.get(http.StatusOK, "/", "Sec-Fetch-Site", "cross-site")
	f.get(http.StatusForbidden, "/api/v1/sources/films/1", "Sec-Fetch-Site", "cross-site")
	f.post(http.StatusForbidden, "/api/v1/match", "{}", "Origin", "https://other.example")

	for address, allowed := range map[string]bool{"0": true, "127.0.0.1:0": true, ":0": false, "0.0.0.0:0": false, "127.0.0.1": false} {
		listener, err := Listen(address, false)
		if err == nil {
			listener.Close()
		}
		if (err == nil) != allowed {
			t.Errorf("listening on %q without a token: %v", address, err)
		}
	}
}

func TestUnknownRoutes(t *testing.T) {
	f := start(t, Config{})
	f.get(http.StatusNotFound, "/api/v1/nothing")
	f.get(http.StatusNotFound, "/assets/nothing.js")
	f.get(http.StatusNotFound, "/assets/..%2Fopenapi.json")
	expect(t, f.get(http.StatusMethodNotAllowed, "/api/v1/match").header.Get("Allow"), "POST")
}

func TestBodyLimit(t *testing.T) {
	f := start(t, Config{MaxBody: 1024})
	large := `{"html": "` + strings.Repeat("x", 2000) + `"}`
	expectIn(t, f.post(http.StatusRequestEntityTooLarge, "/api/v1/match", large).at("error"), "--max-body")

	unannounced := httptest.NewRequest(http.MethodPost, f.url+"/api/v1/products", io.MultiReader(strings.NewReader(large)))
	answer := httptest.NewRecorder()
	f.server.ServeHTTP(answer, unannounced)
	if answer.Code != http.StatusRequestEntityTooLarge {
		t.Errorf("a body of unknown length: status %d", answer.Code)
	}
}

func TestTimeAndConcurrencyLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var logged string
		s := &Server{config: Config{MaxBody: 1, Timeout: time.Minute, Warn: func(message string) { logged = message }}}
		work := func() { time.Sleep(2 * time.Minute) }
		handler := s.limited(route{"GET /", func(*http.Request) (any, error) {
			work()
			return "done", nil
		}, make(chan struct{}, 1)})
		ask := func(status int, part string) {
			t.Helper()
			answer := httptest.NewRecorder()
			handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/", nil))
			if answer.Code != status || answer.Header().Get("Content-Type") != jsonType {
				t.Errorf("status %d and %v, want %d", answer.Code, answer.Header(), status)
			}
			expectIn(t, answer.Body.String(), part)
		}
		ask(http.StatusServiceUnavailable, "--timeout")
		ask(http.StatusTooManyRequests, "--concurrency") // the late work still holds the slot
		time.Sleep(time.Minute)
		synctest.Wait()
		ctx, leave := context.WithTimeout(t.Context(), time.Second)
		defer leave()
		handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil))
		ask(http.StatusTooManyRequests, "--concurrency") // and so does that of a caller who left
		time.Sleep(2 * time.Minute)
		synctest.Wait()
		work = func() { panic("broken") }
		ask(http.StatusInternalServerError, "log")
		expectIn(t, logged, "broken")
		work = func() {}
		ask(http.StatusOK, "done")
	})
}

func TestShutdownLetsRequestsFinish(t *testing.T) {
	s := start(t, Config{}).server
	arrived, release := make(chan struct{}), make(chan struct{})
	s.mux.HandleFunc("GET /slow", func(w http.ResponseWriter, _ *http.Request) {
		close(arrived)
		<-release
		writeJSON(w, http.StatusOK, "finished")
	})
	listener, err := Listen("0", false)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stopped := make(chan error, 1)
	go func() { stopped <- s.Serve(ctx, listener) }()
	go func() {
		<-arrived
		stop()
		select {
		case err := <-stopped:
			t.Error("stopped with a request in progress")
			stopped <- err
		case <-time.After(100 * time.Millisecond):
		}
		close(release)
	}()
	f := &fixture{t, s, "http://" + listener.Addr().String()}
	expect(t, f.get(http.StatusOK, "/slow").at(), "finished")
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}
