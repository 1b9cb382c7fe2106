package harvest

import (
	"context"
	"slices"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/syntax"
)

// siteSample is how many pages are fetched to learn a site's template.
const siteSample = 32

// PlanFields turns the plan of a crawl into one that stores the wanted fields.
// It learns their template from the site's first pages, unless an earlier run
// has. The crawl must use the Local that is returned, and then call done.
func PlanFields(ctx context.Context, db *store.DB, plan *crawl.Plan, local crawl.Local, template crawl.Template, learning Learning, tell func(jobs.Notice)) (_ *crawl.Plan, _ crawl.Local, done func(), err error) {
	done = func() {}
	template.Origin = learning.origin("site", plan.URLs(), plan.Settings.Fetch.Render)
	earlier, err := crawl.Learned(ctx, db, template.Origin)
	if err != nil {
		return nil, local, done, err
	}
	if earlier != nil && !learning.Afresh {
		template.Bundle = earlier.Bundle
	} else {
		var preview *crawl.Preview
		if preview, local, err = plan.Preview(db, local); err != nil {
			return nil, local, done, err
		}
		done = preview.Close
		if template.Bundle, err = learnSite(ctx, preview, learning, tell); err != nil {
			return nil, local, done, err
		}
	}
	plan, err = plan.With(&template)
	return plan, local, done, err
}

func learnSite(ctx context.Context, preview *crawl.Preview, learning Learning, tell func(jobs.Notice)) (follow.Bundle, error) {
	pages, err := preview.Wander(ctx, siteSample)
	if err != nil {
		return follow.Bundle{}, err
	}
	in := jobs.Held(tell, pages...)
	learned, err := jobs.Extract(ctx, in, learning.ExtractOptions)
	if err != nil {
		return follow.Bundle{}, err
	}
	template := &syntax.Template{Nodes: syntax.Clone(learned.Program.Template().Nodes)}
	requireTelling(ctx, template, pages, learned.Others)
	learned.Others = nil // a site has other pages, which is no news
	learned.TellLacks(in)
	return follow.Bundle{Root: listFile, Files: map[string]string{listFile: syntax.Print(template)}}, nil
}

// requireTelling requires the segment that best tells the template's pages from
// the others, of which it would else store the titles.
func requireTelling(ctx context.Context, template *syntax.Template, pages []page.Page, others []string) {
	var best *syntax.Node
	fewest := len(others)
	for _, segment := range template.Nodes {
		program, err := match.Compile(&syntax.Template{Nodes: []*syntax.Node{segment}}, match.Limits{})
		if err != nil || segment.Op != syntax.OpSegment {
			continue
		}
		strangers, missed := 0, false
		for _, p := range pages {
			found := jobs.MatchOptions{Program: program}.Page(ctx, p).Found
			if isOther := slices.Contains(others, p.Source); isOther && found {
				strangers++
			} else if !isOther && !found {
				missed = true
			}
		}
		if !missed && strangers < fewest {
			best, fewest = segment, strangers
		}
	}
	if best != nil {
		best.Required = true
	}
}
