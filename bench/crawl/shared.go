//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// The slow shop: enough hosts that neither their number nor their delay is
// what limits four workers.
const (
	hosts        = 16
	pagesPerHost = 80
	latency      = 500 * time.Millisecond
	delay        = "100ms"
)

func (b *bench) workers() error {
	server, err := storetest.NewServer()
	if err != nil {
		return err
	}
	defer server.Close()
	shop := b.shopOf(pagesPerHost)
	args := []string{"crawl", "--detach", "--delay", delay, "--template", b.template}
	for host := range hosts {
		url, err := serve(fmt.Sprint("127.0.0.", 2+host), shop, latency)
		if err != nil {
			return err
		}
		args = append(args, url)
	}
	pages := hosts * shop.Pages()
	fmt.Printf("%d pages on %d hosts that answer in %v\n%8s %8s %8s\n", pages, hosts, latency, "workers", "pages/s", "times 1")
	var alone time.Duration
	for _, workers := range []int{1, 4} {
		address, err := server.NewDatabase()
		if err != nil {
			return err
		}
		took, err := b.share(address, workers, args)
		if err == nil {
			err = verify(address, "records", hosts*shop.Products)
		}
		if err != nil {
			return err
		}
		if workers == 1 {
			alone = took
		}
		fmt.Printf("%8d %8.1f %8.2f\n", workers, float64(pages)/took.Seconds(), alone.Seconds()/took.Seconds())
	}
	return nil
}

// share has workers do a crawl, and returns the time from its entry to its end.
func (b *bench) share(address string, workers int, crawl []string) (time.Duration, error) {
	for range workers {
		worker := exec.Command(b.websift, "worker", "--db", address)
		if err := worker.Start(); err != nil {
			return 0, err
		}
		defer func() {
			_ = worker.Process.Signal(os.Interrupt)
			_ = worker.Wait()
		}()
	}
	if _, err := execute(b.websift, append(crawl, "--db", address)...); err != nil {
		return 0, err
	}
	db, err := store.Open(context.Background(), address)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	for ; ; time.Sleep(500 * time.Millisecond) {
		if c, err := db.Crawl(context.Background(), 1); err != nil || c.State != store.CrawlRunning {
			return c.FinishedAt.Sub(c.StartedAt), err
		}
	}
}

func (b *bench) cost() error {
	fmt.Printf("%-10s %-10s %14s %16s %12s %12s\n", "stores", "jobs", "worker CPU ms", "database CPU ms", "bytes kept", "bytes logged")
	for _, table := range []string{"records", "products"} {
		for _, polite := range []bool{false, true} {
			if err := b.costOf(table, polite); err != nil {
				return err
			}
		}
	}
	return nil
}

// costOf crawls into a server of its own, whose CPU time is known once it has
// ended. A delay makes each page a job with its own turn and commit.
func (b *bench) costOf(table string, polite bool) error {
	const sites = 20
	shop, jobs, delay := b.shopOf(500), "many pages", "0"
	if polite {
		shop, jobs, delay = b.shopOf(200), "one page", "10ms"
	}
	server, err := storetest.NewServer()
	if err != nil {
		return err
	}
	defer server.Close()
	address, err := server.NewDatabase()
	if err != nil {
		return err
	}
	args := []string{"crawl", "--db", address, "--delay", delay, "--concurrency", "32"}
	if table == "records" {
		args = append(args, "--template", b.template)
	}
	for site := range sites {
		url, err := serve(fmt.Sprint("127.0.0.", 2+site), shop, 0)
		if err != nil {
			return err
		}
		args = append(args, url)
	}
	before, err := sizes(address)
	if err != nil {
		return err
	}
	took, err := execute(b.websift, args...)
	if err == nil {
		err = verify(address, table, sites*shop.Products)
	}
	if err != nil {
		return err
	}
	after, err := sizes(address)
	if err != nil {
		return err
	}
	others := childrenCPU()
	if err := server.Crash(); err != nil {
		return err
	}
	pages := float64(sites * shop.Pages())
	fmt.Printf("%-10s %-10s %14.2f %16.2f %12.0f %12.0f\n", table, jobs, 1000*took.cpu.Seconds()/pages, 1000*(childrenCPU()-others).Seconds()/pages,
		float64(after[0]-before[0])/pages, float64(after[1]-before[1])/pages)
	return nil
}

// sizes returns the bytes in the tables that grow, and those ever logged.
func sizes(address string) (bytes [2]int64, err error) {
	if bytes[0], err = number(address, "SELECT CAST(sum(pg_total_relation_size(relid)) AS BIGINT) FROM pg_stat_user_tables "+
		"WHERE relname IN ('pages', 'records', 'products', 'prices', 'product_search', 'search_words')"); err != nil {
		return bytes, err
	}
	bytes[1], err = number(address, "SELECT CAST(pg_current_wal_lsn() - '0/0' AS BIGINT)")
	return bytes, err
}

func childrenCPU() time.Duration {
	var children syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children) // fails only for other arguments
	return time.Duration(children.Utime.Nano() + children.Stime.Nano())
}
