package cli

import (
	"fmt"
	"os"
	"path/filepath"
)

// refuseOverwrite keeps a slip such as "-o *.html" from destroying an input.
func refuseOverwrite(path string, inputs []string) error {
	target, err := os.Stat(path)
	if err != nil || !target.Mode().IsRegular() {
		return nil //nolint:nilerr // nothing is there to lose
	}
	for _, name := range inputs {
		if input, err := os.Stat(name); err == nil && os.SameFile(input, target) {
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
