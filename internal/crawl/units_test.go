package crawl

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func parse(t *testing.T, link string) *url.URL {
	u, err := url.Parse(link)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestWhichLinksBelong(t *testing.T) {
	for _, c := range []struct {
		link       string
		subdomains bool
		want       string
	}{
		{"http://shop.example.co.uk/a", false, "https://www.shop.example.co.uk/a"},
		{"https://me:secret@shop.example.co.uk/a", false, "https://www.shop.example.co.uk/a"},
		{"https://blog.example.co.uk/a", false, ""},
		{"https://blog.example.co.uk/a", true, "https://blog.example.co.uk/a"},
		{"https://other.co.uk/a", true, ""},
		{"https://shop.example.co.uk:8443/a", true, ""},
		{"https://shop.example.co.uk/index.php?route=checkout/cart/add", false, ""},
		{"https://shop.example.co.uk/golf-cart/add-ons", false, "https://www.shop.example.co.uk/golf-cart/add-ons"},
	} {
		r := linkReader{scope: &scope{subdomains: c.subdomains}, from: parse(t, "https://www.shop.example.co.uk/")}
		r.site.name = r.scope.siteName(r.from)
		r.add(c.link, func(*url.URL) link { return link{} })
		got := ""
		if len(r.links) > 0 {
			got = r.links[0].url
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.link, got, c.want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range [][3]string{
		{"/shoes", "/shoes/red-boot", ""},
		{"/list/3", "/product/17", ""},
		{"/", "/2024/05/a-post", ""},
		{"/product/16", "/product/17", "~/product/#?"},
		{"/shoes", "/shoes?page=2", "~/shoes?page"},
		{"/", "/index.php?product_id=7&route=product", "~/index.php?product_id&route=product"},
		{"/shoes", "/shoes?colour=red", "/shoes?colour"},
		{"/shoes", "/shoes?colour=red&page=2&size=9", "/shoes?page&*"},
		{"/all/blue+red", "/all/blue+red+wool", "/all/?+"},
		{"/p/wool-scarf", "/p/wool-hat", ""},
		{"/", "/events/2031-04", "/events/#-#?"},
		{"/shoes/red/suede", "/shoes/red/suede/narrow", "~/shoes/**?"},
	} {
		to := parse(t, c[1])
		if got := formOf(to).pattern(parse(t, c[0]), to); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}
	if absurdity(parse(t, "/events/2999/12"), parse(t, "/events/3000?year=3000")) != CauseEndless || absurdity(parse(t, "/"), parse(t, "/news/1851/09")) != "" {
		t.Error("a walk into the far future is refused, and a link to an archive is not")
	}
}

func TestSitemapLimit(t *testing.T) {
	var text strings.Builder
	for n := range maxSitemapAddresses + 1 {
		fmt.Fprintf(&text, "https://shop.example/%d\n", n)
	}
	listed, err := parseSitemap([]byte(text.String()))
	if len(listed.addresses) != maxSitemapAddresses || err == nil || !strings.Contains(err.Error(), "50000") {
		t.Errorf("%d addresses and %v", len(listed.addresses), err)
	}
}

func TestSeenSetIsBoundedAndKeepsWhatIsUsed(t *testing.T) {
	seen := newSeenSet()
	seen.add([]uint64{0})
	for key := range uint64(5 * seenGeneration) {
		if seen.add([]uint64{key + 1}); !seen.has(0) {
			t.Fatal("the link on every page was forgotten")
		}
	}
	if seen.has(1) || len(seen.young)+len(seen.older) > 2*seenGeneration {
		t.Error("old links were kept")
	}
}
