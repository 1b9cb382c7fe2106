package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/store"
)

// summaryWait keeps an absent database from holding up the exit.
const summaryWait = 5 * time.Second

// showCrawl draws the progress of all the crawl's workers on a terminal.
func showCrawl(a *app, db *store.DB, id int64) (stop func()) {
	if !output.IsTerminal(a.stderr) {
		return func() {}
	}
	var text atomic.Value
	text.Store("")
	screen := mpb.New(mpb.WithOutput(a.stderr), mpb.WithWidth(20))
	bar := screen.AddBar(0, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return text.Load().(string) })))
	a.printAbove(screen)
	ctx, cancel := context.WithCancel(a.ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(progressDelay); ctx.Err() == nil; {
			if c, err := db.Crawl(ctx, id); err == nil {
				text.Store(tally(c))
				bar.SetTotal(c.Done+c.Failed+c.Waiting, false)
				bar.SetCurrent(c.Done + c.Failed)
			}
			select {
			case <-ticks:
			case <-ctx.Done():
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
		a.printAbove(nil)
		bar.Abort(true)
		screen.Wait()
	}
}

func countOf(n int64, noun string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(min(n, 2)), noun, "")
}

func tally(c store.Crawl) string {
	items := "product"
	if c.Template != "" {
		items = "record"
	}
	text := countOf(c.Done, "page") + ", " + countOf(c.Items, items)
	for _, part := range []struct {
		n     int64
		state string
	}{{c.Failed, "failed"}, {c.Skipped, "skipped"}, {c.Waiting, "waiting"}} {
		if part.n > 0 {
			text += ", " + humanize.Comma(part.n) + " " + part.state
		}
	}
	return text
}

// summarize closes a crawl with its counts and causes, and sets the exit status.
func summarize(a *app, db *store.DB, id int64, settings crawl.Settings, took time.Duration) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(a.ctx))
	defer cancel()
	defer context.AfterFunc(a.ctx, func() { time.AfterFunc(summaryWait, cancel) })()
	c, err := db.Crawl(ctx, id)
	if err != nil {
		return err
	}
	causes, err := db.Causes(ctx, id)
	if err != nil {
		return err
	}
	retriable, err := db.Retriable(ctx, id)
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Crawl %d: %s", id, tally(c))
	if took > 0 {
		fmt.Fprintf(&text, " (%v)", took.Round(100*time.Millisecond))
	}
	text.WriteString("\n")
	table, endless := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), false
	for _, cause := range causes {
		example := cause.Example
		if cause.Detail != "" && !strings.HasPrefix(cause.Detail, cause.Cause+" ") {
			example += ": " + strings.Join(strings.Fields(cause.Detail), " ")
		}
		fmt.Fprintf(table, "  %s %s\t%s\te.g. %s\n", humanize.Comma(cause.Pages), cause.State, cause.Cause, example)
		endless = endless || cause.Cause == crawl.CauseEndless
	}
	table.Flush()
	if endless {
		text.WriteString("If the pages skipped as endless hold data, raise --patience.\n")
	}
	switch c.State {
	case store.CrawlFinished, store.CrawlFailed:
		if retriable > 0 && c.Done > 0 {
			command := "The same command"
			if settings.Refresh {
				command = "Without --refresh, the same command"
			}
			fmt.Fprintf(&text, "%s tries %s of the failed pages again.\n", command, humanize.Comma(retriable))
		}
		isOutage := slices.ContainsFunc(causes, func(cause store.Cause) bool { return crawl.IsOutage(cause.Cause) })
		if slices.ContainsFunc(causes, func(cause store.Cause) bool { return cause.Cause == string(fetch.SignIn) }) {
			// Most sites have a page or two behind a login, which is no news.
			shielded, err := db.Shielded(ctx, id, string(fetch.SignIn))
			if isOutage = isOutage || shielded > 0 || c.Items == 0; err != nil {
				return err
			}
		}
		if isOutage {
			text.WriteString("The site did not send all its pages as before, so what was stored for those is kept.\n")
			a.noMatch()
		} else if c.Items == 0 && c.Done > 0 {
			text.WriteString(emptyCrawlAdvice(settings))
		}
		if slices.ContainsFunc(causes, func(cause store.Cause) bool { return crawl.IsDoubt(cause.Cause) }) {
			text.WriteString(crawl.DoubtAdvice + "\n")
		}
	case store.CrawlLimited:
		text.WriteString("Stopped at --max-pages; with a higher one it goes on from here.")
	case store.CrawlReplaced:
		text.WriteString("Another command has started this crawl again with --refresh.")
	case store.CrawlRunning, store.CrawlPaused:
		if a.ctx.Err() != nil {
			text.WriteString("The same command goes on from here.")
		}
	}
	a.notef("%s", text.String())
	if err := noteChanges(ctx, a, db, c); err != nil {
		return err
	}
	if err := noteDrift(ctx, a, db, c, causes); err != nil {
		return err
	}
	if c.Done == 0 && !c.FinishedAt.IsZero() {
		a.errorf("no page could be fetched")
	} else if c.Items == 0 {
		a.noMatch()
	}
	return nil
}

// noteChanges sums up a crawl that had something to compare with.
func noteChanges(ctx context.Context, a *app, db *store.DB, c store.Crawl) error {
	t, err := db.LatestTally(ctx, c.ID)
	if t.Changed+t.Removed > 0 || 0 < t.Added && t.Added < c.Items && c.ID > 1 {
		a.notef("%s added, %s changed, %s removed; websift changes lists them.", humanize.Comma(t.Added), humanize.Comma(t.Changed), humanize.Comma(t.Removed))
	}
	return err
}

// emptyCrawlAdvice names the causes that can apply to these settings.
func emptyCrawlAdvice(s crawl.Settings) string {
	advice := "Nothing was found."
	for _, hint := range []struct {
		applies bool
		text    string
	}{
		{len(s.Include) > 0, "--include must let the listings through; to take data from some pages alone, use --only."},
		{len(s.Only) > 0, "--only must match the addresses of the pages that have the data."},
		{s.Depth != crawl.AnyDepth, "The data may be further away than --depth."},
		{s.Template != nil, "websift match --explain TEMPLATE URL shows why a page does not match."},
		{s.Template == nil, "websift products --explain URL shows how a page is read."},
		{!s.Fetch.Render, "A site that is drawn by scripts needs --render."},
	} {
		if hint.applies {
			advice += "\n  " + hint.text
		}
	}
	return advice
}
