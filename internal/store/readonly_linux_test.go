package store_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

func TestReadOnlyFolder(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "backup.db")
	db := storetest.Open(t, path)
	saveNamed(t, db, "a", "Kettle")
	db.Close()

	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.Chmod(filepath.Dir(folder), 0o755))
	check(os.Chmod(path, 0o644))
	check(os.Chmod(folder, 0o555))
	t.Cleanup(func() { check(os.Chmod(folder, 0o755)) })
	if os.Geteuid() == 0 { // who may write anywhere
		const nobody = 65534
		check(syscall.Seteuid(nobody))
		t.Cleanup(func() { check(syscall.Seteuid(0)) })
	}

	wantRefusal(t, path, "the folder "+folder+" is read-only")
	wantRefusal(t, filepath.Join(folder, "new.db"), "is read-only")
	backup := must(store.OpenExisting(t.Context(), path))
	defer backup.Close()
	equal(t, storedNames(t, backup, "records"), []string{"Kettle"})
}
