//go:build linux

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"
)

func (b *bench) newFile() string {
	return filepath.Join(b.folder, fmt.Sprint(time.Now().UnixNano(), ".db"))
}

func (b *bench) speed() error {
	colly, err := b.build(".", "./crawl/colly")
	if err != nil {
		return err
	}
	shop := b.shopOf(10_000)
	url, err := serve("127.0.0.1", shop, 0)
	if err != nil {
		return err
	}
	programs := []struct {
		name string
		run  func() (usage, error)
	}{
		{"colly with goquery", func() (usage, error) {
			took, err := execute(colly, url)
			if err == nil && took.lines != shop.Products {
				err = fmt.Errorf("colly found %d products, not %d", took.lines, shop.Products)
			}
			return took, err
		}},
		{"websift --template", func() (usage, error) { return b.crawl(url, b.newFile(), "records", shop) }},
		{"websift, products", func() (usage, error) { return b.crawl(url, b.newFile(), "products", shop) }},
	}
	// Turn by turn, so that a change in the machine's load hits all alike.
	runs := make([][]usage, len(programs))
	for range b.rounds {
		for i, program := range programs {
			took, err := program.run()
			if err != nil {
				return err
			}
			runs[i] = append(runs[i], took)
		}
	}
	pages := float64(shop.Pages())
	fmt.Printf("%d pages, median of %d runs\n%-20s %8s %14s %8s\n", shop.Pages(), b.rounds, "", "pages/s", "CPU ms a page", "peak MB")
	for i, program := range programs {
		slices.SortFunc(runs[i], func(a, b usage) int { return cmp.Compare(a.wall, b.wall) })
		median := runs[i][b.rounds/2]
		fmt.Printf("%-20s %8.0f %14.2f %8.0f\n", program.name, pages/median.wall.Seconds(), 1000*median.cpu.Seconds()/pages, median.peakMB)
	}
	return nil
}

func (b *bench) memory() error {
	fmt.Printf("%8s %8s %8s\n", "pages", "peak MB", "pages/s")
	for _, pages := range []int{10_000, 100_000} {
		shop := b.shopOf(pages)
		url, err := serve("127.0.0.1", shop, 0)
		if err != nil {
			return err
		}
		took, err := b.crawl(url, b.newFile(), "records", shop)
		if err != nil {
			return err
		}
		fmt.Printf("%8d %8.0f %8.0f\n", shop.Pages(), took.peakMB, float64(shop.Pages())/took.wall.Seconds())
	}
	return nil
}
