package fetch

import (
	"strings"
	"testing"
)

func collectWarnings(client *Client) *[]string {
	var warnings []string
	client.warn = func(message string) { warnings = append(warnings, message) }
	return &warnings
}

func TestCookiesAsBrowsersGiveThem(t *testing.T) {
	other := newSite(t, routes{"/": ok("other")})
	s := newSite(t, routes{"/": ok("page")})
	client := newClient(t, func(s *Settings) {
		s.Cookies = []string{
			"Cookie: a=1; b=2",
			"#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t\"x y\"",
			"127.0.0.1\tFALSE\t/\tFALSE\t1\texpired\t1",
			"127.0.0.1\tFALSE\t/admin\tFALSE\t0\telsewhere\t1",
			".bank.test\tTRUE\t/\tFALSE\t0\tforeign\t1",
		}
	})
	mustGet(t, client, wantBody(t, client, s.URL, "page").Link(other.URL))
	if got := s.requestsFor("/")[0].Header.Get("Cookie"); got != `a=1; b=2; session="x y"` {
		t.Errorf("the site got %q", got)
	}
	if got := other.requestsFor("/")[0].Header.Get("Cookie"); got != "" {
		t.Errorf("a linked site got %q", got)
	}
	for _, line := range []string{`[{"name":"a","value":"b=="}]`, "Set-Cookie: a=1", "a\tb==\t.shop.test\t/"} {
		if CheckCookie(line) == nil {
			t.Errorf("%q passed for a cookie", line)
		}
	}
}

func TestSavedCookiesKeepCachedPagesApart(t *testing.T) {
	s, dir := newSite(t, routes{"/": inTurn(ok("ann"), ok("bob"))}), t.TempDir()
	for _, user := range []string{"ann", "bob"} {
		wantBody(t, newClient(t, func(s *Settings) {
			s.CacheDir, s.CacheMaxAge, s.Cookies = dir, s.Timeout, []string{"127.0.0.1\tFALSE\t/\tFALSE\t0\tuser\t" + user}
		}), s.URL, user)
	}
}

func TestUnsentSecretsAreToldOnce(t *testing.T) {
	other := newSite(t, routes{"/": ok("page")})
	s := newSite(t, routes{"/away": redirect(other.URL), "/": ok("page")})
	for _, c := range []struct{ cookie, path, warning string }{
		{"a=1", "/away", "redirects to " + other.URL},
		{"a=1", "/", ""},
		{"", "/away", ""},
		{"shop.test\tFALSE\t/\tFALSE\t0\ta\t1", "/", "no cookie for " + s.URL},
	} {
		client := newClient(t, func(s *Settings) {
			if s.UserAgent = "tester"; c.cookie != "" {
				s.Cookies = []string{c.cookie}
			}
		})
		warnings := collectWarnings(client)
		wantBody(t, client, s.URL+c.path, "page")
		wantBody(t, client, s.URL+c.path, "page")
		if len(*warnings) != min(len(c.warning), 1) || !strings.Contains(strings.Join(*warnings, ""), c.warning) {
			t.Errorf("%+v: warned %q", c, *warnings)
		}
	}
}
