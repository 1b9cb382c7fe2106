package embedded

import (
	"testing"

	"github.com/websift/websift/internal/page"
)

func TestAFeedIsItsEntries(t *testing.T) {
	const want = `{"items":[{"title":"Fish & chips","url":"https://a.example/1","author":"Ann","date":"2026-12-01","summary":"<p>Hot</p>","categories":["a","b"],"enclosure":"/1.mp3"}]}`
	for feed, want := range map[string]string{
		`<?xml version="1.0" encoding="ISO-8859-1"?><rss><channel><title>News</title><item><title><![CDATA[Fish & chips]]></title><link>https://a.example/1</link>
		<dc:creator>Ann</dc:creator><pubDate>2026-12-01</pubDate><description><![CDATA[<p>Hot</p>]]></description><comments/>
		<category>a</category><category>b</category><enclosure url="/1.mp3"/></item></channel></rss>`: want,
		`<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Fish & chips</title><link href="https://a.example/1"/><author><name>Ann</name><uri>/ann</uri></author>
		<updated>2026-12-01</updated><summary type="xhtml"><p>Hot</p></summary><category term="a"/><category term="b"/><link rel="enclosure" href="/1.mp3"/></entry></feed>`: want,
		`<rss><item><title>Whole</title></item><item><title>1 < 2`: "null",
		`<stock><item><title>No feed</title></item></stock>`:       "null",
	} {
		p, err := page.New("feed", "", []byte(feed), "")
		if err != nil {
			t.Fatal(err)
		}
		if got := Read(p.Scan()).Self().String(); got != want {
			t.Errorf("%.30s:\n got %s\nwant %s", feed, got, want)
		}
	}
}
