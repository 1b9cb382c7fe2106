package studio

import (
	"bytes"
	"encoding/csv"
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
)

var shops = flag.String("shops", "", "a `glob` of folders, each with one shop's saved listings")

// TestSavedShops makes fields of each shop's products, beside its opening
// guess, and expects an export with a row for each.
func TestSavedShops(t *testing.T) {
	folders, _ := filepath.Glob(*shops)
	if folders == nil {
		t.Skip("-shops names no folder")
	}
	for _, folder := range folders {
		t.Run(folder, func(t *testing.T) {
			pages, err := (&jobs.Input{Inputs: &page.Inputs{Names: []string{folder}}}).Sample(t.Context(), 100)
			if err != nil {
				t.Fatal(err)
			}
			d := guessing(t, pages)
			var names []string
			sold, _ := d.shop(t.Context())
			for _, p := range sold {
				for _, found := range p.Products() {
					names = append(names, found.Name)
				}
			}
			if names == nil {
				t.Skip("it sells nothing")
			}
			r := d.must(action{Op: "products", Page: slices.IndexFunc(sold, func(p shopPage) bool { return len(p.Items) > 0 })})
			var text bytes.Buffer
			if _, err := d.export(t.Context(), &text, export{Format: "csv"}); err != nil {
				t.Fatal(err)
			}
			rows, err := csv.NewReader(&text).ReadAll()
			if len(rows) == 0 {
				t.Fatal("the export is empty")
			}
			column := slices.IndexFunc(rows[0], func(name string) bool { return strings.HasSuffix(name, "name") })
			if err != nil || column < 0 {
				t.Fatalf("the columns are %q (%v)", rows[0], err)
			}
			given, all := 0, len(names)
			for _, row := range rows[1:] {
				if at := slices.Index(names, row[column]); at >= 0 {
					names, given = slices.Delete(names, at, at+1), given+1
				}
			}
			t.Logf("%d rows, with %d of %d products. %s", len(rows)-1, given, all, r.Message)
			if 10*given < 9*max(all, len(rows)-1) {
				t.Error("that is not nine in ten")
			}
		})
	}
}
