package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/userfile"
)

// expandLists replaces each @FILE by the inputs that it lists, and also returns
// those. A file whose own name begins with @ is still a page.
func expandLists(a *app, given []string) (names []string, listed map[string]bool, err error) {
	if slices.Contains(given, "@-") && slices.Contains(given, "-") {
		return nil, nil, errors.New("standard input cannot be both a page (-) and a list (@-)")
	}
	listed = map[string]bool{}
	for _, name := range given {
		path, isList := strings.CutPrefix(name, "@")
		if !isList || exists(name) {
			names = append(names, name)
			continue
		}
		entries, err := userfile.Inputs(path, a.stdin)
		if err != nil {
			return nil, nil, err
		}
		for _, entry := range entries {
			if strings.HasPrefix(strings.ToLower(entry), "www.") && !exists(entry) {
				return nil, nil, fmt.Errorf("%s: %q is neither a file nor a whole address; put https:// before it", path, entry)
			}
			// The same address twice is a slip of the list, and would cost a request.
			if !listed[entry] || !page.IsURL(entry) {
				names, listed[entry] = append(names, entry), true
			}
		}
	}
	return names, listed, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
