package robots

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestAllows(t *testing.T) {
	const all = "User-agent: *\n"
	for _, test := range []struct{ name, file, allowed, disallowed string }{
		{"empty", "", "/ /a", ""},
		{"prefix", all + "Disallow: /a", "/ /A /b/a", "/a /ab /a/b /a?x"},
		{"empty rule", all + "Disallow:", "/ /a", ""},
		{"the file itself", all + "Disallow: /", "/robots.txt", "/"},
		{"byte-order mark", "\ufeff" + all + "Disallow: /a", "/", "/a"},
		{"line ends", "User-agent: *\rDisallow: /a\r\nDisallow: /b", "/", "/a /b"},
		{"case, space and comments", " USER-AGENT\t: * # all\n\n disALLOW :/a#b", "/", "/a"},
		{"rule before any group", "Disallow: /a\n" + all + "Disallow: /b", "/a", "/b"},
		{"longest match", all + "Allow: /a\nDisallow: /a/b\nAllow: /a/b/c", "/a /a/b/c", "/a/b /a/b/d"},
		{"allow wins a tie", all + "Disallow: /a\nAllow: /a\nAllow: /b\nDisallow: /b", "/a /b", ""},
		{"wildcard", all + "Disallow: /*?sort=\nDisallow: *.gif", "/a?page=1", "/a/b?sort=up /x.gif"},
		{"anchor", all + "Disallow: /*.pdf$\nDisallow: /a$", "/a.pdf?x /ab", "/a.pdf /a.pdf.pdf /a"},
		{"home page only", all + "Disallow: /\nAllow: /$", "/", "/a"},
		{"escaped wildcard", all + "Disallow: /a%2A\nDisallow: /b%24", "/ab /b", "/a* /b$"},
		{"dollar inside", all + "Disallow: /a$b", "/a", "/a$b"},
		{"UTF-8", all + "Disallow: /ツ\nDisallow: /%c3%a9", "/e", "/%E3%83%84 /%C3%A9"},
		{"unreserved escapes", all + "Disallow: /%62az\nDisallow: /~x", "/b", "/baz /%7Ex"},
		{"escaped slash", all + "Disallow: /a%2Fb", "/a/b", "/a%2fb"},
		{"own group", all + "Disallow: /\nUser-agent: WebSift/2.0\nDisallow: /a", "/", "/a"},
		{"own empty group", all + "Disallow: /\nUser-agent: websift", "/", ""},
		{"similar names", "User-agent: web\nUser-agent: websift-news\nDisallow: /", "/", ""},
		{"shared group", "User-agent: websift\n\nUser-agent: other\nDisallow: /a", "/", "/a"},
		{"groups merge", "User-agent: websift\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: websift\nDisallow: /c", "/b", "/a /c"},
		{"other lines end no group", all + "Sitemap: /s\nHost: x\nUser-agent: x\nDisallow: /a", "/", "/a"},
		{"a delay is a group", all + "Crawl-delay: 1\nUser-agent: x\nDisallow: /", "/", ""},
		{"HTML", "<!doctype html><title>Not found</title>", "/", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			rules := Parse([]byte(test.file), "websift")
			for path := range strings.FieldsSeq(test.allowed + " " + test.disallowed) {
				want := slices.Contains(strings.Fields(test.allowed), path)
				if got := rules.Allows(path); got != want {
					t.Errorf("Allows(%q) = %v", path, got)
				}
			}
		})
	}
}

func TestCrawlDelay(t *testing.T) {
	for file, want := range map[string]time.Duration{
		"User-agent: *\nCrawl-delay: 1.5":                                    1500 * time.Millisecond,
		"User-agent: *\nCrawl-delay: 9\nUser-agent: websift\nCrawl-delay:2":  2 * time.Second,
		"User-agent: other\nCrawl-delay: 9":                                  0,
		"User-agent: *\nCrawl-delay: soon\nCrawl-delay: -1\nCrawl-delay:NaN": 0,
		"User-agent: *\nCrawl-delay: 1e300":                                  longestDelay,
	} {
		if got := Parse([]byte(file), "websift").CrawlDelay; got != want {
			t.Errorf("%q: got %v, want %v", file, got, want)
		}
	}
}

func TestSitemapsBelongToNoGroup(t *testing.T) {
	got := Parse([]byte("Sitemap: http://a.test/1\nUser-agent: other\nsitemap:http://a.test/2\nSitemap:"), "websift").Sitemaps
	if want := []string{"http://a.test/1", "http://a.test/2"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLineCutByTheSizeLimitIsDropped(t *testing.T) {
	head, cut := "User-agent: *\nDisallow: /a\n#", "\nDisallow: /"
	file := head + strings.Repeat("x", MaxSize-len(head)-len(cut)) + cut + "private\n"
	if rules := Parse([]byte(file), "websift"); rules.Allows("/a") || !rules.Allows("/b") {
		t.Error("want /a disallowed and /b allowed")
	}
}

func TestPatternsAgreeWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`/[ab*]{0,6}\$?`).Draw(t, "pattern")
		path := rapid.StringMatching(`/[ab]{0,8}`).Draw(t, "path")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path)
		if Parse([]byte("User-agent: *\nDisallow: "+pattern), "websift").Allows(path) == want {
			t.Fatalf("should match: %v", want)
		}
	})
}
