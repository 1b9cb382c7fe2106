package server

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/websift/websift/internal/browsertest"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

const (
	cardCount = `document.querySelectorAll(".card").length`
	// digitsOfPrices makes the prices under a selector independent of the browser's locale.
	digitsOfPrices = `[...document.querySelectorAll("%s strong")].map(e => parseInt(e.textContent.replace(/^\D+/, "")))`
)

func (v visitor) seesPrices(selector, want string) {
	v.t.Helper()
	v.until(fmt.Sprintf(digitsOfPrices, selector), want)
}

func (v visitor) back() {
	v.t.Helper()
	v.until("history.back()", "undefined")
}

func TestShopping(t *testing.T) {
	browser := browsertest.Start(t)
	for name, test := range map[string]func(visitor, *fixture){
		"lowest": lowestFollowsTheShops, "variants": variantsStayApart, "catalogue": browsingACatalogue, "crawls": crawlsShowTheirState,
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Each(t, func(t *testing.T, db *store.DB) { test(visitor{t, browser}, start(t, Config{DB: db})) })
		})
	}
}

func lowestFollowsTheShops(v visitor, f *fixture) {
	headphones := func(price, availability string) string {
		return productPage("Orlo WH-900X Headphones", price, availability)
	}
	cheap := newShop(v.t).set("/p/first", headphones("80.00", "InStock"), "/p/speaker", productPage("Orlo Speaker", "85.00", "InStock"))
	f.crawl(v.t.Context(), cheap.url, newShop(v.t).set("/p/orlo", headphones("90.00", "InStock")).url,
		newShop(v.t).set("/p/orlo", headphones("100.00", "InStock")).url)
	for _, step := range []struct {
		change                []string
		cards, offers, lowest string
	}{
		{nil, "80,85", "80,90,100", "80"},
		{[]string{"/p/first", headphones("80.00", "OutOfStock")}, "85,90", "90,100,80", "90"},
		{[]string{"/p/first", "", "/p/second", headphones("95.00", "InStock")}, "85,90", "90,95,100", "90"},
		{[]string{"/p/second", "→/p/third", "/p/third", headphones("70.00", "InStock")}, "70,85", "70,90,100", "70"},
		{[]string{"/p/third", ""}, "85,90", "90,100", "90"},
	} {
		f.crawl(v.t.Context(), cheap.set(step.change...).url)
		v.open(f.url + "/?q=orlo&sort=price")
		v.seesPrices(".card", step.cards)
		v.click(".card:has(.badge)")
		v.seesPrices(".offers", step.offers)
		v.seesPrices(".lowest", step.lowest)
	}
}

func variantsStayApart(v visitor, f *fixture) {
	f.list("a.example", "EUR", "Orlo WH-900X Headphones|10", "Strida Runner CN8490-002 Size 9|20", "Voltik MN1500 Pack of 4|30",
		"Vexa GT4070 Graphics Card|40", "Lumo ZX6400 Camera Body|50")
	f.list("b.example", "EUR", "Orlo Headphones WH900X|11", "Strida Runner CN8490-002 Size 11|21", "Voltik MN1500 Pack of 12|31",
		"Vexa GT4070 Ti Graphics Card|41", "Lumo ZX6400 Camera Kit|51")
	v.open(f.url + "/?sort=price")
	v.seesPrices(".card", "10,20,21,30,31,40,41,50,51")
	v.sees(".card .badge", "2 offers")
}

func browsingACatalogue(v visitor, f *fixture) {
	const products = 530
	var named, unnamed []string
	for i := range products {
		named = append(named, fmt.Sprintf("Orlo Steel Kettle - KT%05d|%d", i, 200+i))
		if i%2 == 0 {
			unnamed = append(unnamed, fmt.Sprintf("Steel Kettle - KT%05d|%d", i, 150+i))
		}
	}
	f.list("a.example", "EUR", named...)
	f.list("b.example", "EUR", unnamed...)
	f.list("c.example", "GBP", "Oak Board|9")

	v.open(f.url)
	v.sees("#shops span, #shops small", "a.example|530|b.example|265|c.example|1")
	v.until(`[...document.getElementById("currency").options].map(e => e.text)`, "Any currency,EUR (795),GBP (1)")

	// The cheaper shop's names lack the word, yet its offers lead the cards.
	v.open(f.url + "/?q=orlo")
	for nth, want := range []struct{ card, badge, offers string }{{"150", "2 offers", "150,200"}, {"201", "", "201"}} {
		card := fmt.Sprintf("#results li:nth-child(%d)", nth+1)
		v.seesPrices(card, want.card)
		v.sees(card+" .badge", want.badge)
		v.click(card + " a")
		v.seesPrices(".offers", want.offers)
		v.do(chromedp.KeyEvent(kb.Escape))
		v.until("location.search", "?q=orlo")
	}

	v.until(`Boolean(window.firstCard = document.querySelector(".card"))`, "true")
	v.do(chromedp.EmulateViewport(500, 300)) // painting takes most of the time
	v.until(`Boolean(setInterval(more => more.hidden || more.click(), 10, document.getElementById("more")))`, "true")
	v.until(cardCount, "530")
	v.sees("#summary, #more", "530 products for “orlo”")
	v.until(`new Set([...document.querySelectorAll(".card h2")].map(e => e.textContent.slice(-7))).size`, "530")
	v.until("firstCard.isConnected", "true")

	v.until("(scrollTo(0, 9000), scrollY)", "9000")
	v.until(`document.getElementById("to-status").click()`, "undefined")
	v.until("document.title", "Status – websift")
	v.back()
	v.until(cardCount+` + " at " + scrollY`, "530 at 9000")

	v.until(`document.querySelectorAll(".card")[100].click()`, "undefined")
	v.click(".close")
	v.until("location.search", "?q=orlo")
	v.until(`addEventListener("popstate", () => window.wentBack = true)`, "undefined")
	v.back()
	v.until(`[window.wentBack, location.search, document.getElementById("product").open, scrollY]`, "true,?q=orlo,false,9000")
}

func crawlsShowTheirState(v visitor, f *fixture) {
	// stalled starts a crawl whose site never answers, and returns what ends it.
	stalled := func() (end func()) {
		ctx, cancel := context.WithCancel(v.t.Context())
		asked := make(chan struct{})
		wasAsked := sync.OnceFunc(func() { close(asked) })
		site := serve(v.t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			wasAsked()
			<-ctx.Done()
		}))
		var running sync.WaitGroup
		running.Go(func() {
			defer wasAsked()
			f.crawl(ctx, site)
		})
		<-asked
		return func() {
			cancel()
			running.Wait()
		}
	}
	f.crawl(v.t.Context(), newShop(v.t).set("/p/kettle", productPage("Iron Kettle", "45.00", "InStock")).url)
	f.crawl(v.t.Context(), newShop(v.t).set("/about", "<h1>About us</h1>").url)
	f.crawl(v.t.Context(), serve(v.t, http.NotFoundHandler()))
	stalled()()
	defer stalled()()
	v.open(f.url + "/status")
	v.sees("#crawls .badge", "Running|Paused|Failed|Failed|Finished")
	v.until(`[...document.querySelectorAll("#crawls .muted")].flatMap(e => e.textContent.match(/no page.*/) ?? [])`,
		"no page could be read,no page gave a product")
}

func TestBehindATLSProxy(t *testing.T) {
	v := visitor{t, browsertest.Start(t)}
	// The proxy's certificate is the test's own, which no browser knows.
	if _, err := chromedp.Call(v.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true}); err != nil {
		t.Fatal(err)
	}
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		v := visitor{t, v.ctx}
		target, _ := url.Parse(start(t, Config{DB: db, Token: testToken}).stock().url)
		forward := http.StripPrefix("/prices", httputil.NewSingleHostReverseProxy(target))
		var down atomic.Bool
		proxy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.RequestURI, testToken) {
				t.Errorf("the token is in the address %s", r.RequestURI)
			}
			if r.Host = "prices.example"; down.Load() {
				http.Error(w, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
			} else {
				forward.ServeHTTP(w, r)
			}
		}))
		proxy.Config.ErrorLog = log.New(io.Discard, "", 0) // the browser doubts the certificate before it accepts it
		proxy.StartTLS()
		defer proxy.Close()

		v.open(proxy.URL + "/prices/?q=iron")
		v.sees("#sign-in h2", "This server needs its token")
		v.do(chromedp.KeyEvent("wrong" + kb.Enter))
		v.sees("#sign-in-note", "That token was not accepted.")
		v.do(chromedp.KeyEvent(testToken + " " + kb.Enter))
		v.sees(".card h2, #shops span", "one.example|Iron Kettle")

		down.Store(true)
		v.click(".card")
		v.sees("#problem", "The server does not answer. Is websift serve still running?")
		down.Store(false)
		v.sees("#problem, #product-name", "Iron Kettle")
		v.click(".close")

		v.click("#to-status")
		v.sees("#workers", "No worker at work")
		v.do(chromedp.SendKeys(chromedp.CSS("#q"), "glass"+kb.Enter))
		v.sees(".card h2", "Glass Kettle")
		v.until("location.href", proxy.URL+"/prices/?q=glass")
	})
}
