package crawl

import (
	"cmp"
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
	"github.com/websift/websift/internal/follow"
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
	// gathers says that the crawl is of a paged list.
	gathers bool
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
		if written := asWritten(resolved, u); written != "" {
			p.typed[u.String()] = written
		}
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
	return p.With(settings.Template)
}

// With returns the plan for the records of a template, or with nil for products.
func (p *Plan) With(t *Template) (*Plan, error) {
	next := *p
	if next.Settings.Template = t; t == nil {
		return &next, nil
	}
	templates, err := t.compile()
	if err != nil {
		return nil, err
	}
	next.template = store.Template{Name: t.Name, Text: t.Bundle.Text(), Shape: templates.Root().Shape()}
	if templates.Gathers() {
		return &next, next.gather(templates)
	}
	_, err = templates.Gathering() // it may still name a key
	return &next, err
}

// gather fits the settings to a crawl of a paged list.
func (p *Plan) gather(templates *follow.Templates) (err error) {
	s := &p.Settings
	if s.Depth != AnyDepth || len(s.Include)+len(s.Exclude)+len(s.Only) > 0 {
		return errors.New("a template with <sift:list> visits only its list, so --depth, --include, --exclude and --only do not apply")
	}
	p.gathers, s.Reach, s.MaxLists, s.MaxPages = true, Reach{Depth: AnyDepth, NoSitemaps: true}, cmp.Or(s.MaxLists, s.MaxPages), 0
	if !templates.Root().Template().List().Paginate {
		s.MaxLists = 1
	}
	p.template, err = listVersion(s.Template.Name, templates)
	return err
}

// URLs returns the seeds in their tidy form, in order and without passwords.
func (p *Plan) URLs() (urls []string) {
	for _, seed := range p.seeds {
		urls = append(urls, seed.String())
	}
	slices.Sort(urls)
	return slices.Compact(urls)
}

// key is equal for plans that would visit the same pages for the same data.
func (p *Plan) key() string {
	if p.Settings.Template == nil {
		return p.digest()
	}
	return p.digest(p.Settings.Template.identity())
}

// series is equal for plans that should meet the same things, although the template has been edited.
func (p *Plan) series() string { return p.digest(p.template.Name, p.gathers) }

func (p *Plan) digest(more ...any) string {
	identity := append([]any{p.URLs(), p.Settings.Reach, p.Settings.Fetch.Render, p.Settings.Fetch.IgnoreRobots}, more...)
	if p.Settings.Fetch.Data != "" { // another search, which like a password is not stored
		identity = append(identity, hashCredentials(fetch.Settings{Data: p.Settings.Fetch.Data}, p.seeds[0].Host))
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
	settings, key, series := p.Settings.shared(), p.key(), p.series()
	err = db.Write(ctx, func(tx *store.Tx) error {
		if err := p.shortenTurns(ctx, tx, db.NowMillis()); err != nil {
			return err
		}
		earlier, err := store.One(ctx, tx, scanCrawl, selectCrawl+"key = $1 AND state <> 'replaced'"+tx.ForUpdate(), key)
		switch {
		case errors.Is(err, store.ErrNotFound):
		case err != nil:
			return err
		case !settings.Refresh || earlier.settings.Refresh && (earlier.state == store.CrawlRunning || !earlier.concluded):
			if started, err = resume(ctx, tx, earlier, settings); err == nil && earlier.concluded && !started.Finished {
				_, err = tx.BeginRun(ctx, earlier.id)
			}
			return err
		default:
			if err := retire(ctx, tx, earlier.id); err != nil {
				return err
			}
		}
		started = Started{}
		if started.Crawl, err = p.create(ctx, tx, key, series, settings); err == nil {
			_, err = tx.BeginRun(ctx, started.Crawl)
		}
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
	id                 int64
	key, series, state string
	// concluded says that what is gone has been marked.
	concluded bool
	settings  Settings
	// encoded is settings as stored, which tells when they change.
	encoded  string
	template int64
	admitted int
}

const selectCrawl = "SELECT id, key, coalesce(series, key), state, concluded, settings, CAST(settings AS TEXT), template_version_id, admitted FROM crawls WHERE "

func scanCrawl(c *storedCrawl) []any {
	return []any{&c.id, &c.key, &c.series, &c.state, &c.concluded, store.JSON(&c.settings), &c.encoded, store.OrZero(&c.template), &c.admitted}
}

func (p *Plan) create(ctx context.Context, tx *store.Tx, key, series string, settings Settings) (crawl int64, err error) {
	var template store.Template
	if settings.Template != nil {
		if template, err = tx.SaveTemplate(ctx, p.template); err != nil {
			return 0, err
		}
	}
	if crawl, err = store.One(ctx, tx, store.Column[int64], `INSERT INTO crawls (key, urls, settings, template_version_id, state, started_at, series, attended, concluded)
		VALUES ($1, $2, $3, $4, 'running', $5, $6, FALSE, FALSE) RETURNING id`, key, toJSON(p.URLs()), toJSON(settings), store.Null(template.ID), time.Now(), series); err != nil {
		return 0, err
	}
	scope := scope{subdomains: settings.Subdomains}
	var names []string
	seeds := map[string][]link{}
	for i, seed := range p.seeds {
		name, kind, pattern := scope.siteName(seed), kindSeed, ""
		if p.gathers {
			pattern = fmt.Sprintf("%09d", i)
		} else if namesSitemap(seed) {
			kind = kindSitemap
		}
		if seeds[name] == nil {
			names = append(names, name)
		}
		seeds[name] = append(seeds[name], link{url: seed.String(), href: p.typed[seed.String()], kind: kind, rank: rankSeed, pattern: pattern})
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
			retried + " AND state = 'done'), skipped = skipped - " + retried + " AND state = 'skipped') WHERE crawl_id = $1",
		"UPDATE crawl_sites SET items = coalesce((SELECT sum(CASE WHEN transient THEN 0 ELSE size END) FROM pages WHERE site_id = crawl_sites.id AND digest IS NOT NULL), items) WHERE crawl_id = $1",
		"UPDATE pages SET state = 'waiting', cause = NULL, detail = NULL, transient = NULL, leaf = NULL, size = NULL, digest = NULL WHERE " + sitesOfCrawl + " AND cause IS NOT NULL AND transient",
	}
	if settings.MaxPages > 0 {
		statements = append(statements, "UPDATE crawls SET admitted = (SELECT count(*) FROM pages WHERE "+sitesOfCrawl+
			" AND state IN ('queued', 'done', 'failed') AND kind IN ('seed', 'page')) WHERE id = $1")
	}
	if err := execAll(ctx, tx, earlier.id, statements...); err != nil {
		return Started{}, err
	}
	settings.Refresh = earlier.settings.Refresh
	reopened, err := tx.Exec(ctx, `UPDATE crawls SET state = 'running', finished_at = NULL, settings = $2, concluded = FALSE
		WHERE id = $1 AND (NOT concluded OR EXISTS (SELECT 1 FROM crawl_sites WHERE crawl_id = $1 AND waiting > 0))`, earlier.id, toJSON(settings))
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
