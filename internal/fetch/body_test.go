package fetch

import (
	"io"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

func compress(t *testing.T, format, text string) string {
	t.Helper()
	var (
		out    strings.Builder
		writer io.WriteCloser
	)
	switch format {
	case "gzip":
		writer = gzip.NewWriter(&out)
	case "deflate":
		writer = zlib.NewWriter(&out)
	case "bare":
		writer, _ = flate.NewWriter(&out, 1)
	case "br":
		writer = brotli.NewWriterLevel(&out, 1)
	case "zstd":
		writer, _ = zstd.NewWriter(&out)
	}
	if _, err := io.WriteString(writer, text); err != nil || writer.Close() != nil {
		t.Fatal("cannot compress", err)
	}
	return out.String()
}

func TestTheLimitAppliesAfterDecompression(t *testing.T) {
	const limit = 64 << 10
	largest := strings.Repeat("a", limit)
	client := newClient(t, func(s *Settings) { s.MaxSize = limit })
	for format, name := range map[string]string{"gzip": "GZIP", "deflate": "deflate", "bare": "deflate", "br": "br", "zstd": "zstd"} {
		t.Run(format, func(t *testing.T) {
			whole := compress(t, format, largest)
			s := newSite(t, routes{
				"/largest": ok(whole, "Content-Encoding", name),
				"/larger":  ok(compress(t, format, largest+"a"), "Content-Encoding", name),
				"/cut":     ok(whole[:len(whole)/2], "Content-Encoding", name),
			})
			wantBody(t, client, s.URL+"/largest", largest)
			wantFailure(t, client, Typed(s.URL+"/larger"), "too large")
			s.wantRequests(t, "/larger", 1)
			wantFailure(t, client, Typed(s.URL+"/cut"), "bad compression")
		})
	}
}

func TestCompressionBomb(t *testing.T) {
	// Gzip members concatenate: a few kilobytes that unpack to 16 GiB.
	bomb := compress(t, "gzip", strings.Repeat(compress(t, "gzip", strings.Repeat("a", 8<<20)), 2048))
	s := newSite(t, routes{
		"/layers":  ok(bomb, "Content-Encoding", "gzip, gzip"),
		"/file.gz": ok(bomb, "Content-Encoding", "gzip"),
	})
	for _, path := range []string{"/layers", "/file.gz"} {
		failure := mustFail(t, newClient(t), Typed(s.URL+path), "too large")
		if !strings.Contains(failure.Error(), "64 MiB") {
			t.Errorf("%q does not name the limit", failure)
		}
	}
}

func TestBodies(t *testing.T) {
	s := newSite(t, routes{
		"/map.xml.gz": ok(compress(t, "gzip", "<urlset>"), "Content-Type", "application/x-gzip"),
		"/layers":     ok(compress(t, "br", compress(t, "gzip", "x")), "Content-Encoding", "gzip,br"),
		"/empty":      ok("", "Content-Encoding", "gzip"),
		"/unknown":    ok("x", "Content-Encoding", "lzma"),
		"/declared":   ok("eleven long"),
		"/chunked":    ok(strings.Repeat("a", 1<<16)),
	})
	client := newClient(t)
	wantBody(t, client, s.URL+"/map.xml.gz", "<urlset>")
	wantBody(t, client, s.URL+"/layers", "x")
	wantBody(t, client, s.URL+"/empty", "")
	wantFailure(t, client, Typed(s.URL+"/unknown"), "bad compression")
	for _, path := range []string{"/declared", "/chunked"} {
		wantFailure(t, client, Request{URL: s.URL + path, AllowPrivate: true, MaxSize: 10}, "too large")
	}
}
