package studio_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/websift/websift/internal/cli"
)

// A user runs the studio command, and works in it with a real browser.
type user struct {
	*testing.T
	browser context.Context
	// quit stops the command, and returns its standard error.
	quit func() string
}

func startStudio(t *testing.T, browser context.Context, args ...string) user {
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
	u := user{t, browser, func() string { interrupt(); running.Wait(); return stderr.String() }}
	t.Cleanup(func() { u.quit() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.FailNow()
	}
	u.does(chromedp.EmulateViewport(1360, 1100), chromedp.Navigate(strings.TrimSpace(address)))
	return u
}

// settled is true when the studio waits for neither the server nor its frame.
const settled = `document.body.ariaBusy === "false" && (!!frame.dataset.shows || !frame.checkVisibility())`

func (u user) does(steps ...chromedp.Action[chromedp.Void]) {
	u.Helper()
	if err := chromedp.Do(u.browser, steps...); err != nil {
		u.Fatal(err)
	}
	u.finds(settled, "true")
}

// evaluate gives "undefined" for an expression that throws.
func (u user) evaluate(expression string) string {
	u.Helper()
	value, err := chromedp.Run(u.browser, chromedp.Evaluate[string]("(() => { try { return `${"+expression+"}` } catch { return 'undefined' } })()"))
	if err != nil {
		u.Fatal(err)
	}
	return value
}

func (u user) waitsFor(what string, got func() string, want string) {
	u.Helper()
	for start := time.Now(); got() != want; time.Sleep(25 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			u.Fatalf("%s gives %q, want %q; the studio says %q", what, got(), want, u.evaluate("toast.innerText"))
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
	x, y := u.place("document", selector, text)
	u.does(chromedp.MouseClickXY(x+6, y))
}

// points clicks a text of the page in the frame.
func (u user) points(text string) {
	u.Helper()
	x, y := u.place("frame.contentDocument", "sift-text", text)
	u.does(chromedp.MouseClickXY(x+6, y))
}

func (u user) types(keys string, modifiers ...chromedp.Modifier) {
	u.Helper()
	u.does(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// retypes replaces the text of a text box.
func (u user) retypes(id, text string) {
	u.Helper()
	u.evaluate(fmt.Sprintf(`(e => { e.focus(); e.select() })(document.getElementById(%q))`, id))
	u.types(text)
}
