package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/userfile"
)

type crawlFlags struct {
	address      string
	settings     crawl.Settings
	templatePath string
	template     crawl.Template
	concurrency  int
	detach       bool
	save         string
	maxSize      byteSize
	fetch        fetchFlags
	drift        driftFlags
	fields       []string
	learning     harvest.Learning
}

func crawlCommand(a *app) *cobra.Command {
	f := crawlFlags{settings: crawl.DefaultSettings(), maxSize: page.DefaultMaxSize}
	cmd := &cobra.Command{
		Use:   "crawl URL... --db DB",
		Short: "Walk a site and store its products or records",
		Long: `Crawl visits the pages of each URL's site and stores their products, or with
--template or --fields their records. It obeys robots.txt and waits between requests.

Stop it at any time: the same command goes on where it left off. The exit
status is 1 if nothing was found, and 2 if no page could be fetched.`,
		Example: `  websift crawl https://shop.example/ --db shop.db
  websift crawl https://shop.example/ --db shop.db --refresh   # look for new prices
  websift crawl https://films.example/ --db films.db --template film.sift
  websift crawl https://jobs.example/ --db jobs.db --fields title,salary,location`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, seeds []string) error {
			seeds, _, err := expandLists(a, seeds)
			if err != nil {
				return err
			}
			plan, err := f.plan(a, cmd, seeds)
			if err != nil {
				return err
			}
			local := crawl.Local{Concurrency: f.concurrency, Fetch: plan.Settings.Fetch, Warn: fetchHooks(a).Warn}
			if err := local.Check(); err != nil {
				return err
			}
			db, err := store.Open(a.ctx, f.address)
			if err != nil {
				return err
			}
			defer db.Close()
			if local.Archive, err = openArchive(a, f.save); err != nil {
				return err
			}
			if f.learning.Fields != nil {
				var done func()
				plan, local, done, err = harvest.PlanFields(a.ctx, db, plan, local, f.template, f.learning, a.tell)
				defer done()
				if err != nil {
					return a.unlessNotLearned(err)
				}
			}
			return runCrawl(a, db, plan, local, f.detach)
		},
	}
	requireDB(cmd, &f.address)
	flags, s := cmd.Flags(), &f.settings
	flags.StringVar(&f.templatePath, "template", "", "store the records that the template in `FILE` finds, not products")
	flags.StringSliceVar(&f.fields, "fields", nil, "learn a template for the fields with these `NAMES`, each NAME or NAME:TYPE, and store its records")
	flags.BoolVar(&f.learning.Afresh, "relearn", false, "with --fields, learn anew, though the database has the template of an earlier crawl")
	cmd.MarkFlagsMutuallyExclusive("fields", "template")
	flags.BoolVar(&f.template.All, "all", false, "with --template, store every match of a page, not only the first")
	flags.IntVar(&f.template.FollowDepth, "follow-depth", follow.DefaultDepth, "let a template's follow= go `N` links deep")
	flags.IntVar(&f.concurrency, "concurrency", crawl.DefaultConcurrency, "fetch up to `N` pages at a time")
	flags.IntVar(&s.PerSite, "per-site", 0, "make up to `N` requests at a time to one site, by all workers together (default --concurrency)")
	flags.IntVar(&s.MaxPages, "max-pages", 0, "stop after `N` pages")
	flags.IntVar(&s.Depth, "depth", 0, "go at most `N` links from a URL, and read no sitemaps")
	flags.StringArrayVar(&s.Include, "include", nil, "follow only links that match the regular expression `RE` (repeatable)")
	flags.StringArrayVar(&s.Exclude, "exclude", nil, "follow no link that matches the regular expression `RE` (repeatable)")
	flags.StringArrayVar(&s.Only, "only", nil, "take data only from addresses that match `RE`, and just links from the rest (repeatable)")
	flags.BoolVar(&s.Subdomains, "subdomains", false, "count all hosts of a URL's domain as its site")
	flags.BoolVar(&s.NoSitemaps, "no-sitemaps", false, "find pages by links alone")
	flags.IntVar(&s.Patience, "patience", s.Patience, "give up on a filter or calendar after `N` pages with nothing new; 0 never does")
	flags.BoolVar(&s.Refresh, "refresh", false, "visit the pages of an earlier crawl again")
	flags.BoolVar(&f.detach, "detach", false, "only enter the crawl in the database, for workers to do")
	flags.Var(&f.maxSize, "max-page-size", "refuse a page larger than this after decompression")
	flags.StringVar(&f.save, "save", "", "also add the pages to the archive `FILE`.warc.gz, to extract from later")
	cmd.MarkFlagsMutuallyExclusive("save", "detach")
	f.drift.add(cmd)
	f.fetch.register(cmd)
	return cmd
}

func (f *crawlFlags) plan(a *app, cmd *cobra.Command, seeds []string) (plan *crawl.Plan, err error) {
	s := f.settings
	if s.Fetch, err = f.fetch.settings(); err != nil {
		return nil, err
	}
	s.Fetch.MaxSize, s.PerSite = int64(f.maxSize), cmp.Or(s.PerSite, f.concurrency)
	if !cmd.Flags().Changed("depth") {
		s.Depth = crawl.AnyDepth
	}
	if f.fields != nil {
		if f.learning.Fields, err = jobs.ParseFields(f.fields); err != nil {
			return nil, err
		}
		f.template.Name = "extract"
	} else if f.templatePath == "" && (f.template.All || f.drift != driftFlags{}) {
		return nil, errors.New("--all, --auto-repair and --no-drift-check need --template")
	}
	f.template.AutoRepair, f.template.Unwatched = f.drift.autoRepair, f.drift.unwatched
	if cmd.Flags().Changed("template") {
		templates, err := follow.Load(f.templatePath, match.Limits{}, userfile.Text)
		if err != nil {
			return nil, err
		}
		for _, warning := range templates.Warnings {
			a.warnf("warning: %v", warning)
		}
		f.template.Name, f.template.Bundle = store.TemplateName(f.templatePath), templates.Bundle()
		s.Template = &f.template
	}
	return crawl.NewPlan(seeds, s)
}

func runCrawl(a *app, db *store.DB, plan *crawl.Plan, local crawl.Local, detach bool) error {
	began := time.Now()
	started, err := plan.Start(a.ctx, db)
	switch {
	case err != nil:
		return err
	case started.Finished:
		a.notef("This crawl has finished before; --refresh visits its pages again.")
		return summarize(a, db, started.Crawl, plan.Settings, 0)
	case detach:
		a.notef("Crawl %d waits for workers. Start them with: websift worker --db DB", started.Crawl)
		return nil
	case started.Resumed:
		a.notef("Resuming crawl %d.", started.Crawl)
	}
	stopBar := showCrawl(a, db, started.Crawl)
	err = crawl.Run(a.ctx, db, started.Crawl, local)
	stopBar()
	summaryErr := summarize(a, db, started.Crawl, plan.Settings, time.Since(began))
	if err != nil && a.ctx.Err() == nil {
		return fmt.Errorf("%w\nWhat was stored is safe, and the same command goes on from there", err)
	}
	return cmp.Or(err, summaryErr)
}
