package web

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/websift/websift"
	"github.com/websift/websift/internal/bridge"
	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/jobs"
)

// defaultName is that under which the command stores what it has learned.
const defaultName = "extract"

// CrawlOptions adjust [Crawl]. The zero value finds the products of whole sites.
type CrawlOptions struct {
	// Template stores its records, not products. Fields learns one for fields
	// by name, each "name" or "name:type".
	Template *websift.Template
	Fields   []string
	// Name is that under which records are stored; "" means "extract".
	Name string
	// MaxPages and Depth, if above zero, bound the pages and the links from a URL.
	MaxPages, Depth int
	// A link is followed if it matches one of Include, or there are none, and none
	// of Exclude. Only picks the pages that give data. All are regular expressions.
	Include, Exclude, Only []string
	// Refresh visits the pages of an earlier crawl again.
	Refresh bool
	// AutoRepair mends the template if the site has changed.
	AutoRepair bool
	Fetch      FetchOptions
}

// A CrawlReport counts a crawl's pages, and the products or records that it stored.
type CrawlReport struct {
	Done, Failed, Skipped, Waiting, Items int
	// Problems has each cause for which pages failed, were skipped or gave nothing.
	Problems []Problem
}

// A Problem is one cause, with an example of the pages that met it.
type Problem struct {
	Cause, Example string
	Pages          int
}

func templateOf(t *websift.Template, name string) *crawl.Template {
	template := &crawl.Template{Name: cmp.Or(name, defaultName), FollowDepth: follow.DefaultDepth}
	if t != nil {
		template.Bundle = bridge.Bundle(t)
	}
	return template
}

func learningOf(fields []string, template *websift.Template) (learning harvest.Learning, err error) {
	switch {
	case len(fields) > 0 && template != nil:
		err = errors.New("give a Template or Fields, not both")
	case len(fields) > 0:
		learning.Fields, err = jobs.ParseFields(fields)
	}
	return learning, err
}

func (o FetchOptions) tell(n jobs.Notice) {
	if n.Text != "" {
		o.warn(n.String())
	}
}

// Crawl visits the pages of each URL's site, and stores what they have. After
// its context has ended, the same call goes on where it left off.
func Crawl(ctx context.Context, db *DB, urls []string, options CrawlOptions) (report CrawlReport, err error) {
	s, template := crawl.DefaultSettings(), templateOf(options.Template, options.Name)
	s.Fetch, s.MaxPages, s.Refresh, s.PerSite = options.Fetch.settings(), options.MaxPages, options.Refresh, crawl.DefaultConcurrency
	s.Depth, s.Include, s.Exclude, s.Only = cmp.Or(options.Depth, crawl.AnyDepth), options.Include, options.Exclude, options.Only
	if template.AutoRepair = options.AutoRepair; options.Template != nil {
		s.Template = template
	}
	learning, badFields := learningOf(options.Fields, options.Template)
	plan, err := crawl.NewPlan(urls, s)
	if err = errors.Join(err, badFields); err != nil {
		return report, err
	}
	local := crawl.Local{Concurrency: crawl.DefaultConcurrency, Fetch: plan.Settings.Fetch, Warn: options.Fetch.warn}
	if learning.Fields != nil {
		var done func()
		plan, local, done, err = harvest.PlanFields(ctx, db.db, plan, local, *template, learning, options.Fetch.tell)
		defer done()
		if err != nil {
			return report, err
		}
	}
	started, err := plan.Start(ctx, db.db)
	if err != nil {
		return report, err
	}
	if !started.Finished {
		err = crawl.Run(ctx, db.db, started.Crawl, local)
	}
	report, unread := db.report(context.WithoutCancel(ctx), started.Crawl)
	return report, cmp.Or(err, unread)
}

func (db *DB) report(ctx context.Context, id int64) (CrawlReport, error) {
	c, err := db.db.Crawl(ctx, id)
	if err != nil {
		return CrawlReport{}, err
	}
	report := CrawlReport{Done: int(c.Done), Failed: int(c.Failed), Skipped: int(c.Skipped), Waiting: int(c.Waiting), Items: int(c.Items)}
	causes, err := db.db.Causes(ctx, id)
	for _, cause := range causes {
		report.Problems = append(report.Problems, Problem{cause.Cause, cause.Example, int(cause.Pages)})
	}
	return report, err
}

// GatherOptions adjust [Gather].
type GatherOptions struct {
	// Details opens each row's link, and adds that page's fields to the row.
	Details bool
	// Fields are the only ones to find, each "name" or "name:type".
	Fields []string
	// Template, with <sift:list>, is used in place of learning one.
	Template *websift.Template
	// Key names the field that identifies a row between runs; by default its link.
	Key string
	// MaxPages, if above zero, bounds the pages of the list.
	MaxPages int
	// DB, unless nil, keeps the rows, so that a later run has the same columns
	// and [Changes] tells the difference.
	DB    *DB
	Fetch FetchOptions
}

// Gather gives the rows of a paged list, from the address of its first page.
// A page that fails gives an error, and the other rows come all the same.
func Gather(ctx context.Context, url string, options GatherOptions) iter.Seq2[websift.Record, error] {
	return func(yield func(websift.Record, error) bool) {
		var failures []error
		how := harvest.Options{URLs: []string{url}, Settings: crawl.DefaultSettings(), Warn: options.Fetch.warn, Tell: func(n jobs.Notice) {
			if n.Level == jobs.Failure {
				failures = append(failures, errors.New(n.String()))
			} else {
				options.Fetch.tell(n)
			}
		}}
		s := &how.Settings
		s.Fetch, s.Template, s.MaxLists, s.PerSite = options.Fetch.settings(), templateOf(options.Template, ""), options.MaxPages, crawl.DefaultConcurrency
		if options.DB != nil {
			how.DB = options.DB.address
		}
		var gathered *harvest.Harvest
		var err error
		if how.Learning, err = learningOf(options.Fields, options.Template); err == nil {
			how.Learning.Paginate, how.Learning.Details, how.Learning.Key = true, options.Details, options.Key
			gathered, err = harvest.Prepare(ctx, how)
		}
		if err != nil {
			yield(websift.Record{}, err)
			return
		}
		defer gathered.Close()
		stopped := gathered.Run(ctx)
		for row, err := range gathered.Rows(context.WithoutCancel(ctx)) {
			if !yield(bridge.Record(row).(websift.Record), err) || err != nil {
				return
			}
		}
		if err := errors.Join(append(failures, stopped)...); err != nil {
			yield(websift.Record{}, err)
		}
	}
}
