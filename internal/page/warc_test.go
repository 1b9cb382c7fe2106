package page

import (
	"fmt"
	"strings"
	"testing"
)

func warcRecord(kind, url, contentType, block string) string {
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Record-ID: <urn:uuid:1>\r\nWARC-Date: 2020-01-01T00:00:00Z\r\n"+
		"WARC-Target-URI: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", kind, url, contentType, len(block), block)
}

func warcResponse(url, status, headers, body string) string {
	return warcRecord("response", url, "application/http; msgtype=response", "HTTP/1.1 "+status+"\r\n"+headers+"\r\n\r\n"+body)
}

const htmlType = "Content-Type: text/html"

func TestArchive(t *testing.T) {
	zipped := gzipped("chunked and zipped")
	records := []string{
		warcRecord("request", "http://a.example/1", "application/http; msgtype=request", "GET /1 HTTP/1.1\r\n\r\n"),
		warcResponse("<http://a.example/1>", "200 OK", htmlType+"; charset=koi8-r", "\xc4\xc1"),
		warcResponse("http://a.example/2", "200 OK", htmlType+"\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip",
			fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(zipped), zipped)),
		warcResponse("http://a.example/gone", "404 Not Found", htmlType, "x"),
		warcResponse("http://a.example/i.png", "200 OK", "Content-Type: image/png", "x"),
		warcRecord("response", "dns:a.example", "text/dns", "x"),
		warcResponse("http://a.example/bomb", "200 OK", htmlType+"\r\nContent-Encoding: gzip", gzipped(strings.Repeat("x", 5000))),
		warcRecord("resource", "http://a.example/3", "text/html", "resource"),
		// Some crawlers store the decoded body under the headers that were sent.
		warcResponse("http://a.example/4", "200 OK", htmlType+"\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip", "<p>decoded\r\n"),
		warcResponse("http://a.example/5", "200 OK", htmlType+"\r\nContent-Length: 3\r\nContent-Encoding: br", "<p>decoded"),
		warcRecord("response", "http://a.example/6", "application/http", "HTTP/2 200\r\ncontent-type: text/html\r\n\r\nnewer"),
	}
	whole, members := strings.Join(records, ""), ""
	for _, record := range records {
		members += gzipped(record)
	}
	want := []string{"http://a.example/1: да", "http://a.example/2: chunked and zipped",
		"http://a.example/bomb! " + (&TooLargeError{1024}).Error(), "http://a.example/3: resource",
		"http://a.example/4: <p>decoded\r\n", "http://a.example/5: <p>decoded", "http://a.example/6: newer"}
	files := map[string]string{"a.warc": whole, "members.warc.gz": members, "whole.warc.gz": gzipped(whole), "misnamed": whole + "\r\n"}
	inFolder(t, files)
	for name, archive := range files {
		expect(t, &Inputs{Names: []string{name}, MaxSize: 1024}, want...)

		piped := &Inputs{Names: []string{"-"}, Stdin: strings.NewReader(archive), MaxSize: 1024}
		if pages, err := piped.Sample(t.Context(), 2, func(string, error) {}); err != nil || pages[0].URL != "http://a.example/1" {
			t.Errorf("%s: sampled %v, %v", name, pages, err)
		}
		expect(t, piped, want...)
	}
}

func TestDamagedArchive(t *testing.T) {
	first := warcResponse("http://a.example/1", "200 OK", htmlType, "one")
	second := warcResponse("http://a.example/2", "200 OK", htmlType, "a page that is cut short")
	inFolder(t, map[string]string{
		"body.warc": first + second[:len(second)-10], "header.warc": first + second[:40], "zip.warc.gz": gzipped(first) + gzipped(second)[:60],
		"junk.warc": first + "something else entirely", "none.warc": warcResponse("http://a.example/", "301 Moved", htmlType, ""),
	})
	for _, name := range []string{"body.warc", "header.warc", "zip.warc.gz"} {
		expect(t, &Inputs{Names: []string{name}}, "http://a.example/1: one", name+"! record 2: "+errTruncated.Error())
	}
	expect(t, &Inputs{Names: []string{"junk.warc", "none.warc"}}, "http://a.example/1: one",
		"junk.warc! record 2: not a WARC record", "none.warc! the archive holds no pages")
}
