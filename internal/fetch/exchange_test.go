package fetch

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestTemporaryFailuresAreRetried(t *testing.T) {
	s := newSite(t, routes{
		"/flaky": inTurn(answer(500, ""), answer(429, ""), ok("half", "Content-Length", "99"), ok("whole")),
		"/down":  answer(500, ""),
		"/cut":   ok("half", "Content-Length", "99"),
	})
	client := newClient(t)
	wantBody(t, client, s.URL+"/flaky", "whole")
	if failure := mustFail(t, client, Typed(s.URL+"/down"), "HTTP 500"); !failure.Temporary() || !strings.Contains(failure.Error(), "4 attempts") {
		t.Errorf("got %v", failure)
	}
	s.wantRequests(t, "/down", 4)
	wantFailure(t, client, Typed(s.URL+"/cut"), "connection")
	wantFailure(t, client, Typed(s.URL+"/gone"), "HTTP 404")
	s.wantRequests(t, "/gone", 1)
}

func TestRetryAfterIsWaitedFor(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": inTurn(answer(429, "", "Retry-After", "1"), ok("now"))})
	start := time.Now()
	wantBody(t, newClient(t), s.URL, "now")
	if waited := time.Since(start); waited < time.Second {
		t.Errorf("came back after %v", waited)
	}
}

func TestLongRetryAfterClosesTheHost(t *testing.T) {
	s := newSite(t, routes{"/a": answer(503, "", "Retry-After", "3600"), "/b": ok("b")})
	client := newClient(t)
	for _, path := range []string{"/a", "/b"} {
		if failure := mustFail(t, client, Typed(s.URL+path), "HTTP 503"); failure.RetryAfter < 30*time.Minute {
			t.Errorf("%s: RetryAfter = %v", path, failure.RetryAfter)
		}
	}
	s.wantRequests(t, "/a", 1)
	s.wantRequests(t, "/b", 0)
}

func TestRetryAfterForms(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "-5": 0, "soon": 0, "": 0, "99999999999999999999": 24 * time.Hour,
		"Mon, 01 Jan 2001 00:00:30 GMT": 30 * time.Second, "Sun, 31 Dec 2000 00:00:00 GMT": 0,
	} {
		header := http.Header{"Retry-After": {value}, "Date": {"Mon, 01 Jan 2001 00:00:00 GMT"}}
		if got := retryAfter(&http.Response{StatusCode: 429, Header: header}); got != want {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
}

func TestStalledServerTimesOut(t *testing.T) {
	s := newSite(t, routes{
		"/header": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"/body": func(w http.ResponseWriter, r *http.Request) {
			ok("<p>the start")(w, r)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	})
	client := newClient(t, func(s *Settings) { s.Timeout, s.Retries, s.IgnoreRobots = 200*time.Millisecond, 0, true })
	wantFailure(t, client, Typed(s.URL+"/header"), "timeout")
	wantFailure(t, client, Typed(s.URL+"/body"), "timeout")
}

// The clock in these tests is synctest's, so they are exact and take no time.
func TestTurnsAreSpacedPerHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if got := turnTimes(t, newClient(t), "a", "a", "b", "a"); got != "0s 0s 1s 2s" {
			t.Errorf("turns at %s", got)
		}
	})
}

func TestRetryAfterVoidsTurnsAlreadyGiven(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := newClient(t)
		time.AfterFunc(500*time.Millisecond, func() {
			_ = client.pause(t.Context(), "a.test", statusError("", 429, 9500*time.Millisecond))
		})
		if got := turnTimes(t, client, "a", "a", "a"); got != "0s 10s 11s" {
			t.Errorf("turns at %s", got)
		}
	})
}

// turnTimes asks for all turns at once, and lists when they came.
func turnTimes(t *testing.T, client *Client, hosts ...string) string {
	var (
		group sync.WaitGroup
		mu    sync.Mutex
		times []string
	)
	start := time.Now()
	for _, host := range hosts {
		group.Go(func() {
			to, _ := parseAddress("", "http://"+host+".test/")
			if err := client.awaitTurn(t.Context(), to, time.Second); err != nil {
				t.Error(err)
			}
			mu.Lock()
			defer mu.Unlock()
			times = append(times, time.Since(start).String())
		})
	}
	group.Wait()
	return strings.Join(times, " ")
}

// A gapRecorder is a Pacer that never makes anyone wait.
type gapRecorder struct {
	MemoryPacer
	gaps []time.Duration
}

func (g *gapRecorder) Reserve(_ context.Context, _ string, gap time.Duration) (time.Duration, error) {
	g.gaps = append(g.gaps, gap)
	return 0, nil
}
