package fetch

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const noSecrets = "User-agent: *\nDisallow: /secret\nSitemap: /map.xml\n"

func TestRobotsIsFetchedOnceAndObeyed(t *testing.T) {
	s := newSite(t, routes{"/robots.txt": ok(noSecrets), "/open": redirect("/secret"), "/secret": ok("x")})
	client := newClient(t)
	var group sync.WaitGroup
	for _, path := range []string{"/secret", "/secret?a", "/open", "/x/../secret"} {
		group.Go(func() {
			if _, err := client.Get(t.Context(), Typed(s.URL+path)); CauseOf(err) != "robots.txt" {
				t.Errorf("%s: got %v", path, err)
			}
		})
	}
	group.Wait()
	if rules, err := client.Robots(t.Context(), Typed(s.URL)); err != nil || !slices.Equal(rules.Sitemaps, []string{"/map.xml"}) {
		t.Errorf("got %+v, %v", rules, err)
	}
	s.wantRequests(t, "/robots.txt", 1)
	s.wantRequests(t, "/secret", 0)
	wantBody(t, newClient(t, func(s *Settings) { s.IgnoreRobots = true }), s.URL+"/secret", "x")
}

func TestRobotsAnswers(t *testing.T) {
	for name, test := range map[string]struct {
		routes routes
		cause  string
	}{
		"404":        {routes{}, ""},
		"403":        {routes{"/robots.txt": answer(403, noSecrets)}, ""},
		"loop":       {routes{"/robots.txt": redirect("/robots.txt")}, ""},
		"429":        {routes{"/robots.txt": answer(429, "")}, "robots.txt unreachable"},
		"500":        {routes{"/robots.txt": answer(500, "")}, "robots.txt unreachable"},
		"500 once":   {routes{"/robots.txt": inTurn(answer(500, ""), ok(noSecrets))}, "robots.txt"},
		"redirected": {routes{"/robots.txt": redirect("/rules"), "/rules": ok(noSecrets)}, "robots.txt"},
		"huge":       {routes{"/robots.txt": ok(noSecrets + strings.Repeat("#\n", 1<<20))}, "robots.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			test.routes["/secret"] = ok("x")
			s := newSite(t, test.routes)
			if test.cause == "" {
				wantBody(t, newClient(t), s.URL+"/secret", "x")
			} else {
				wantFailure(t, newClient(t), Typed(s.URL+"/secret"), test.cause)
				s.wantRequests(t, "/secret", 0)
			}
		})
	}
}

func TestUnreachableRobotsIsAskedForAgain(t *testing.T) {
	s := newSite(t, routes{"/robots.txt": inTurn(answer(500, ""), ok("")), "/": ok("x")})
	client := newClient(t, func(s *Settings) { s.Retries = 0 })
	wantFailure(t, client, Typed(s.URL), "robots.txt unreachable")
	time.Sleep(20 * time.Millisecond)
	wantBody(t, client, s.URL, "x")
}

func TestTheLongerOfDelayAndCrawlDelayHolds(t *testing.T) {
	s := newSite(t, routes{"/robots.txt": ok("User-agent: websift\nCrawl-delay: 3"), "/": ok("x")})
	for delay, want := range map[time.Duration]time.Duration{0: 3 * time.Second, time.Minute: time.Minute} {
		client, pacer := newClient(t, func(s *Settings) { s.Delay = delay }), &gapRecorder{}
		client.pacer = pacer
		wantBody(t, client, s.URL, "x")
		if !slices.Equal(pacer.gaps, []time.Duration{0, want}) {
			t.Errorf("delay %v: gaps %v", delay, pacer.gaps)
		}
	}
}
