package studio_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/websift/websift/internal/cli"
)

func TestBrowserChoosesAmongLists(t *testing.T) {
	page := shop("Kitchen", "Copper Kettle", "Soup Ladle", "Flour Sieve", "Box Grater") +
		"<h2>Opening hours</h2><table><tr><th>Day<th>Opens<tr><td>Monday<td>9:00<tr><td>Tuesday<td>9:30<tr><td>Friday<td>8:00</table>"
	u := startStudio(t, site(t, page))
	u.clicks("button", "Lists")
	u.clicks("#choices button", "Opening hours")
	u.readsColumn(1, "Monday|Tuesday|Friday")
	u.clicks("button", "Lists")
	u.clicks("#choices button", "Copper Kettle")
	u.readsColumn(1, "Copper Kettle|Soup Ladle|Flour Sieve|Box Grater")
	u.reads("#tables .name", "Pages|items")
}

func TestBrowserFindsByNameAndInData(t *testing.T) {
	job := func(title, pay, code string) string {
		return `<script id=state type="application/json">{"job": {"reference": "` + code + `", "steps": [{"what": "Call", "days": 2}, {"what": "Visit", "days": 9}]}}</script>` +
			"<h1>" + title + "</h1><dl><dt>Town</dt><dd>Arle</dd><dt>Pay</dt><dd>" + pay + "</dd></dl>"
	}
	u := startBlank(t, job("Baker", "£21,000", "B-7"), job("Welder", "£30,500", "W-2"))
	u.retypes("filter", "salary"+kb.Enter)
	u.readsRow(0, "Page|salary")
	u.readsColumn(1, "£21,000|£30,500")
	u.retypes("filter", "wingspan"+kb.Enter)
	u.hears("Nothing on these pages seems to be “wingspan”")

	u.clicks("button", "Data")
	u.types("b-7")
	u.reads("#choices b", "$.scripts.state.job.reference")
	u.types(kb.ArrowDown + kb.Enter)
	u.readsColumn(2, "B-7|W-2")
	for _, column := range []string{"what", "days"} {
		u.clicks("button", "Data")
		u.clicks("#choices button", "steps[*]."+column)
	}
	u.readsRow(2, "1.html #2|Visit|9")
}

// board serves two pages of three jobs, each with a page of its own.
func board(t *testing.T) string {
	titles := []string{"Night baker", "Arc welder", "Ferry pilot", "Park ranger", "Glass blower", "Piano tuner"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, "/job/%d", &n); err == nil {
			fmt.Fprintf(w, "<html><h1>%s</h1><dl><dt>Salary</dt><dd>£2%d,000</dd><dt>Hours</dt><dd>3%[2]d a week</dd></dl>", titles[n], n)
		} else if _, err := fmt.Sscanf(r.URL.Path, "/jobs/%d", &n); err == nil {
			fmt.Fprint(w, "<html><h1>Jobs</h1><ul>")
			for i := 3 * (n - 1); i < 3*n; i++ {
				fmt.Fprintf(w, `<li class=job><h3><a href="/job/%d">%s</a></h3></li>`, i, titles[i])
			}
			fmt.Fprint(w, "</ul>", map[int]string{1: `<a rel=next href="/jobs/2">Next</a>`}[n])
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/jobs/1"
}

func TestBrowserNextAndDetailPages(t *testing.T) {
	address := board(t)
	file := fileWith(t, "jobs.sift", "<sift:each name=jobs><h3><a bind:href=link><variable name=title></sift:each>")
	u := startStudio(t, address, "--template", file, "--delay", "0")
	u.clicks("#paginate", "")
	u.hears("goes on at " + strings.TrimSuffix(address, "1") + "2")
	u.clicks("#details", "")
	u.hears("jobs.details.sift")
	u.reads("#onward a", "Edit")

	u.does(chromedp.Navigate(u.address + "details/"))
	u.selects("salary")
	u.types(kb.F2 + "pay" + kb.Enter)
	u.does(chromedp.Navigate(u.address))
	exported := u.exportsCSV()
	if strings.Count(exported, "\n") != 7 || !strings.Contains(exported, ",pay") || !strings.Contains(exported, `Piano tuner,"£25,000"`) {
		t.Errorf("the export is\n%s", exported)
	}

	u.clicks("#save", "")
	u.hears("Saved")
	var matched, stderr bytes.Buffer
	if status := cli.Run(t.Context(), []string{"match", "--format", "csv", "--delay", "0", file, address}, nil, &matched, &stderr); status != 0 || matched.String() != exported {
		t.Errorf("match exited with %d: %s\n%s", status, &stderr, &matched)
	}
}
