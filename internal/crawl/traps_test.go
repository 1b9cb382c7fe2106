package crawl_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/websift/websift/internal/crawl/crawltest"
	"github.com/websift/websift/internal/store/storetest"
)

// traps are pages without end, each below /trap/ and linked from a real shop.
var traps = map[string]func(r *http.Request) string{
	"filters": func(r *http.Request) (html string) {
		for _, name := range []string{"colour", "size", "brand", "finish", "sort", "view"} {
			for value := range 6 {
				query := maps.Clone(r.URL.Query())
				query.Set(name, fmt.Sprint("v", value))
				html += links("?" + query.Encode())
			}
		}
		return html + links("/product/1")
	},
	"filters in the path": func(r *http.Request) string {
		return links(r.URL.Path+"red/", r.URL.Path+"blue/", r.URL.Path+"large/", r.URL.Path+"small/", r.URL.Path+"new/")
	},
	"filters in one segment": joinedFilters("+"),
	"filters among hyphens":  joinedFilters("-"),
	"calendar": func(r *http.Request) string {
		day, err := time.Parse("/trap/2006/01/02", r.URL.Path)
		if err != nil {
			if day, err = time.Parse("2006-01-02", r.URL.Query().Get("week")); err != nil {
				day = time.Now()
			}
		}
		return `<a href="` + day.AddDate(0, 0, 1).Format("/trap/2006/01/02") + `">›</a>` +
			links(day.AddDate(0, 0, -1).Format("/trap/2006/01/02"), day.AddDate(0, 0, 7).Format("/trap/?week=2006-01-02"))
	},
	"empty next pages": func(r *http.Request) string {
		n, _ := strconv.Atoi(r.URL.Query().Get("page"))
		return fmt.Sprintf(`<a rel="next" href="?page=%d">Next</a>`, n+1)
	},
	"counter": func(r *http.Request) string {
		n, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/trap/"))
		return links(fmt.Sprint("/trap/", 2*n+1), fmt.Sprint("/trap/", 2*n+2))
	},
	"relative link": func(*http.Request) string { return links("help/") },
	"growing query": func(r *http.Request) string { return links("?from=" + strings.Repeat("x", 100+3*len(r.URL.RawQuery))) },
}

func joinedFilters(mark string) func(*http.Request) string {
	return func(r *http.Request) (html string) {
		chosen := strings.Fields(strings.ReplaceAll(strings.TrimPrefix(r.URL.Path, "/trap/"), mark, " "))
		for filter := range strings.FieldsSeq("blue red green wool silk linen small large new sale warm light") {
			if !slices.Contains(chosen, filter) {
				html += links("/trap/" + strings.Join(sorted(append(chosen, filter)), mark))
			}
		}
		return html
	}
}

func TestTrapsEndAndCostNoRecord(t *testing.T) {
	t.Parallel()
	shop := crawltest.Shop{Products: 60}
	for name, trap := range traps {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.HasPrefix(r.URL.Path, "/trap/") {
					fmt.Fprint(w, "<html>"+trap(r))
				} else {
					shop.ServeHTTP(w, r)
					fmt.Fprint(w, links("/trap/"))
				}
			}))
			output := websift(t, 0, crawlArgs(t, storetest.SQLite(t), s.URL, "--concurrency", "2", "--max-pages", "1000")...)
			contains(t, output, "60 records", " skipped")
			if strings.Contains(output, "--max-pages") {
				t.Errorf("trapped:\n%s", output)
			}
			t.Log(len(s.asked("/trap/")), "requests")
		})
	}
}

// A long list whose pages give no record themselves, and a catalogue that lives
// in the query, look like traps but are none.
func TestLongListsAreNoTrap(t *testing.T) {
	t.Parallel()
	const lists = 80
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.URL.Query().Get("page"))
		fmt.Fprint(w, "<html>")
		if name := r.URL.Query().Get("name"); name != "" {
			fmt.Fprint(w, item(name))
		} else if n < lists {
			fmt.Fprintf(w, `<a href="/?route=show&name=n%d&lang=en">see</a> <a href="/?route=list&lang=en&page=%d">»</a>`, n, n+1)
		}
	}))
	storetest.EachAddress(t, func(t *testing.T, db string) {
		contains(t, websift(t, 0, crawlArgs(t, db, s.URL)...), fmt.Sprint(lists, " records ("))
	})
}
