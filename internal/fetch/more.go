package fetch

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/websift/websift/internal/lexicon"
)

//go:embed web/list.js
var listScript string

const (
	// maxIdleButtons is how many buttons are pressed in vain before the list is scrolled.
	maxIdleButtons = 3
	// lateRows is how much longer a list gets that seems to have ended.
	lateRows = time.Second
)

// leadsOn is true of a word that means more on a link, but on a button may send a form.
func leadsOn(phrase string) bool { return phrase == "continue" }

// list calls a method of the helper in web/list.js.
func (r *relay) list(method string) (bool, error) {
	call := fmt.Sprintf(`(async () => Boolean(await window[Symbol.for("websift.list")].%s()))()`, method)
	return chromedp.Run(r.tab, chromedp.Evaluate[bool](call, chromedp.EvalAwaitPromise))
}

// goThroughList lets the page's list grow as often as was asked for, and notes
// in the response whether it goes on.
func (r *relay) goThroughList() error {
	phrases, _ := json.Marshal(slices.DeleteFunc(lexicon.List("paging.more-button"), leadsOn))
	install := fmt.Sprintf(`void (window[Symbol.for("websift.list")] = %s)`, called(listScript, string(phrases)))
	if _, err := chromedp.Run(r.tab, chromedp.Evaluate[any](install)); err != nil {
		return err
	}
	var err error
	if r.page.more == 0 {
		r.response.HasMore, err = r.list("hasButton")
		return err
	}
	// A tab in the background draws no frames, and so never sees a trigger scroll into view.
	if _, err := chromedp.Call(r.tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
		return err
	}
	if _, err := r.list("grew"); err != nil {
		return err
	}
	r.stay()
	failuresBefore, byButton := r.failures.Load(), false
	for idleButtons, ended := 0, false; !ended; {
		if r.response.Loads == r.page.more {
			// Only scrolling on would tell whether a list without a button has ended.
			if r.response.HasMore = !byButton; byButton {
				r.response.HasMore, err = r.list("hasButton")
			}
			break
		}
		pressed, grew, err := r.loadMore(idleButtons < maxIdleButtons)
		switch {
		case err != nil:
			return err
		case grew:
			r.response.Loads, byButton, failuresBefore = r.response.Loads+1, pressed, r.failures.Load()
		case pressed:
			idleButtons++
		default:
			// A list that stops at a failed request has not ended.
			ended, r.response.HasMore = true, r.failures.Load() > failuresBefore
		}
	}
	if err == nil {
		_, err = r.list("restoreRows")
	}
	return err
}

// loadMore presses the button, or else scrolls. That takes a turn at the host, as a page does.
func (r *relay) loadMore(mayPress bool) (pressed, grew bool, err error) {
	if err := r.awaitTurn(); err != nil {
		return false, false, err
	}
	if mayPress {
		pressed, err = r.list("press")
	}
	if err == nil && !pressed {
		_, err = r.list("scroll")
	}
	for _, pause := range []time.Duration{0, lateRows} {
		if err == nil && !grew {
			grew, err = r.grewAfter(pause)
		}
	}
	if err == nil && !grew {
		_, err = r.list("giveUpButton")
	}
	return pressed, grew, err
}

func (r *relay) grewAfter(pause time.Duration) (bool, error) {
	if err := sleep(r.tab, pause); err != nil {
		return false, err
	}
	if err := r.settle(); err != nil {
		return false, err
	}
	return r.list("grew")
}
