package crawl_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/websift/websift/internal/browsertest"
	"github.com/websift/websift/internal/store/storetest"
)

// A board lists its jobs eight to a page, the newest first, as HTML at /jobs and as JSON at /api.
type board struct {
	*testing.T
	*site
	mu sync.Mutex
	boardState
}

type boardState struct {
	// pay holds each job's, in thousands.
	pay map[int]int
	// details takes a job's title and salary.
	details string
	// instead answers first, as a larder's fault does.
	instead map[string]string
	// endless shows the last page again for every later number.
	endless bool
	// hang, unless nil, keeps a path waiting until it is closed.
	hang map[string]chan struct{}
}

func newBoard(t *testing.T, jobs int) *board {
	b := &board{T: t}
	b.pay, b.details = map[int]int{}, "<h1>%s</h1><dl><dt>Salary</dt><dd>%s</dd></dl>"
	for n := range jobs {
		b.pay[n+1] = 21 + n
	}
	b.site = serve(t, b)
	return b
}

func (b *board) edit(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
}

func jobTitle(n int) string { return jarName(n) + " maker" }

func (b *board) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var hang chan struct{}
	if b.edit(func() { hang = b.hang[r.URL.Path] }); hang != nil {
		<-hang
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if instead, ok := b.instead[r.URL.RequestURI()]; ok {
		if status, err := strconv.Atoi(instead); err == nil {
			w.WriteHeader(status)
		}
		fmt.Fprint(w, instead)
		return
	}
	ids := slices.Sorted(maps.Keys(b.pay))
	slices.Reverse(ids)
	all := slices.Collect(slices.Chunk(ids, 8))
	number, _ := strconv.Atoi(r.URL.Query().Get("page") + strings.TrimPrefix(r.URL.Query().Get("cursor"), "c"))
	shown, goesOn := all[min(number, len(all)-1)], b.endless || number+1 < len(all)
	switch n, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/job/")); {
	case b.pay[n] > 0:
		fmt.Fprintf(w, "<title>Job</title><main>"+b.details+"</main>", jobTitle(n), fmt.Sprintf("£%d,000", b.pay[n]))
	case r.URL.Path == "/jobs":
		fmt.Fprint(w, "<title>Jobs</title><main><h1>Jobs</h1><ul>")
		for _, n := range shown {
			fmt.Fprintf(w, `<li><h2><a href="/job/%d">%s</a></h2><span class=town>Town %d</span></li>`, n, jobTitle(n), n%7)
		}
		if fmt.Fprint(w, "</ul>"); goesOn {
			fmt.Fprintf(w, `<a href="/jobs?page=%d">Next</a>`, number+1)
		}
	case r.URL.Path == "/api":
		answer := map[string]any{"jobs": []any{}, "next_cursor": nil}
		for _, n := range shown {
			answer["jobs"] = append(answer["jobs"].([]any), map[string]any{"title": jobTitle(n), "url": fmt.Sprint("/job/", n)})
		}
		if w.Header().Set("Content-Type", "application/json"); goesOn {
			answer["next_cursor"] = fmt.Sprint("c", number+1)
		}
		_ = json.NewEncoder(w).Encode(answer)
	default:
		http.NotFound(w, r)
	}
}

func (b *board) extractArgs(more ...string) []string {
	return append([]string{"extract", b.URL + "/jobs", "--paginate", "--details", "--delay", "0", "--retries", "0"}, more...)
}

// rowsIn returns the title and salary of each record in some output.
func rowsIn(output string) (rows []string) {
	for line := range strings.Lines(output) {
		var r struct {
			Fields struct{ Title, Salary string }
		}
		if json.Unmarshal([]byte(line), &r) == nil {
			rows = append(rows, r.Fields.Title+" "+r.Fields.Salary)
		}
	}
	return rows
}

func (b *board) rows() (rows []string) {
	for _, n := range slices.Backward(slices.Sorted(maps.Keys(b.pay))) {
		rows = append(rows, fmt.Sprintf("%s £%d,000", jobTitle(n), b.pay[n]))
	}
	return rows
}

func (b *board) wantEachAskedOnce() {
	b.Helper()
	asked := sorted(b.requests)
	equal(b.T, asked, slices.Compact(slices.Clone(asked)))
}

func TestAListFromDayToDay(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		b := newBoard(t, 27)
		args := b.extractArgs("--db", db)
		equal(t, rowsIn(websift(t, 0, args...)), b.rows())
		b.wantEachAskedOnce()

		// Every row moves, and the site adds a fact that is no column.
		b.edit(func() {
			b.pay[28], b.pay[9], b.details = 68, 31, b.details+"<dl><dt>Hours</dt><dd>38</dd></dl>"
			delete(b.pay, 3)
		})
		output := websift(t, 0, args...)
		contains(t, output, "27 rows from 31 pages: 1 added, 1 changed, 1 removed")
		equal(t, rowsIn(output), b.rows())
		equal(t, changes(t, db), []string{"added 28", "changed 9 salary £31,000", "removed 3"})
		contains(t, websift(t, 1, "changes", "--db", db, "--format", "table"), "change key field old new", "/job/9 salary £29,000 £31,000", "/job/3 "+jobTitle(3))
		contains(t, websift(t, 1, "changes", "--db", db, "--format", "csv"), "change,key,source,field,old,new,at ")
		equal(t, sorted(rowsIn(websift(t, 0, "export", "--db", db, "records"))), sorted(b.rows()))
		equal(t, column[int](t, db, "SELECT count(*) FROM record_history"), []int{1})

		file := filepath.Join(t.TempDir(), "jobs.jsonl")
		websift(t, 0, append(args, "-o", file)...)
		for _, c := range []struct {
			path, instead, says string
			status              int
		}{
			{"/jobs?page=2", "503", "HTTP 503", 2},
			{"/jobs?page=2", "404", "list broke off", 2},
			{"/jobs?page=2", "<h1>Palaamme pian</h1>", "list broke off", 2},
			{"/jobs", "<h1>Palaamme pian</h1>", "held back", 2},
			{"/job/12", "<h1>Sign in</h1>", "login", 2},
			{"/job/12", "<main><h1>Palaamme pian</h1></main>", "held back", 1},
		} {
			b.edit(func() { b.instead = map[string]string{c.path: c.instead} })
			contains(t, websift(t, c.status, append(args, "-o", file)...), c.says)
			equal(t, changes(t, db), nil)
			equal(t, rowsIn(string(must(os.ReadFile(file)))), b.rows())
		}
		b.edit(func() { b.instead = nil })
		output = websift(t, 0, append(args, "--max-pages", "2")...)
		contains(t, output, "a higher --max-pages")
		equal(t, rowsIn(output), b.rows()[:16])
		equal(t, changes(t, db), nil)

		// The list still shows it.
		b.edit(func() { b.instead = map[string]string{"/job/12": "410"} })
		equal(t, len(rowsIn(websift(t, 0, args...))), 26)
		equal(t, changes(t, db), []string{"removed 12"})
	})
}

func TestTheSavedTemplateGathersToo(t *testing.T) {
	t.Parallel()
	b, template, db := newBoard(t, 19), filepath.Join(t.TempDir(), "jobs.sift"), storetest.SQLite(t)
	b.endless = true
	output := websift(t, 0, b.extractArgs("--save-template", template, "--key", "title")...)
	contains(t, output, "page=3: repeats a page")
	equal(t, rowsIn(output), b.rows())
	equal(t, websift(t, 0, "match", template, b.URL+"/jobs", "--delay", "0"), output)
	contains(t, websift(t, 0, "crawl", b.URL+"/jobs", "--template", template, "--db", db, "--delay", "0"), "19 records")
	records := websift(t, 0, "export", "--db", db, "records")
	contains(t, output, strings.Join(strings.Fields(records), " "))
	contains(t, websift(t, 1, "changes", "--db", db), `"key":"`+jobTitle(19))

	// The details are checked and repaired with the list.
	earlier := writeFile(t, "earlier.jsonl", records)
	check := []string{"check", template, b.URL + "/jobs", "--records", earlier, "--delay", "0"}
	websift(t, 0, check...)
	b.edit(func() { b.details = "<h1>%s</h1><p class=pay>%s</p>" })
	contains(t, websift(t, 1, check...), `"field":"salary"`)
	contains(t, websift(t, 0, "repair", template, b.URL+"/jobs", "--records", earlier, "--delay", "0", "-o", template), "jobs.details.sift is repaired too")
	equal(t, rowsIn(websift(t, 0, "match", template, b.URL+"/jobs", "--delay", "0")), b.rows())
}

func TestDetailsThatDriftAreHeldAndMended(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		b := newBoard(t, 11)
		args := b.extractArgs("--db", db)
		websift(t, 0, args...)
		before := b.rows()
		b.edit(func() { b.pay[4], b.details = 90, "<h1>%s</h1><p class=pay>%s</p>" })
		output := websift(t, 1, args...)
		contains(t, output, "no longer fits", "--auto-repair")
		equal(t, rowsIn(output), before)
		equal(t, rowsIn(websift(t, 0, append(args, "--auto-repair")...)), b.rows())
		equal(t, changes(t, db), []string{"changed 4 salary £90,000"})
	})
}

func TestFieldsByNameFromTheListAndItsDetails(t *testing.T) {
	t.Parallel()
	b := newBoard(t, 11)
	output := websift(t, 0, b.extractArgs("--fields", "salary,title", "--format", "csv")...)
	contains(t, output, "source,salary,title "+b.URL+`/jobs,"£31,000",`+jobTitle(11)+" ")
	equal(t, strings.Count(output, "£"), 11)
}

func TestAJSONListByItsCursor(t *testing.T) {
	t.Parallel()
	b, template := newBoard(t, 19), writeFile(t, "api.sift", `<sift:list paginate details=job.sift>
		<sift:each name=items path="$.jobs"><sift:data name=title path="@.title"><sift:data name=url path="@.url"></sift:each>`)
	if err := os.WriteFile(filepath.Join(filepath.Dir(template), "job.sift"), []byte("<dd><variable name=salary>"), 0o600); err != nil {
		t.Fatal(err)
	}
	equal(t, rowsIn(websift(t, 0, "match", template, b.URL+"/api", "--delay", "0")), b.rows())
	b.wantEachAskedOnce()
}

func TestWithoutPaginate(t *testing.T) {
	t.Parallel()
	b, db := newBoard(t, 11), storetest.SQLite(t)
	args := []string{"extract", b.URL + "/jobs", "--delay", "0", "--db", db}
	contains(t, websift(t, 0, args...), "there is a next page", "--paginate")
	b.edit(func() { b.pay[12] = 50 })
	websift(t, 0, args...)
	equal(t, changes(t, db), []string{"added 12"}) // the last row has only been pushed off the page
	output := websift(t, 0, "extract", b.URL+"/jobs", "--delay", "0", "--details")
	contains(t, output, "--paginate gives the rest")
	equal(t, rowsIn(output), b.rows()[:8])
	contains(t, websift(t, 2, b.extractArgs("--key", "wage")...), `no field "wage"`, "salary")
}

func TestAListThatGrowsByAButton(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": `<title>Fairs</title><ul id=list></ul><button id=more>Load more</button><script>
		let n = 0;
		(more.onclick = () => {
			for (let i = 0; i < 5; i++) list.insertAdjacentHTML("beforeend", "<li><h2><a href=/fair/" + n + ">Fair number " + n + "</a></h2><p class=town>Town " + n++ % 3 + "</p></li>");
			more.hidden = n >= 15;
		})();
	</script>`})
	output := websift(t, 0, "extract", s.URL, "--paginate", "--render", "--chromium", browsertest.Path(t), "--delay", "0")
	equal(t, len(rowsIn(output)), 15)
}

func TestASecondExtractKeepsItsColumnsAndItsRecords(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		b := newBoard(t, 6)
		args := []string{"extract", "--delay", "0", "--db", db}
		for n := 6; n > 0; n-- {
			args = append(args, fmt.Sprint(b.URL, "/job/", n))
		}
		first := websift(t, 0, args...)
		b.edit(func() { b.details += "<dl><dt>Pension</dt><dd>5%% of %[2]s</dd></dl>" })
		equal(t, websift(t, 0, args...), first)
		b.edit(func() { b.instead = map[string]string{"/job/2": "<main><h1>Palaamme pian</h1></main>"} })
		contains(t, websift(t, 1, args...), "/job/2: held back")
		equal(t, changes(t, db), nil)
		b.edit(func() { b.instead, b.details = map[string]string{"/job/2": "404"}, "<h1>%s</h1><p class=pay>%s</p>" })
		contains(t, websift(t, 1, append(args, "--skip-failed")...), "no longer fits")
		equal(t, changes(t, db), []string{"removed 2"})
		b.edit(func() { b.instead = nil })
		equal(t, rowsIn(websift(t, 0, append(args, "--auto-repair")...)), b.rows())
	})
}

func TestTheExampleJobBoard(t *testing.T) {
	t.Parallel()
	s := serve(t, http.FileServer(http.Dir("../../examples/jobs")))
	lines := strings.Split(strings.TrimSpace(websift(t, 0, "extract", s.URL, "--paginate", "--details", "--delay", "0", "--format", "csv")), "\n")
	equal(t, len(lines), 21)
	contains(t, lines[0], "title", "url", "company", "location", "salary", "contract", "hours")
	contains(t, lines[20], "Woodland Ranger", "Dunmoor Forest Trust", "£26,950")
}
