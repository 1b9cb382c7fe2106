//go:build linux

// Command memory measures the peak memory of websift match and products on pages of 64 MiB.
//
//	go run ./memory
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const pageSize = 64 << 20

const row = `<tr class="row"><td><a href="/item/1234">Galvanised bucket, 12 l</a></td><td>$14.50</td></tr>` + "\n"

const rowTemplate = `<tr><td><a bind:href=link><variable name=name></a></td><td><variable name=price></td></tr>`

const tile = `<li class="grid-item product-card"><a class="card-media" href="/products/galvanised-bucket"><img src="/images/bucket-600x600.jpg"
loading="lazy" alt=""></a><h3 class="card-title"><a href="/products/galvanised-bucket">Galvanised bucket, 12 l</a></h3>
<p class="card-price"><del>$18.00</del> <span class="price">$14.50</span></p><button class="button">Add to cart</button></li>` + "\n"

// serial stands for a number that is another in each piece.
const serial = "#######"

// Each page is one piece of markup over and over, and then a heading. With no template, its products are found.
var trials = []struct{ name, piece, template string }{
	{"table, one field at the end", row, `<h1><variable name=title>`},
	{"table, a record a row", row, rowTemplate},
	{"table, all rows in one record", row, `<repeated name=rows min=1>` + rowTemplate + `</repeated>`},
	{"table, exponential for a backtracker", row, `<repeated><repeated><tr><variable allowed_tags=td,a></tr></repeated></repeated><h1><variable name=title><hr>`},
	{"densest markup", "<b>x", `<h1><variable name=title>`},
	{"densest markup, never closed, inner", "<b>x", `<h1><variable name=title inner>`},
	{"densest markup, one repeat over all", "<b>x", `<repeated><b><variable></repeated><h1><variable name=title>`},
	{"products of a grid", tile, ""},
	{"products of a table", strings.Replace(row, "12 l", "no. "+serial, 1), ""},
}

func main() {
	log.SetFlags(0)
	scratch, err := os.MkdirTemp("", "memory")
	check(err)
	defer os.RemoveAll(scratch)
	binary, page, template := filepath.Join(scratch, "websift"), filepath.Join(scratch, "p.html"), filepath.Join(scratch, "t.sift")
	check(exec.Command("go", "build", "-C", "..", "-o", binary, "./cmd/websift").Run())

	for _, trial := range trials {
		writePage(page, trial.piece)
		check(os.WriteFile(template, []byte(trial.template), 0o644))
		cmd := exec.Command(binary, "match", "--all", "--format", "jsonl", template, page)
		if trial.template == "" {
			cmd = exec.Command(binary, "products", "--format", "jsonl", page)
		}
		cmd.Stderr = os.Stderr
		start := time.Now()
		check(cmd.Run())
		peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10)
		fmt.Printf("%-40s %4.0f MiB, %4.1f times the page, %.1f s\n", trial.name, peak/(1<<20), peak/pageSize, time.Since(start).Seconds())
	}
}

// writePage streams, because a child starts with its parent's peak as its own.
func writePage(path, piece string) {
	const end = "<h1>The end<hr>"
	file, err := os.Create(path)
	check(err)
	out := bufio.NewWriter(file)
	before, after, numbered := strings.Cut(piece, serial)
	for n := range (pageSize - len(end)) / len(piece) {
		if fmt.Fprint(out, before); numbered {
			fmt.Fprintf(out, "%0*d%s", len(serial), n, after)
		}
	}
	fmt.Fprint(out, end)
	check(out.Flush())
	check(file.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
