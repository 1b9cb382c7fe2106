// Package crawl walks sites and stores the products or records on their pages.
//
// All of a crawl's state is in the database, so any number of processes may
// work on it, and any of them may be killed.
//
// The table "pages" is the frontier: each address of a site once, with its
// state. A few of a site's best waiting pages at a time become River jobs
// (frontier.go). A job fetches its pages (visit.go), reads their data
// (extract.go) and links (links.go, sitemap.go), and then stores all that,
// deletes itself and makes the site's next jobs in one transaction (commit.go).
// Only one attempt can delete a job, which is why nothing is stored twice.
//
// Records that would replace others wait for a review (hold.go). At the end,
// conclude.go marks what is gone, unless doubts.go suspects an outage. list.go
// and rows.go are the crawl of one paged list.
//
// start.go begins or resumes a crawl, run.go works on one and worker.go on all.
// scope.go says which links belong, traps.go which lead nowhere, pacer.go when
// a host may be asked again, and rescue.go takes over from dead processes.
// queue.go has all SQL on River's tables.
package crawl
