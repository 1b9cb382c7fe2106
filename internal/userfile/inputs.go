package userfile

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/websift/websift/internal/page"
)

var inputHeadings = []string{"url", "urls", "link", "links", "href", "page url", "product url", "website", "source", "address", "path", "file"}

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
	names, err := f.column(inputHeadings)
	if err != nil {
		return nil, err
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

// mayBeInput is true of what has the form of a file's name or of an address.
func mayBeInput(line string) bool {
	_, err := os.Stat(line)
	return err == nil || strings.ContainsAny(line, `./\`) && !strings.Contains(line, " ")
}
