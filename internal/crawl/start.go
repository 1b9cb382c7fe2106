package crawl

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/store"
)

// A Plan is a crawl that has been checked but not started.
type Plan struct {
	// Settings has the secrets that the Local of this process needs.
	Settings Settings
	seeds    []*url.URL
	// typed holds a seed as it was given, where that is not its tidy form.
	typed    map[string]string
	template store.Template
}

// NewPlan checks a crawl of the sites at the seeds.
func NewPlan(seeds []string, settings Settings) (*Plan, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	p := &Plan{Settings: settings, typed: map[string]string{}}
	var user *url.Userinfo
	for _, seed := range seeds {
		resolved, _ := page.Resolve("", strings.TrimSpace(seed))
		u, ok := (&scope{routes: settings.Fetch.Render}).key(resolved)
		switch {
		case !ok:
			return nil, fmt.Errorf("%q is not a whole address such as https://example.com/", fetch.Redact(seed))
		case len(resolved) > maxURL:
			return nil, fmt.Errorf("an address is longer than %d bytes", maxURL)
		case u.User != nil:
			user, u.User = u.User, nil
		}
		p.typed[u.String()] = asWritten(resolved, u)
		p.seeds = append(p.seeds, u)
	}
	if len(p.seeds) == 0 {
		return nil, errors.New("no address to crawl")
	}
	if user != nil { // as a header it is kept out of the database
		if slices.ContainsFunc(p.seeds, func(u *url.URL) bool { return u.Host != p.seeds[0].Host }) {
			return nil, errors.New("an address with a password must be crawled without other sites, or they would be sent it too")
		}
		password, _ := user.Password()
		header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
		p.Settings.Fetch.Headers = append(slices.Clip(settings.Fetch.Headers), header)
	}
	if t := settings.Template; t != nil {
		templates, err := t.compile()
		if err != nil {
			return nil, err
		}
		p.template = store.Template{Name: t.Name, Text: t.Bundle.Text(), Shape: templates.Root().Shape()}
	}
	return p, nil
}

func (p *Plan) urls() (urls []string) {
	for _, seed := range p.seeds {
		urls = append(urls, seed.String())
	}
	slices.Sort(urls)
	return slices.Compact(urls)
}

// key is equal for plans that would visit the same pages for the same data.
func (p *Plan) key() string {
	identity := []any{p.urls(), p.Settings.Reach, p.Settings.Fetch.Render, p.Settings.Fetch.IgnoreRobots}
	if p.Settings.Template != nil {
		identity = append(identity, p.Settings.Template.identity())
	}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(toJSON(identity))))
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // only plain data is passed
	return string(text)
}

// Started tells what Start did.
type Started struct {
	Crawl int64
	// Resumed is set if an earlier command began the crawl, and Finished if
	// it also left nothing to do.
	Resumed, Finished bool
}

// Start enters the crawl in the database, where workers find it. If the same
// crawl is there already it is resumed, with the plan's pace and limit, and
// pages that failed for a passing reason are tried again.
func (p *Plan) Start(ctx context.Context, db *store.DB) (started Started, err error) {
	settings := p.Settings.shared()
	err = db.Write(ctx, func(tx *store.Tx) error {
		if err := p.shortenTurns(ctx, tx, db.NowMillis()); err != nil {
			return err
		}
		earlier, err := store.One(ctx, tx, scanCrawl, selectCrawl+"key = $1 AND state <> 'replaced'"+tx.ForUpdate(), p.key())
		switch {
		case errors.Is(err, store.ErrNotFound):
		case err != nil:
			return err
		case !settings.Refresh || earlier.settings.Refresh && earlier.state == store.CrawlRunning:
			started, err = resume(ctx, tx, earlier, settings)
			return err
		default:
			if err := retire(ctx, tx, earlier.id); err != nil {
				return err
			}
		}
		started = Started{}
		started.Crawl, err = p.create(ctx, tx, settings)
		return err
	})
	return started, err
}

// shortenTurns withdraws the turns that were given out under a longer delay,
// or a mistaken --delay 500 would stall the command that corrects it.
func (p *Plan) shortenTurns(ctx context.Context, tx *store.Tx, now string) error {
	scope := scope{subdomains: p.Settings.Subdomains}
	var sites [][]string // as rows
	for _, seed := range p.seeds {
		sites = append(sites, []string{scope.siteName(seed)})
	}
	delay, soonest := p.Settings.Fetch.Delay, now+" + $2"
	_, err := tx.Exec(ctx, "UPDATE host_turns SET next_ms = "+soonest+" WHERE next_ms > "+soonest+` AND EXISTS (
		SELECT 1 FROM crawl_sites s JOIN crawls c ON c.id = s.crawl_id
		WHERE c.state <> 'replaced' AND CAST(c.settings->'fetch'->>'delay' AS BIGINT) > $3
		AND s.site IN (SELECT value->>0 FROM `+tx.Elements("$1")+`)
		AND (host IN (s.site, s.moved_to, 'www.' || s.moved_to) OR host LIKE '%.' || s.site))`, toJSON(sites), milliseconds(delay), int64(delay))
	return err
}

// A storedCrawl is a row of crawls.
type storedCrawl struct {
	id       int64
	state    string
	settings Settings
	// encoded is settings as stored, which tells when they change.
	encoded  string
	template int64
	admitted int
}

const selectCrawl = "SELECT id, state, settings, CAST(settings AS TEXT), template_version_id, admitted FROM crawls WHERE "

func scanCrawl(c *storedCrawl) []any {
	return []any{&c.id, &c.state, store.JSON(&c.settings), &c.encoded, store.OrZero(&c.template), &c.admitted}
}

func (p *Plan) create(ctx context.Context, tx *store.Tx, settings Settings) (crawl int64, err error) {
	var template store.Template
	if settings.Template != nil {
		if template, err = tx.SaveTemplate(ctx, p.template); err != nil {
			return 0, err
		}
	}
	if crawl, err = store.One(ctx, tx, store.Column[int64], `INSERT INTO crawls (key, urls, settings, template_version_id, state, started_at, attended)
		VALUES ($1, $2, $3, $4, 'running', $5, FALSE) RETURNING id`, p.key(), toJSON(p.urls()), toJSON(settings), store.Null(template.ID), time.Now()); err != nil {
		return 0, err
	}
	scope := scope{subdomains: settings.Subdomains}
	var names []string
	seeds := map[string][]link{}
	for _, seed := range p.seeds {
		name, kind := scope.siteName(seed), kindSeed
		if namesSitemap(seed) {
			kind = kindSitemap
		}
		if seeds[name] == nil {
			names = append(names, name)
		}
		seeds[name] = append(seeds[name], link{url: seed.String(), href: p.typed[seed.String()], kind: kind, rank: rankSeed})
	}
	for _, name := range names {
		site, err := store.One(ctx, tx, store.Column[int64], "INSERT INTO crawl_sites (crawl_id, site, seed) VALUES ($1, $2, $3) RETURNING id", crawl, name, seeds[name][0].url)
		if err != nil {
			return 0, err
		}
		f, err := openFrontier(ctx, tx, crawl, &settings, site)
		if err != nil {
			return 0, err
		}
		if _, err := f.add(ctx, seeds[name], 0, true); err != nil {
			return 0, err
		}
		if err := f.save(ctx); err != nil {
			return 0, err
		}
	}
	return crawl, nil
}

const sitesOfCrawl = "site_id IN (SELECT id FROM crawl_sites WHERE crawl_id = $1)"

func resume(ctx context.Context, tx *store.Tx, earlier storedCrawl, settings Settings) (Started, error) {
	const retried = "(SELECT count(*) FROM pages WHERE site_id = crawl_sites.id AND cause IS NOT NULL AND transient"
	statements := []string{
		// The lock comes first, so that the counts and the pages change as one.
		"UPDATE crawl_sites SET jobs = jobs WHERE crawl_id = $1",
		"UPDATE crawl_sites SET waiting = waiting + " + retried + "), failed = failed - " + retried + " AND state = 'failed'), done = done - " +
			retried + " AND state = 'done') WHERE crawl_id = $1",
		"UPDATE pages SET state = 'waiting', cause = NULL, detail = NULL, transient = NULL WHERE " + sitesOfCrawl + " AND cause IS NOT NULL AND transient",
	}
	if settings.MaxPages > 0 {
		statements = append(statements, "UPDATE crawls SET admitted = (SELECT count(*) FROM pages WHERE "+sitesOfCrawl+
			" AND state IN ('queued', 'done', 'failed') AND kind IN ('seed', 'page')) WHERE id = $1")
	}
	if err := execAll(ctx, tx, earlier.id, statements...); err != nil {
		return Started{}, err
	}
	settings.Refresh = earlier.settings.Refresh
	reopened, err := tx.Exec(ctx, `UPDATE crawls SET state = 'running', finished_at = NULL, settings = $2
		WHERE id = $1 AND EXISTS (SELECT 1 FROM crawl_sites WHERE crawl_id = $1 AND waiting > 0)`, earlier.id, toJSON(settings))
	return Started{Crawl: earlier.id, Resumed: true, Finished: reopened == 0 && earlier.state != store.CrawlRunning}, err
}

// retire drops the working state of a crawl that a refresh replaces. Its
// counts and all that it stored remain.
func retire(ctx context.Context, tx *store.Tx, crawl int64) error {
	if _, err := tx.Exec(ctx, "UPDATE crawls SET state = 'replaced', finished_at = coalesce(finished_at, $2) WHERE id = $1", crawl, time.Now()); err != nil {
		return err
	}
	// Once the sites are locked, no job of theirs is half committed.
	if err := execAll(ctx, tx, crawl, "UPDATE crawl_sites SET jobs = 0 WHERE crawl_id = $1",
		"DELETE FROM pages WHERE "+sitesOfCrawl, "DELETE FROM url_patterns WHERE "+sitesOfCrawl); err != nil {
		return err
	}
	return dropJobs(ctx, tx, crawl)
}

func execAll(ctx context.Context, tx *store.Tx, crawl int64, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.Exec(ctx, statement, crawl); err != nil {
			return err
		}
	}
	return nil
}
