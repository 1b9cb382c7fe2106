//go:build unix

package output

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("real", []byte("old"), 0o600), os.Symlink("real", "link")); err != nil {
		t.Fatal(err)
	}
	holds := func(want string) {
		t.Helper()
		if got, _ := os.ReadFile("real"); string(got) != want {
			t.Errorf("the file holds %q, want %q", got, want)
		}
	}
	file, err := Create("link")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := file.Write([]byte("half")); err != nil {
		t.Fatal(err)
	}
	holds("old")
	file.Discard()
	holds("old")
	if err := WriteFile("link", []byte("new")); err != nil {
		t.Fatal(err)
	}
	holds("new")
	info, _ := os.Stat("real")
	if names, _ := os.ReadDir("."); len(names) != 2 || info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v in a folder of %v", info.Mode(), names)
	}
	if err := WriteFile("missing/out.csv", nil); err == nil || !strings.Contains(err.Error(), "missing/out.csv") {
		t.Errorf("into a missing folder: %v", err)
	}
}
