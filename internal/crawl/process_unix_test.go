//go:build unix

package crawl_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/websift/websift/internal/crawl/crawltest"
	"github.com/websift/websift/internal/store/storetest"
)

// diskSize, in the environment, is the size past which no file can grow.
const diskSize = "CRAWL_TEST_DISK_SIZE"

func limitFileSize() {
	var limit syscall.Rlimit
	if _, err := fmt.Sscan(os.Getenv(diskSize), &limit.Cur); err == nil {
		limit.Max = limit.Cur
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
			panic(err)
		}
	}
}

// A process is a real websift.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

func start(t *testing.T, environment []string, args ...string) *process {
	p := &process{t: t, cmd: exec.Command(must(os.Executable()), args...), log: filepath.Join(t.TempDir(), "log"), exited: make(chan struct{})}
	log := must(os.Create(p.log))
	defer log.Close()
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(append(os.Environ(), asWebsift+"=1"), environment...), log, log
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait() // wait reads the status
		close(p.exited)
	}()
	t.Cleanup(p.kill)
	return p
}

func (p *process) output() string { return string(must(os.ReadFile(p.log))) }

func (p *process) signal(s os.Signal) {
	if err := p.cmd.Process.Signal(s); err != nil {
		p.t.Fatalf("%v:\n%s", err, p.output())
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.exited
}

func (p *process) wait(status int) string {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatalf("still running:\n%s", p.output())
	}
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("exit status %d, want %d:\n%s", got, status, p.output())
	}
	return p.output()
}

// A gate lets a number of requests through and holds the rest, which stops a
// crawl in mid-air for as long as a test likes.
type gate struct {
	http.Handler
	left, held atomic.Int64
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if g.left.Add(-1) < 0 {
		g.held.Add(1)
		defer g.held.Add(-1)
		for g.left.Load() < 0 && r.Context().Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
	}
	g.Handler.ServeHTTP(w, r)
}

func (g *gate) open() { g.left.Store(1 << 40) }

func (g *gate) await(t *testing.T, held int64) {
	eventually(t, "requests at the gate", func() bool { return g.held.Load() >= held })
}

func gated(t *testing.T, shop crawltest.Shop, requests int64) (*gate, *site) {
	g := &gate{Handler: shop}
	g.left.Store(requests)
	s := serve(t, g)
	t.Cleanup(g.open)
	return g, s
}

func TestKilledAgainAndAgain(t *testing.T) {
	t.Parallel()
	shop := crawltest.Shop{Products: 900}
	g, s := gated(t, shop, 0)
	db := storetest.SQLite(t)
	args := crawlArgs(t, db, s.URL)
	for _, requests := range []int64{3, 200, 300} {
		g.left.Store(requests)
		p := start(t, nil, args...)
		eventually(t, "the last request", func() bool { return g.left.Load() <= 0 })
		p.kill() // while it is committing, as likely as not
	}
	g.open()
	contains(t, start(t, nil, args...).wait(0), "Resuming crawl 1", "900 records")
	wantWhole(t, db, shop)
	equal(t, column[string](t, db, "PRAGMA integrity_check"), []string{"ok"})
}

func TestCtrlC(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		shop := crawltest.Shop{Products: 400}
		g, s := gated(t, shop, 150)
		args := crawlArgs(t, db, s.URL, "--concurrency", "1")
		p := start(t, nil, args...)
		g.await(t, 1)
		p.signal(os.Interrupt)
		contains(t, p.wait(2), "waiting", "The same command goes on", "interrupted")
		equal(t, column[int](t, db, "SELECT count(*) FROM river_job WHERE state = 'running'"), []int{0})
		g.open()
		websift(t, 0, args...)
		wantWhole(t, db, shop)
		// Only the request that was cut off is repeated.
		if extra := len(s.asked("/")) - shop.Pages(); extra > 1 {
			t.Errorf("%d pages were fetched twice", extra)
		}
	})
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	shop := crawltest.Shop{Products: 1500}
	db := storetest.SQLite(t)
	args := crawlArgs(t, db, serve(t, shop).URL)
	contains(t, start(t, []string{diskSize + "=1500000"}, args...).wait(2), db, "disk", "the same command goes on")
	if stored := len(names(t, db)); stored >= shop.Products {
		t.Fatalf("the disk held all %d records", stored)
	}
	websift(t, 0, args...)
	wantWhole(t, db, shop)
}

func awaitEnd(t *testing.T, worker *process) {
	eventually(t, "the end of the crawl", func() bool { return strings.Contains(worker.output(), "Crawl 1 has ended") })
}

// The stopped worker is taken for dead like the killed one, but then wakes up
// and tries to commit pages that another has done.
func TestDeadWorkersAreTakenOver(t *testing.T) {
	t.Parallel()
	shop, db := crawltest.Shop{Products: 500}, storetest.Postgres(t)
	g, s := gated(t, shop, 100)
	killed, stopped := start(t, nil, "worker", "--db", db, "--concurrency", "2"), start(t, nil, "worker", "--db", db, "--concurrency", "2")
	websift(t, 0, crawlArgs(t, db, s.URL, "--detach")...)
	g.await(t, 4)
	killed.kill()
	stopped.signal(syscall.SIGSTOP)
	g.open()
	heir := start(t, nil, "worker", "--db", db)
	awaitEnd(t, heir)
	stopped.signal(syscall.SIGCONT)
	awaitEnd(t, stopped)
	wantWhole(t, db, shop)
	heir.signal(syscall.SIGTERM)
	heir.wait(0)
}

func TestDatabaseRestart(t *testing.T) {
	t.Parallel()
	server := storetest.OwnServer(t)
	shop, db := crawltest.Shop{Products: 600}, must(server.NewDatabase())
	g, s := gated(t, shop, 200)
	worker, crawler := start(t, nil, "worker", "--db", db, "--concurrency", "4"), start(t, nil, crawlArgs(t, db, s.URL, "--concurrency", "4", "--per-site", "8")...)
	g.await(t, 5)
	g.open()
	if err := server.Crash(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "a warning", func() bool { return strings.Contains(worker.output(), "waiting for the database") })
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	contains(t, crawler.wait(0), "600 records")
	awaitEnd(t, worker)
	wantWhole(t, db, shop)
	if strings.Contains(worker.output(), "leaving") {
		t.Error(worker.output())
	}
}

func TestDelayHoldsAcrossWorkers(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		const delay = 100 * time.Millisecond
		shop := crawltest.Shop{Products: 10}
		var mu sync.Mutex
		var arrivals []time.Time
		s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/robots.txt" {
				mu.Lock()
				arrivals = append(arrivals, time.Now())
				mu.Unlock()
			}
			shop.ServeHTTP(w, r)
		}))
		storetest.Open(t, db)
		// Three crawls of one host, each in a process of its own. Load can bunch
		// requests up, but can never let the nth come before its turn.
		began := time.Now()
		var crawlers []*process
		for n := range 3 {
			crawlers = append(crawlers, start(t, nil, crawlArgs(t, db, s.URL, "--delay", delay.String(), "--exclude", fmt.Sprint("nothing", n))...))
		}
		for _, p := range crawlers {
			contains(t, p.wait(0), "12 pages")
		}
		mu.Lock()
		defer mu.Unlock()
		for n, arrival := range arrivals {
			if early := began.Add(time.Duration(n) * delay).Sub(arrival); early > 5*time.Millisecond {
				t.Fatalf("request %d came %v early", n, early)
			}
		}
	})
}

func TestWorkerKeepsItsSecretsToTheirCrawl(t *testing.T) {
	t.Parallel()
	var cookies sync.Map
	shop := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cookies.Store("http://"+r.Host, r.Header.Get("Cookie"))
		crawltest.Shop{Products: 1}.ServeHTTP(w, r)
	})
	db := storetest.SQLite(t)
	ours, open, theirs := serve(t, shop), serve(t, shop), serve(t, shop)
	websift(t, 0, crawlArgs(t, db, ours.URL, "--detach", "--cookie", "session=ours")...)
	websift(t, 0, crawlArgs(t, db, open.URL, "--detach")...)
	websift(t, 0, crawlArgs(t, db, theirs.URL, "--detach", "--cookie", "session=theirs")...)
	worker := start(t, nil, "worker", "--db", db, "--cookie", "session=ours")
	eventually(t, "three verdicts", func() bool {
		return strings.Count(worker.output(), "has ended") == 2 && strings.Contains(worker.output(), "leaving crawl 3")
	})
	got := map[any]any{}
	for host, cookie := range cookies.Range {
		got[host] = cookie
	}
	equal(t, got, map[any]any{ours.URL: "session=ours", open.URL: ""})
}

func TestAKilledListGoesOn(t *testing.T) {
	t.Parallel()
	b, db, stuck := newBoard(t, 40), storetest.SQLite(t), make(chan struct{})
	b.hang = map[string]chan struct{}{"/job/2": stuck}
	args := b.extractArgs("--db", db, "--concurrency", "1")
	first := start(t, nil, args...)
	eventually(t, "the last rows' pages", func() bool { return slices.Contains(b.asked("/job/"), "/job/2") })
	first.kill()
	close(stuck)
	opened := storetest.Open(t, db)
	eventually(t, "the crawl to count as paused", func() bool { return must(opened.Crawl(t.Context(), 1)).State == "paused" })
	before := len(b.asked("/jobs"))
	output := websift(t, 0, args...)
	contains(t, output, "Going on", "40 added")
	equal(t, rowsIn(output), b.rows())
	equal(t, len(b.asked("/jobs")), before)
	equal(t, len(b.asked("/job/40")), 1)
}
