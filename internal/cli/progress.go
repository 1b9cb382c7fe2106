package cli

import (
	"io"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
)

// progressDelay spares a short run the flicker of a bar, and its cost.
const progressDelay = 500 * time.Millisecond

// A progress draws a bar on a terminal, and leaves no trace of it.
type progress struct {
	app     *app
	inputs  *page.Inputs
	wanted  bool
	started time.Time
	done    int64
	screen  *mpb.Progress
	bar     *mpb.Bar
}

func newProgress(a *app, inputs *page.Inputs) *progress {
	return &progress{app: a, inputs: inputs, started: time.Now(), wanted: output.IsTerminal(a.stderr) && !a.scrolling}
}

func (p *progress) step() {
	p.done++
	if p.wanted && p.bar == nil && time.Since(p.started) > progressDelay {
		p.draw()
	}
	if p.bar != nil {
		p.bar.SetCurrent(p.done)
	}
}

func (p *progress) draw() {
	p.screen = mpb.New(mpb.WithOutput(p.app.stderr), mpb.WithWidth(40))
	// With a total of its own the bar would end before the last message.
	if total := p.inputs.Count(p.app.ctx); total > 0 {
		p.bar = p.screen.AddBar(0, mpb.AppendDecorators(decor.CountersNoUnit("%d of %d pages")))
		p.bar.SetTotal(int64(total), false)
	} else {
		p.bar = p.screen.AddSpinner(0, mpb.BarWidth(3), mpb.AppendDecorators(decor.CurrentNoUnit("%d pages")))
	}
	p.app.printAbove(p.screen)
}

func (p *progress) close() {
	if p.bar != nil {
		p.app.printAbove(nil)
		p.bar.Abort(true)
		p.screen.Wait()
	}
}

// printAbove sends messages through a progress bar, or with nil no longer.
func (a *app) printAbove(bar io.Writer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.aboveBar = bar
}
