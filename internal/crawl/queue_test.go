package crawl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/riverqueue/river/rivermigrate"

	"github.com/websift/websift/internal/crawl/crawltest"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// When this fails, read queue.go against River's new tables, and add a migration that raises queueVersion.
func TestRiverHasTheTablesThatOurSQLKnows(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		if result := must(must(rivermigrate.New(db.Queue(), nil)).Validate(t.Context(), nil)); !result.OK {
			t.Errorf("River has changed its schema: %v", result.Messages)
		}
		rows := must(db.Query(t.Context(), "SELECT * FROM river_job"))
		defer rows.Close()
		equal(t, strings.Join(sorted(must(rows.Columns())), " "), "args attempt attempted_at attempted_by created_at errors finalized_at "+
			"id kind max_attempts metadata priority queue scheduled_at state tags unique_key unique_states")
	})
	for _, file := range must(filepath.Glob("*.go")) {
		if file != "queue.go" && !strings.HasSuffix(file, "_test.go") && strings.Contains(string(must(os.ReadFile(file))), "river_") {
			t.Errorf("%s has SQL on River's tables, which belongs in queue.go", file)
		}
	}
}

func TestACrawlLeavesNoNotifications(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	websift(t, 0, crawlArgs(t, db, serve(t, crawltest.Shop{Products: 30}).URL)...)
	equal(t, column[int](t, db, "SELECT count(*) FROM river_notification"), []int{0})
}
