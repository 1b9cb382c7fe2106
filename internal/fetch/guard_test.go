package fetch

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"testing"
)

// checkDial only judges: nothing here opens a connection.
func TestWhichAddressesArePrivate(t *testing.T) {
	guard := newGuard(nil)
	for address, private := range map[string]bool{
		"127.0.0.1:80": true, "0.0.0.0:80": true, "10.1.2.3:443": true, "172.16.0.1:80": true, "192.168.1.1:80": true,
		"169.254.1.1:80": true, "100.64.0.1:80": true, "[::1]:80": true, "[fd00::1]:80": true, "[fe80::1%eth0]:80": true,
		"[::ffff:10.0.0.1]:80": true, "[64:ff9b::10.0.0.1]:80": true, "no address": true,
		"172.32.0.1:80": false, "172.32.0.1:8443": false, "[::ffff:172.32.0.1]:80": false,
		"[64:ff9b::172.32.0.1]:80": false, "[2a00::1]:443": false,
	} {
		if err := guard.checkDial("tcp", address, nil); (err != nil) != private {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestPublicPageCannotLeadToAPrivateAddress(t *testing.T) {
	inner := newSite(t, routes{"/": ok("inner")})
	public := newSite(t, routes{"/": ok("public"), "/out": redirect(inner.URL)})
	client := newClient(t)
	treatAsPublic(client, public)

	wantFailure(t, client, Typed(public.URL+"/out"), "private address")
	response := wantBody(t, client, public.URL, "public")
	for _, host := range []string{"127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"} {
		wantFailure(t, client, response.Link(strings.Replace(inner.URL, "127.0.0.1", host, 1)), "private address")
	}
	if n := inner.connections.Load(); n != 0 {
		t.Errorf("the private server was dialled %d times", n)
	}

	// Typed, it is reached. The connection that stays open serves no link.
	mustGet(t, client, wantBody(t, client, inner.URL, "inner").Link(inner.URL))
	client.settings.IgnoreRobots = true
	wantFailure(t, client, response.Link(inner.URL), "private address")

	client.settings.AllowPrivate = true
	wantBody(t, client, public.URL+"/out", "inner")
}

func TestRobotsRedirectIsGuardedToo(t *testing.T) {
	inner := newSite(t, nil)
	public := newSite(t, routes{"/robots.txt": redirect(inner.URL)})
	client := newClient(t)
	treatAsPublic(client, public)
	wantFailure(t, client, Typed(public.URL), "private address")
	if inner.connections.Load() != 0 {
		t.Error("the private server was dialled")
	}
}

// The proxy answers everything itself, and names are resolved from a table.
func TestProxy(t *testing.T) {
	proxy := newSite(t, routes{"/page": ok("proxied")})
	client := newClient(t, func(s *Settings) { s.Proxy = "me:pass@" + proxy.Listener.Addr().String() })
	client.guard.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if host == "intranet.test" {
			return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
		}
		return nil, errors.New("no such host")
	}

	response := wantBody(t, client, "http://shop.test/page", "proxied")
	if got := proxy.requestsFor("/page")[0]; got.Host != "shop.test" || got.Header.Get("Proxy-Authorization") == "" {
		t.Errorf("the proxy got %s with %v", got.Host, got.Header)
	}
	mustGet(t, client, response.Link("http://other.test/page"))
	for _, host := range []string{"intranet.test", "localhost", "a.localhost.", "127.1", "[::1]"} {
		wantFailure(t, client, response.Link("http://"+host+"/page"), "private address")
	}
	proxy.wantRequests(t, "/page", 2)
	if !wantBody(t, client, "http://intranet.test/page", "proxied").Private {
		t.Error("a typed private host is not marked private")
	}
}

func TestSavedPageIsTrustedOnlyWithItsOwnHost(t *testing.T) {
	s, other := newSite(t, routes{"/": ok("x")}), newSite(t, routes{"/": ok("x")})
	client := newClient(t, func(s *Settings) { s.Cookies, s.IgnoreRobots = []string{"a=secret"}, true })
	mustGet(t, client, SavedLink(s.URL+"/films/", s.URL))
	wantFailure(t, client, SavedLink(s.URL, other.URL), "private address")
	wantFailure(t, client, SavedLink("", other.URL), "private address")
	treatAsPublic(client, other)
	mustGet(t, client, SavedLink("", other.URL))
	if s.requestsFor("/")[0].Header.Get("Cookie") == "" || other.requestsFor("/")[0].Header.Get("Cookie") != "" {
		t.Error("the cookie belongs to the base's host alone")
	}
}
