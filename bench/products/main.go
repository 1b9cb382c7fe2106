// Products measures the product finder on a folder of labelled pages.
//
//	go run ./products DATA [ablation] [templates] [speed]
//
// DATA holds listings/SHOP/ and details/, each with pages/ and truth.jsonl, and
// corpus/names.txt. With no report named, all but templates are printed. The
// weights were fitted to these pages: for unseen shops, see ../fit.
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "products:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("usage: products DATA [ablation] [templates] [speed]")
	}
	names := args[1:]
	if len(names) == 0 {
		names = []string{"ablation", "speed"}
	}
	data, err := load(args[0])
	if err != nil {
		return err
	}
	reports := map[string]func(*dataSet) error{"ablation": ablation, "templates": templates, "speed": speed}
	for _, name := range names {
		report := reports[name]
		if report == nil {
			return fmt.Errorf("no report is called %q", name)
		}
		if err := report(data); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}
