package crawl_test

import (
	"io"
	"net/http/httptest"
	"testing"

	"github.com/websift/websift/internal/cli"
	"github.com/websift/websift/internal/crawl/crawltest"
	"github.com/websift/websift/internal/store/storetest"
)

// BenchmarkCrawl is for profiles; bench/crawl has the figures.
func BenchmarkCrawl(b *testing.B) {
	server := httptest.NewServer(crawltest.Shop{Products: 3000, Filler: 60})
	defer server.Close()
	for name, flags := range map[string][]string{"products": nil, "records": {"--template", writeFile(b, "item.sift", crawltest.Template)}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				args := append([]string{"crawl", server.URL, "--delay", "0", "--db", storetest.SQLite(b)}, flags...)
				if status := cli.Run(b.Context(), args, nil, io.Discard, io.Discard); status != 0 {
					b.Fatal("exit status ", status)
				}
			}
		})
	}
}
