package userfile

import (
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/websift/websift/internal/page"
)

var (
	linkHeadings = []string{"url", "urls", "link", "links", "href", "page url", "product url", "website"}
	// In records, "source" is the page that lists the links, and so comes second.
	inputHeadings = slices.Concat(linkHeadings, []string{"source", "address", "path", "file"})
)

// Inputs returns the paths and URLs in a list, one a line, or in the url column
// of a table or of JSON. The path "-" means stdin.
func Inputs(path string, stdin io.Reader) ([]string, error) {
	var data []byte
	var err error
	if path != "-" {
		data, err = read(path)
	} else if data, err = page.ReadAll(stdin, maxSize); err != nil {
		err = fmt.Errorf("standard input: %w", err)
	}
	if err != nil {
		return nil, err
	}
	if path == "-" {
		path = "standard input"
	}
	f, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	names, err := f.inputColumn()
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		if address, _, found := strings.Cut(name, " # "); found && page.IsURL(address) {
			names[i] = strings.TrimSpace(address)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "#") })
	// A list of addresses may have a title, or a heading that we do not know.
	if first := slices.IndexFunc(names, page.IsURL); first > 0 && first <= headerSearch && !slices.ContainsFunc(names[:first], mayBeInput) {
		names = names[first:]
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s: the file holds no url", path)
	}
	if strings.HasPrefix(names[0], "<") {
		return nil, fmt.Errorf("%s: this is a page, not a list of inputs; name it without the @", path)
	}
	return names, nil
}

// inputColumn goes by the headings and, where they lead to no input, by where the addresses stand.
func (f *file) inputColumn() ([]string, error) {
	if f.sheets == nil && f.holdsJSON() {
		if names, err := f.column(linkHeadings); err == nil {
			return names, nil
		}
		return f.column(inputHeadings)
	}
	names, err := f.column(inputHeadings)
	if err == nil && slices.ContainsFunc(names, isInput) {
		return names, nil
	}
	for i, rows := range f.readings() {
		addresses, column := onlyAddressColumn(rows)
		// What follows a comma may as well be the rest of a query.
		unclear := f.sheets == nil && separators[i] == ',' && column == 0 && strings.Contains(strings.Join(addresses, ""), "?")
		if addresses != nil && !unclear {
			return addresses, nil
		}
	}
	return names, err
}

// onlyAddressColumn returns the addresses of a table that has them all in one column.
func onlyAddressColumn(rows iter.Seq[row]) (addresses []string, column int) {
	column, wide := -1, false
	for r := range rows {
		if r.err != nil {
			return nil, 0
		}
		for i, cell := range r.cells {
			if !page.IsURL(cell) {
				continue
			}
			// The separator of another reading leaves a whole row in a cell.
			if column >= 0 && i != column || strings.ContainsAny(cell, ";\t") {
				return nil, 0
			}
			column, wide, addresses = i, wide || len(r.cells) > 1, append(addresses, cell)
		}
	}
	if !wide {
		return nil, 0
	}
	return addresses, column
}

func isInput(line string) bool {
	if page.IsURL(line) {
		return true
	}
	_, err := os.Stat(line)
	return err == nil
}

// mayBeInput is true of what has the form of a file's name or of an address.
func mayBeInput(line string) bool {
	return isInput(line) || strings.ContainsAny(line, `./\`) && !strings.Contains(line, " ")
}
