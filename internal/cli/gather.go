package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/store"
)

// gatherFlags belong to the commands that can go through a paged list.
type gatherFlags struct {
	maxPages, concurrency int
	learning              harvest.Learning
}

func (f *gatherFlags) add(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.maxPages, "max-pages", 0, "read at most `N` pages of a paged list")
	cmd.Flags().IntVar(&f.concurrency, "concurrency", crawl.DefaultConcurrency, "fetch up to `N` of a list's pages and details at a time")
}

// addLearning is for a command that has no template to say these.
func (f *gatherFlags) addLearning(cmd *cobra.Command) {
	flags, l := cmd.Flags(), &f.learning
	flags.BoolVar(&l.Paginate, "paginate", false, "go on through the list's next pages; with --render, also by its button or by scrolling")
	flags.BoolVar(&l.Details, "details", false, "open each row's link, and add that page's fields to the row")
	flags.StringVar(&l.Key, "key", "", "the `FIELD` that identifies a row between runs (default its link)")
	flags.BoolVar(&l.Afresh, "relearn", false, "with --db, learn anew in place of using the template of the last run")
}

func (f *gatherFlags) wanted() bool { return f.learning.Paginate || f.learning.Details }

// A gatherRun is the flags that a command hands over.
type gatherRun struct {
	in       *inputFlags
	out      *outputFlags
	db       *keeper
	template crawl.Template
	saveTo   string
}

func (f *gatherFlags) run(a *app, names []string, r gatherRun) (err error) {
	options := harvest.Options{
		URLs: names, DB: r.db.address, Settings: crawl.DefaultSettings(), Learning: f.learning, SkipFailed: r.in.skipFailed,
		Tell: a.tell, Warn: fetchHooks(a).Warn, Progress: func(db *store.DB, id int64) func() { return showCrawl(a, db, id) },
	}
	s := &options.Settings
	if s.Fetch, err = r.in.web.flags.settings(); err != nil {
		return err
	}
	if f.maxPages < 0 || r.in.encoding != "" {
		return errors.New("a paged list takes no --encoding, and no --max-pages below 0")
	}
	r.template.AutoRepair, r.template.Unwatched = r.db.drift.autoRepair, r.db.drift.unwatched
	s.Template, s.MaxLists, s.PerSite, s.Fetch.MaxSize = &r.template, f.maxPages, f.concurrency, int64(r.in.maxSize)
	r.out.own = "" // a row has no bindings
	if _, err := r.out.chosen(a); err != nil {
		return err
	}
	gathered, err := harvest.Prepare(a.ctx, options)
	if err != nil {
		return a.unlessNotLearned(err)
	}
	defer gathered.Close()
	if r.saveTo != "" {
		if err := gathered.Save(r.saveTo); err != nil {
			return err
		}
	}
	sink, err := r.out.records(a, gathered.Shape())
	if err != nil {
		return err
	}
	runErr := gathered.Run(a.ctx)
	// What was gathered before Ctrl-C is printed too.
	for row, err := range gathered.Rows(context.WithoutCancel(a.ctx)) {
		if err == nil {
			err = sink.record(row)
		}
		if err != nil {
			return sink.close(cmp.Or(runErr, err))
		}
	}
	return sink.close(runErr)
}
