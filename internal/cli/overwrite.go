package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/internal/page"
)

// refuseOverwrite keeps a slip such as "-o *.html" from destroying an input.
func refuseOverwrite(path string, inputs []string) error {
	target, err := os.Stat(path)
	if err != nil || !target.Mode().IsRegular() {
		return nil //nolint:nilerr // nothing is there to lose
	}
	// A page may also be an input by way of its folder.
	isPage := slices.Contains([]string{".html", ".htm", ".xhtml"}, strings.ToLower(filepath.Ext(path)))
	for _, name := range inputs {
		if !exists(name) {
			name = strings.TrimPrefix(name, "@")
		}
		input, err := os.Stat(name)
		if err == nil && (os.SameFile(input, target) || isPage && strings.HasPrefix(page.Canonical(path), page.Canonical(name)+string(filepath.Separator))) {
			return fmt.Errorf("writing %s would replace an input; name another file", path)
		}
	}
	return nil
}

// spareDatabase refuses an output that would replace the database.
func spareDatabase(database, output string) error {
	if database == "" || output == "" {
		return nil
	}
	first, firstErr := os.Stat(database)
	second, secondErr := os.Stat(output)
	if filepath.Clean(database) == filepath.Clean(output) || firstErr == nil && secondErr == nil && os.SameFile(first, second) {
		return fmt.Errorf("-o %s would replace the database; name another file", output)
	}
	return nil
}
