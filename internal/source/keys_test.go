package source

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/websift/websift/internal/page"
)

func TestKeysAreData(t *testing.T) {
	d := &Definition{URL: "http://a.test/wiki/{key}", KeySpace: "_"}
	for key, want := range map[string]string{
		" Côte  d'Ivoire ": "C%C3%B4te_d%27Ivoire", "AC/DC": "AC%2FDC", "a?b=c#d": "a%3Fb%3Dc%23d", "%2e%2e": "%252e%252e", "Wait...": "Wait...",
	} {
		if got, err := d.address(d.canonicalKey(key)); err != nil || got != "http://a.test/wiki/"+want {
			t.Errorf("%q: got %s, %v", key, got, err)
		}
	}
	for _, key := range []string{"", ".", "..", "/", "../x", `a\..\..\x`, "..;", "a\nb", "\xff", strings.Repeat("a", 1001)} {
		if got, err := d.address(key); !errors.Is(err, ErrBadKey) {
			t.Errorf("%q gave %s", key, got)
		}
	}
}

// Nothing is fetched here: the address is read as a server that decodes first would.
func TestNoKeyLeavesThePattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := &Definition{URL: "http://a.test/in/" + rapid.SampledFrom([]string{"{key}", ".{key}", "{key}.html", "{key}{key}/x"}).Draw(t, "pattern") + "?q={key}"}
		key := rapid.StringMatching(`[./\\%2eE?#&=@: +a]{1,6}`).Draw(t, "key")
		address, err := d.address(key)
		if err != nil {
			return
		}
		address, _ = page.Resolve("", address)
		u, err := url.Parse(address)
		if err != nil || u.Host != "a.test" || !strings.HasPrefix(path.Clean(strings.ReplaceAll(u.Path, `\`, "/")), "/in/") ||
			len(u.Query()) != 1 || u.Query().Get("q") != key || u.Fragment != "" {
			t.Fatalf("got %s, %v", address, err)
		}
	})
}

func TestRange(t *testing.T) {
	for text, want := range map[string]string{"8..10": "8 9 10", "08 - 10": "08 09 10", "0..1": "0 1", "5..5": "5"} {
		if keys, err := Range(text); err != nil || strings.Join(slices.Collect(keys), " ") != want {
			t.Errorf("%q: want %q, error %v", text, want, err)
		}
	}
	for _, text := range []string{"", "5", "a..b", "2..1", "-1..3", "1..1,000", "1..99999999999"} {
		if _, err := Range(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
