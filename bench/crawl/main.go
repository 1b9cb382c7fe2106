//go:build linux

// Command crawl measures websift's crawler on invented shops on loopback.
//
//	go run ./crawl speed     pages a second, beside colly with goquery
//	go run ./crawl memory    peak memory at 10,000 and 100,000 pages
//	go run ./crawl workers   four workers against one, on many slow hosts
//	go run ./crawl cost      what one page costs a worker and PostgreSQL
//
// Run it in the folder bench. It builds what it measures, and checks that each
// run stored every product. The last two need PostgreSQL to be installed.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/websift/websift/internal/crawl/crawltest"
	"github.com/websift/websift/internal/store"
)

// A bench holds the programs and files of one run.
type bench struct {
	folder, websift, template string
	// filler sets the size of a product's page.
	filler, rounds int
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.IntVar(&b.filler, "reviews", 60, "reviews on a product's page, of 290 bytes each")
	flag.IntVar(&b.rounds, "rounds", 3, "runs of each program in the speed benchmark, of which the median counts")
	flag.Parse()
	measure := map[string]func() error{"speed": b.speed, "memory": b.memory, "workers": b.workers, "cost": b.cost}[flag.Arg(0)]
	if measure == nil {
		log.Fatal("usage: go run ./crawl [flags] speed|memory|workers|cost")
	}
	if err := b.run(measure); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(measure func() error) (err error) {
	if b.folder, err = os.MkdirTemp("", "websift-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	if b.websift, err = b.build("..", "./cmd/websift"); err != nil {
		return err
	}
	b.template = filepath.Join(b.folder, "product.sift")
	if err := os.WriteFile(b.template, []byte(crawltest.Template), 0o600); err != nil {
		return err
	}
	return measure()
}

func (b *bench) build(module, command string) (string, error) {
	program := filepath.Join(b.folder, filepath.Base(command))
	_, err := execute("go", "build", "-C", module, "-o", program, command)
	return program, err
}

// shopOf returns a shop of about so many pages.
func (b *bench) shopOf(pages int) crawltest.Shop {
	return crawltest.Shop{Products: (pages - 1) * crawltest.PerList / (crawltest.PerList + 1), Filler: b.filler}
}

// serve serves a shop at a loopback address until the program ends.
func serve(ip string, shop http.Handler, latency time.Duration) (string, error) {
	listener, err := net.Listen("tcp", ip+":0")
	if err != nil {
		return "", err
	}
	go func() {
		log.Fatal(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/robots.txt" { // a static file, even on a slow shop
				time.Sleep(latency)
			}
			shop.ServeHTTP(w, r)
		})))
	}()
	return "http://" + listener.Addr().String() + "/", nil
}

// A usage is what a process took.
type usage struct {
	wall, cpu time.Duration
	peakMB    float64
	lines     int
}

func execute(program string, args ...string) (usage, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return usage{}, err
	}
	peak := make(chan float64)
	go func() { peak <- watchMemory(cmd.Process.Pid) }()
	if err := cmd.Wait(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", program, err, &stderr)
	}
	state := cmd.ProcessState
	return usage{
		wall: time.Since(began), cpu: state.UserTime() + state.SystemTime(),
		peakMB: <-peak, lines: bytes.Count(stdout.Bytes(), []byte("\n")),
	}, nil
}

// watchMemory returns a process's peak resident memory in MB, once it has ended.
// The figure that wait gives would include this program's own.
func watchMemory(pid int) (peak float64) {
	for ; ; time.Sleep(20 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, line, _ := bytes.Cut(status, []byte("VmHWM:"))
		var kilobytes float64
		if _, err := fmt.Sscan(string(line), &kilobytes); err != nil {
			return peak
		}
		peak = kilobytes / 1024
	}
}

// number returns the one value of a query.
func number(address, query string) (int64, error) {
	db, err := store.Open(context.Background(), address)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	return store.One(context.Background(), db, store.Column[int64], query)
}

func verify(address, table string, want int) error {
	got, err := number(address, "SELECT count(*) FROM "+table)
	if err == nil && got != int64(want) {
		err = fmt.Errorf("%d %s were stored, not %d", got, table, want)
	}
	return err
}

// crawl runs a whole crawl without a delay, into "products" or "records".
func (b *bench) crawl(url, address, table string, shop crawltest.Shop) (usage, error) {
	args := []string{"crawl", url, "--db", address, "--delay", "0"}
	if table == "records" {
		args = append(args, "--template", b.template)
	}
	took, err := execute(b.websift, args...)
	if err != nil {
		return took, err
	}
	return took, verify(address, table, shop.Products)
}
