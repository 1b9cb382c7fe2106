package cli

import (
	"fmt"

	"github.com/websift/websift/internal/page"
)

// openArchive opens the file that --save names, if it names one, until the command ends.
func openArchive(a *app, path string) (*page.ArchiveWriter, error) {
	if path == "" {
		return nil, nil
	}
	archive, err := page.AppendToArchive(path)
	if err != nil {
		return nil, fmt.Errorf("--save: %w", err)
	}
	a.atExit(func() {
		if err := archive.Close(); err != nil {
			a.errorf("--save: %v", err)
		}
	})
	return archive, nil
}
