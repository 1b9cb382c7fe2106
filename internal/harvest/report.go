package harvest

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/store"
)

// report tells what kept the run from being whole, and with a database what it changed.
func (h *Harvest) report(ctx context.Context) error {
	c, err := h.db.Crawl(ctx, h.crawl)
	if err != nil {
		return err
	}
	causes, err := h.db.Causes(ctx, h.crawl)
	if err != nil {
		return err
	}
	for _, cause := range causes {
		h.tell(h.noticeOf(cause))
	}
	drifts, err := h.db.DriftsOf(ctx, c)
	if slices.ContainsFunc(drifts, func(d store.Drift) bool { return d.Status == store.DriftDrifting }) {
		h.tell(jobs.Notice{Level: jobs.Miss, Text: "the site has changed under the template", Advice: h.adviceOnDrift()})
	}
	if c.Items == 0 {
		h.tell(jobs.Notice{Level: jobs.Miss})
	}
	if err != nil || h.options.DB == "" {
		return err
	}
	t, err := h.db.LatestTally(ctx, h.crawl)
	h.tell(jobs.Notice{Level: jobs.Detail, Text: fmt.Sprintf("%s from %s: %s added, %s changed, %s removed",
		english.Plural(int(c.Items), "row", ""), english.Plural(int(c.Done), "page", ""), humanize.Comma(t.Added), humanize.Comma(t.Changed), humanize.Comma(t.Removed))})
	return err
}

func (h *Harvest) adviceOnDrift() string {
	if h.options.Settings.Template.Origin == "" {
		return "--auto-repair mends it, and --no-drift-check takes what it finds"
	}
	return "--auto-repair mends it and keeps the columns; --relearn starts afresh"
}

func (h *Harvest) noticeOf(cause store.Cause) jobs.Notice {
	n := jobs.Notice{Level: jobs.Warning, Source: cause.Example, Text: cause.Detail}
	switch {
	case cause.Cause == crawl.CauseLimit && h.gathering.Paginate:
		n.Text, n.Advice = "the list goes on here", "a higher --max-pages gives the rest"
	case cause.Cause == crawl.CauseLimit:
		n.Text, n.Advice = "the list goes on here", "--paginate gives the rest"
	case cause.Cause == crawl.CauseHeld:
		n.Level, n.Text = jobs.Miss, "held back: "+cause.Detail
	case cause.Detail == "" || crawl.IsDoubt(cause.Cause):
		n.Text = cause.Cause + ": " + cause.Detail
	}
	if cause.Detail == "" && cause.Cause != crawl.CauseLimit {
		n.Text = cause.Cause
	}
	if cause.Pages > 1 {
		n.Text += fmt.Sprintf(" (and %s like it)", english.Plural(int(cause.Pages-1), "page", ""))
	}
	// Rows or values are missing, unless stored ones stand in.
	isShort := cause.Passing && cause.Cause != crawl.CauseLimit && (!cause.BehindRows || cause.State == "failed")
	switch {
	case isShort && !h.options.SkipFailed:
		n.Level = jobs.Failure
	case !cause.Passing && !cause.BehindRows && cause.State != "done":
		n.Text += ", so the list ends there"
	}
	if crawl.IsDoubt(cause.Cause) && h.options.DB != "" {
		n.Text += "\n" + crawl.DoubtAdvice
	}
	return n
}
