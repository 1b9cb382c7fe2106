package studio_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/websift/websift/internal/browser"
	"github.com/websift/websift/internal/browsertest"
	"github.com/websift/websift/internal/cli"
)

// A user runs the studio command, and works in it with a real browser.
type user struct {
	testing.TB
	driver
	address string
	// quit stops the command, and returns its standard error.
	quit func() string
}

// A driver is what the tests need of any browser.
type driver interface {
	run(script string) string
	click(x, y float64)
	press(keys string, modifiers ...chromedp.Modifier)
	// downloads returns the folder in which the next download will be.
	downloads() string
}

// A tab is the driver for Chromium.
type tab struct {
	t   testing.TB
	ctx context.Context
}

func (b tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) run(script string) string {
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
	b.check(err)
	return value
}

func (b tab) click(x, y float64) { b.check(chromedp.Do(b.ctx, chromedp.MouseClickXY(x, y))) }

func (b tab) press(keys string, modifiers ...chromedp.Modifier) {
	b.check(chromedp.Do(b.ctx, chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...))))
}

func (b tab) downloads() string {
	allow := cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.t.TempDir()}
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, allow)
	b.check(err)
	return allow.DownloadPath
}

// chromium is the browser that all tests share, once one has needed it.
var chromium struct {
	sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
}

// newTab opens a tab that can reach only loopback, and closes with the test.
func newTab(t testing.TB) tab {
	t.Helper()
	path := browsertest.Path(t)
	chromium.Do(func() { chromium.ctx, chromium.stop, chromium.err = browser.Start(path, "127.0.0.1") })
	if chromium.err != nil {
		t.Fatal(chromium.err)
	}
	ctx, closeTab := chromedp.NewContext(chromium.ctx)
	t.Cleanup(closeTab)
	return tab{t, ctx}
}

// runStudio starts the command, and returns its address.
func runStudio(t testing.TB, args ...string) (address string, quit func() string) {
	t.Helper()
	ctx, interrupt := context.WithCancel(context.Background())
	stdout, printed := io.Pipe()
	var stderr bytes.Buffer
	var running sync.WaitGroup
	running.Go(func() {
		defer printed.Close()
		if status := cli.Run(ctx, append([]string{"studio", "--no-open"}, args...), nil, printed, &stderr); status != 0 {
			t.Errorf("the studio exited with %d: %s", status, &stderr)
		}
	})
	quit = func() string { interrupt(); running.Wait(); return stderr.String() }
	t.Cleanup(func() { quit() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.FailNow()
	}
	return strings.TrimSpace(address), quit
}

func startStudio(t testing.TB, args ...string) user {
	t.Helper()
	u := user{TB: t, driver: newTab(t)}
	u.address, u.quit = runStudio(t, args...)
	u.does(chromedp.EmulateViewport(1360, 1100), chromedp.Navigate(u.address))
	return u
}

// patience is long enough for a loaded machine.
const patience = 30 * time.Second

// settled is true when the studio waits for neither the server nor its frame.
const settled = `document.body.ariaBusy === "false" && (!!frame.dataset.shows || !frame.checkVisibility())`

// does is for what only Chromium is asked to do.
func (u user) does(steps ...chromedp.Action[chromedp.Void]) {
	u.Helper()
	if err := chromedp.Do(u.driver.(tab).ctx, steps...); err != nil {
		u.Fatal(err)
	}
	u.finds(settled, "true")
}

// evaluate gives "undefined" for an expression that throws.
func (u user) evaluate(expression string) string {
	u.Helper()
	return u.run("(() => { try { return `${" + expression + "}` } catch { return 'undefined' } })()")
}

func (u user) waitsFor(what string, got func() string, want string) {
	u.Helper()
	for start := time.Now(); got() != want; time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > patience {
			u.Fatalf("%s gives %q, want %q; the studio says %q", what, got(), want, u.evaluate("toast.innerText + question.innerText"))
		}
	}
}

func (u user) finds(expression, want string) {
	u.Helper()
	u.waitsFor(expression, func() string { return u.evaluate(expression) }, want)
}

// reads waits for the elements of a selector to have texts, joined by "|".
func (u user) reads(selector, want string) {
	u.Helper()
	u.finds(fmt.Sprintf(`Array.from(document.querySelectorAll(%q), e => e.value || e.textContent).join("|")`, selector), want)
}

// readsRow checks a row of the results, counted from 1.
func (u user) readsRow(row int, want string) {
	u.Helper()
	u.reads(fmt.Sprintf(`[aria-rowindex="%d"] > *`, row+1), want)
}

// readsPage is reads for the page in the frame.
func (u user) readsPage(selector, want string) {
	u.Helper()
	u.finds(fmt.Sprintf(`Array.from(frame.contentDocument.querySelectorAll(%q), e => e.textContent).join("|")`, selector), want)
}

// place returns where the first element of a selector that has a text is in the
// window: its left edge and its middle line.
func (u user) place(root, selector, text string) (x, y float64) {
	u.Helper()
	element := fmt.Sprintf(`[...%s.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%q))`, root, selector, text)
	u.finds(`void `+element+`.scrollIntoView({block: "nearest"}) ?? true`, "true")
	box := u.evaluate(`(e => {
		const box = e.getClientRects()[0], offset = e.ownerDocument === document ? {x: 0, y: 0} : frame.getBoundingClientRect();
		return [offset.x + box.x, offset.y + box.y + box.height / 2].join(" ");
	})(` + element + `)`)
	if _, err := fmt.Sscan(box, &x, &y); err != nil {
		u.Fatalf("%s has no place: %v", element, err)
	}
	return x, y
}

func (u user) clicks(selector, text string) {
	u.Helper()
	x, y := u.place(`(document.querySelector("#question[open]") ?? document)`, selector, text)
	u.click(x+6, y)
	u.finds(settled, "true")
}

// points clicks a text of the page in the frame.
func (u user) points(text string) {
	u.Helper()
	x, y := u.place("frame.contentDocument", "sift-text", text)
	u.click(x+6, y)
	u.finds(settled, "true")
}

func (u user) types(keys string, modifiers ...chromedp.Modifier) {
	u.Helper()
	u.press(keys, modifiers...)
	u.finds(settled, "true")
}

// retypes replaces the text of a text box.
func (u user) retypes(id, text string) {
	u.Helper()
	u.evaluate(fmt.Sprintf(`(e => { e.focus(); e.select() })(document.getElementById(%q))`, id))
	u.types(text)
}

// hears waits for the last message, or the open question, to hold some words.
func (u user) hears(words string) {
	u.Helper()
	u.finds(fmt.Sprintf(`(said => said.includes(%q) || said)((question.open ? question : toast).innerText)`, words), "true")
}

// readsColumn checks a column of the results, counted from 1.
func (u user) readsColumn(column int, want string) {
	u.Helper()
	u.reads(fmt.Sprintf(`[role=gridcell][aria-colindex="%d"]`, column+1), want)
}

// selects clicks a field's entry in the list.
func (u user) selects(path string) {
	u.Helper()
	u.clicks(fmt.Sprintf(`[data-path=%q] .summary`, path), "")
}

// exportsCSV returns the file that the Export button gives.
func (u user) exportsCSV() string {
	u.Helper()
	folder := u.downloads()
	u.clicks("#export", "")
	u.clicks("button", "CSV")
	var text string
	u.waitsFor("the export", func() string {
		if files, _ := filepath.Glob(filepath.Join(folder, "*.csv")); files != nil {
			text = contentOf(files[0])
		}
		return fmt.Sprint(text != "")
	}, "true")
	return text
}

// contentOf returns "" for a file that is not there.
func contentOf(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func (u user) findsInFile(path, want string) {
	u.Helper()
	u.waitsFor(path, func() string { return contentOf(path) }, want)
}
