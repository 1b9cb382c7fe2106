package studio_test

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/websift/websift/internal/cli"
)

func example(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", "examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func fileWith(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// site writes pages into a folder, as 1.html, 2.html and so on.
func site(t *testing.T, pages ...string) string {
	t.Helper()
	folder := t.TempDir()
	for i, html := range pages {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d.html", i+1)), []byte(html), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// startBlank starts the studio without a field.
func startBlank(t *testing.T, pages ...string) user {
	t.Helper()
	return startStudio(t, site(t, pages...), "--template", fileWith(t, "a.sift", "<segment><docstart></segment>"))
}

func TestBrowserFromPointingToCSV(t *testing.T) {
	films := example(t, "films")
	t.Chdir(t.TempDir())
	startStudio(t, films).goesFromPointingToCSV(films)
}

// goesFromPointingToCSV takes the main path through the studio.
func (u user) goesFromPointingToCSV(films string) {
	t := u.TB
	u.readsPage(`[data-sift-field=director]`, "Ilse Varnhagen")

	u.clicks("button", "Clear all")
	u.points("The Salt Cartographer")
	u.types("film" + kb.Enter)
	u.points("Marta Quillfeather")
	u.points("Neve Ostrander")
	u.points("Odile")
	u.types("part" + kb.Enter)
	u.reads(".field b", "film|cast|actor|part")
	u.readsRow(2, "1.html #2|Tomás Brandwick|The ferryman")

	u.points("$4,200,000")
	u.readsRow(0, "Page|film|cast|budget")
	u.reads("#cell-0-3, #cell-1-1, #cell-1-3", "4200000 USD|Night Train to Orsk Minor|missing")
	u.clicks("#cell-2-1", "")
	u.readsPage("[data-sift-selected]", "Marmalade & Thunder")

	u.types("s", chromedp.ModifierCtrl)
	u.types(kb.Enter)
	u.reads("#file", "films.sift · saved")
	var matched, stderr bytes.Buffer
	if status := cli.Run(t.Context(), []string{"match", "--format", "csv", "films.sift", films}, nil, &matched, &stderr); status != 0 {
		t.Fatalf("match exited with %d: %s", status, &stderr)
	}
	if !strings.Contains(matched.String(), "The Salt Cartographer,Tomás Brandwick,The ferryman,4200000") {
		t.Errorf("match gives\n%s", &matched)
	}

	if got := u.exportsCSV(); got != matched.String() {
		t.Errorf("the export is\n%s\nbut match gives\n%s", got, &matched)
	}
	if said := u.quit(); strings.Contains(said, "not saved") {
		t.Errorf("the studio said %q", said)
	}
}

func TestBrowserDifferences(t *testing.T) {
	u := startStudio(t, example(t, "films"), "--template", fileWith(t, "a.sift", "<h1><variable name=title>"))
	const selected = ".section.selected .text"
	u.clicks("button", "Differences")
	u.clicks(".fold", "14 equal lines")
	u.clicks(".line", "Charts")

	u.clicks(".line", "12,480")
	u.reads(selected, "12,480|3,915")
	u.reads("#section-text", "<variable name=votes>")
	u.clicks("#use-section", "")
	u.readsRow(3, "3.html|Marmalade & Thunder|48,202")

	u.clicks("#extend-end", "")
	u.clicks("#extend-end", "")
	u.reads(selected, "12,480|3,915|</span>|votes")
	u.reads("#section-text", "<variable name=votes allowed_tags=span>")
	u.reads("#cell-2-2", "48,202 votes")
	u.clicks("#extend-start", "")
	u.clicks("#extend-start", "")
	u.reads("#cell-2-2", "out of 10, from 48,202 votes")
	u.clicks("#shrink-start", "")
	u.clicks("#shrink-end", "")
	u.reads(selected, "<span>|12,480|3,915|</span>")
	u.reads("#cell-2-2", "48,202")

	u.clicks(".selected .line", "</span>")
	u.clicks("#split", "")
	u.reads(selected, "</span>")
	u.reads(".section.used .text", "<span>|12,480|3,915")

	u.clicks(".line", "12,480")
	u.retypes("section-text", "<span><variable name=count type=int>")
	u.clicks("#use-section", "")
	u.readsRow(0, "Page|title|count")
	u.reads("#cell-2-2", "48202")
	u.clicks("#reset-section", "")
	u.reads("#cell-2-2", "48,202")
	u.clicks("#unuse-section", "")
	u.readsRow(0, "Page|title")

	u.evaluate(`document.getElementById("page-b").focus()`)
	u.types(kb.ArrowDown)
	u.clicks(".added", "48,202")
	u.reads(selected, "12,480|48,202")
}

func TestBrowserEditing(t *testing.T) {
	const typed = `<segment  required><p match:class='tagline'><variable name="motto"></segment> <segment><h1></segment>`
	u := startStudio(t, example(t, "films"), "--template", fileWith(t, "a.sift", "<h1>"))
	u.clicks("button", "Template")
	u.retypes("source", "<h1></optional>")
	u.reads(".fault", "</optional>")
	u.reads("#diagnostics button > span", "The results are those from before the error.")

	// The reload comes before the last keys have been sent.
	u.retypes("source", typed)
	u.does(chromedp.Reload())
	u.readsRow(1, "1.html|Every map is out of date by the next tide.")

	u.clicks("#cell-1-1", "no match")
	u.reads(".banner b", "This page does not match.")
	u.clicks("button", "Make the segment optional")
	u.readsRow(2, "2.html|missing")
	u.clicks("#undo", "")
	u.readsRow(2, "2.html|no match")

	u.clicks("#cell-0-0", "")
	u.points("Portugal")
	u.types(kb.Enter + "c")
	u.points("Ilse Varnhagen")
	u.reads("#cell-0-2, #cell-2-2", "Ilse Varnhagen|United Kingdom")
	u.types("z", chromedp.ModifierCtrl)
	u.reads("#cell-0-2", "Portugal")
	u.types("y", chromedp.ModifierCtrl)
	u.reads("#cell-0-2", "Ilse Varnhagen")
	u.finds(`source.value.split("\n")[0]`, typed)

	u.clicks("[data-path=motto] input", "")
	u.clicks("button", "Keep only these")
	u.reads(".field b", "motto")
	if said := u.quit(); !strings.Contains(said, typed) {
		t.Errorf("the unsaved template is not in %q", said)
	}
}

func TestBrowserKeyboardAndDragging(t *testing.T) {
	page := fileWith(t, "a.html", `<h1>Kettle</h1><p class=weight style="font: 20px monospace">12345 grams</p><p class=maker>Orlo</p>`)
	u := startStudio(t, page, "--template", fileWith(t, "a.sift", "<h1><variable name=title>"))
	u.waitsFor("the Tab key", func() string { u.types(kb.Tab); return u.evaluate("document.activeElement.id") }, "viewport")
	u.types(kb.ArrowDown + kb.ArrowDown + kb.ArrowDown + kb.Enter)
	u.types("brand" + kb.Enter)
	u.readsRow(0, "Page|title|brand")

	x, y := u.place("frame.contentDocument", "sift-text", "12345")
	const digit = 12 // pixels, in any monospace font of that size
	u.does(chromedp.DragAndDropXY(x+1, y, x+5*digit, y))
	u.readsRow(1, "a.html|Kettle|Orlo|12345")
	u.types(kb.Enter + kb.Delete)
	u.readsRow(0, "Page|title|brand")
}

func TestBrowserProducts(t *testing.T) {
	var tiles strings.Builder
	for _, thing := range []string{"Copper Kettle</a></h3><p class=price>$20.00", "Soup Ladle</a></h3><p class=price>$16.00", "Flour Sieve</a></h3><p class=price>$19.00"} {
		tiles.WriteString(`<li class=product><h3><a href="/` + thing[:4] + `">` + thing + "</p></li>")
	}
	u := startStudio(t, fileWith(t, "a.html", "<h1>Kitchen</h1><ul>"+tiles.String()+"</ul>"))
	u.clicks("button", "Products")
	u.readsPage("[data-sift-field=name]", "Copper Kettle|Soup Ladle|Flour Sieve")
	u.clicks("#cell-1-2", "16.00")
	u.readsPage("[data-sift-selected]", "$16.00")
	u.clicks("button", "Make them fields")
	u.readsRow(3, "a.html #3|Flour Sieve|19.00 USD|/Flou")
}

// A witness is the site of a hostile page, which notes all that reaches it.
type witness struct {
	sync.Mutex
	connections int
	paths       []string
}

func (w *witness) start(t *testing.T) string {
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		w.Lock()
		defer w.Unlock()
		w.paths = append(w.paths, r.URL.Path)
	}))
	site.Config.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
		w.Lock()
		defer w.Unlock()
		w.connections++
		return ctx
	}
	site.Start()
	t.Cleanup(site.Close)
	return site.URL
}

func (w *witness) account() string {
	w.Lock()
	defer w.Unlock()
	if w.connections == 0 {
		return "no connection"
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(w.paths))), " ")
}

func TestBrowserHostilePage(t *testing.T) {
	hostile, err := os.ReadFile("testdata/hostile.html")
	if err != nil {
		t.Fatal(err)
	}
	var host witness
	page := fileWith(t, "a.html", strings.ReplaceAll(string(hostile), "SITE", host.start(t)))
	u := startStudio(t, page, "--template", fileWith(t, "a.sift", "<h1><variable name=title>"))
	clickAround := func() {
		for _, text := range []string{"onerror", "Leave", "Run", "Send"} {
			u.points(text)
		}
		u.finds(`frame.contentDocument.readyState`, "complete")
		u.finds(`[window.touched, frame.contentWindow.location.pathname]`, ",/frame/0")
	}

	clickAround()
	u.reads("#cell-0-1", `<img src=x onerror="top.touched = true">`)
	u.waitsFor("the site", host.account, "no connection")

	// Even a script that got into the frame would not run.
	u.evaluate(`frame.contentDocument.body.append(Object.assign(frame.contentDocument.createElement("script"), {text: "top.touched = true"}))`)
	u.finds(`[frame.contentDocument.scripts.length, window.touched]`, "1,")

	u.clicks("#remote", "")
	clickAround()
	u.waitsFor("the site", host.account, "/background.png /image.png /style.css")
}
