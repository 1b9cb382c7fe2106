package server

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/websift/websift/internal/browsertest"
)

// A visitor uses the page in a real browser.
type visitor struct {
	t   *testing.T
	ctx context.Context
}

func (v visitor) do(steps ...chromedp.Action[chromedp.Void]) {
	v.t.Helper()
	if err := chromedp.Do(v.ctx, steps...); err != nil {
		v.t.Fatal(err)
	}
}

func (v visitor) open(url string) {
	v.t.Helper()
	v.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(url))
}

func (v visitor) click(selector string) {
	v.t.Helper()
	v.do(chromedp.Click(chromedp.CSS(selector)))
}

// until waits for a JavaScript expression to have a value.
func (v visitor) until(expression, want string) {
	v.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		got, err := chromedp.Run(v.ctx, chromedp.Evaluate[string]("String("+expression+")"))
		if err == nil && got == want {
			return
		}
		if time.Now().After(deadline) {
			v.t.Fatalf("%s is %q, want %q (%v)", expression, got, want, err)
		}
	}
}

// sees waits for the visible elements of a selector to have texts, joined by "|".
func (v visitor) sees(selector, want string) {
	v.t.Helper()
	v.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent).join("|")`, selector), want)
}

func TestPage(t *testing.T) {
	browser := browsertest.Start(t)
	f := start(t, Config{}).stock().troubled()
	visit := func(t *testing.T, url string) visitor {
		v := visitor{t, browser}
		v.open(url)
		return v
	}

	t.Run("offers and history by keyboard", func(t *testing.T) {
		v := visit(t, f.url)
		v.sees("#summary", "5 products")
		v.do(chromedp.KeyEvent("wh 1000 xm5" + kb.Enter))
		v.sees(".card h2, .card .badge", "Orlo WH1000XM5 Headphones|2 offers")
		v.until(`document.querySelector(".card img").naturalWidth > 0`, "true")
		v.do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter))
		v.sees(".offers .shop, .offers .badge", "two.example|Lowest|one.example")
		v.until(`document.querySelectorAll(".chart circle").length`, "3")
		v.until("document.activeElement.id", "product-body") // where a held Enter closes nothing
		v.do(chromedp.KeyEvent(kb.Escape))
		v.until("location.search", "?q=wh+1000+xm5")
		v.until("document.activeElement.className", "card")
		v.do(chromedp.KeyEvent("/"))
		v.until("document.activeElement.id", "q")
	})

	t.Run("filters", func(t *testing.T) {
		v := visit(t, f.url+"/?q=kettle&sort=price")
		v.sees(".card h2", "Glass Kettle|Iron Kettle|Tetsubin Kettle")
		v.sees("#hint", "Prices are sorted within each currency.")
		v.click(`#shops input[value="two.example"]`)
		v.sees(".card h2", "Glass Kettle|Tetsubin Kettle")
		v.sees("#shops span", "one.example|two.example")
		v.do(chromedp.SendKeys(chromedp.CSS("#max_price"), "40"+kb.Enter))
		v.sees(".card h2", "Glass Kettle")
		v.until(`document.getElementById("currency").value`, "EUR")
		v.click("#clear")
		v.sees(".card h2", "Glass Kettle|Iron Kettle|Tetsubin Kettle")
		v.until("history.back()", "undefined")
		v.sees(".card h2", "Glass Kettle")
	})

	t.Run("markup stays text", func(t *testing.T) {
		v := visit(t, f.url+"/?q=<b>teapot")
		v.sees(".card h2", markupName)
		v.sees("#summary", "1 product for “<b>teapot”")
		v.click(".card")
		v.sees("#product-name, .heading p", markupName+"|<i>Brand</i> · 1 offer")
		v.until(`document.querySelectorAll("b, i, main img, dialog img, dialog a").length`, "0")
		v.until("document.title", "<b>teapot – websift")
	})

	t.Run("nothing found, and a mistake", func(t *testing.T) {
		visit(t, f.url+"/?q=xylophone").sees("#summary", "No products for “xylophone”")
		visit(t, f.url+"/?min_price=9&max_price=1").sees("#problem", "The minimum price 9 is above the maximum 1")
		visit(t, f.url+"/?product=999").sees("#problem, #summary", `No product has the id "999"|5 products`)
	})

	t.Run("status", func(t *testing.T) {
		v := visit(t, f.url+"/status")
		v.sees(".panel .badge", "Paused|Drifting")
		v.sees("#drift-notice", "1 template drifting: films")
		v.click("#templates summary")
		v.sees("#templates pre", "title: no longer found|<h2><variable name=title></h2>")
	})

	t.Run("a phone", func(t *testing.T) {
		v := visitor{t, browser}
		v.do(chromedp.EmulateViewport(320, 480), chromedp.Navigate(f.url+"/?product=1"))
		v.until(`[...document.querySelectorAll(".chart .date")].filter(e => e.textContent).map(e => e.getBoundingClientRect())
			.map((box, i, boxes) => i === 0 || boxes[i - 1].right < box.left)`, "true,true")
		v.until(`(dialog => (dialog.scrollTop = 9999, dialog.scrollTop > 100))(document.getElementById("product"))`, "true")
		v.until(`(box => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)?.className)(
			document.querySelector(".close").getBoundingClientRect())`, "close")
	})
}
