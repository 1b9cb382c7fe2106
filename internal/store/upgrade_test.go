package store_test

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// Each file in testdata was written by the release with that schema, from the
// example shop. Add one with each release that migrates, and change none.
func TestOldDatabasesOpenWhole(t *testing.T) {
	files := must(filepath.Glob("testdata/schema-*.db.gz"))
	if len(files) == 0 {
		t.Fatal("no old databases")
	}
	for _, file := range files {
		packed, path := must(os.Open(file)), storetest.SQLite(t)
		defer packed.Close()
		if err := os.WriteFile(path, must(io.ReadAll(must(gzip.NewReader(packed)))), 0o600); err != nil {
			t.Fatal(err)
		}
		db := storetest.Open(t, path)
		equal(t, len(allProducts(t, db)), 18)
		equal(t, len(must(store.Collect(db.Prices(t.Context(), "")))), 19)
		records := must(store.Collect(db.Records(t.Context(), store.RecordFilter{Template: "stock"})))
		equal(t, len(records), 18)
		equal(t, must(db.Template(t.Context(), records[0].VersionID)).Shape[1].Name, "stock")
		equal(t, must(db.Crawl(t.Context(), 2)).Done, 23)
		equal(t, see(t, db, 9, "/p/kettle", kettle("19.00")).New, 1)
	}
}
