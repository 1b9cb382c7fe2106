package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// readOnly says why SQLite could not write the file at path, or is nil. Its
// log is a second file, so the folder must be writable too.
func readOnly(path string) error {
	refused := func(err error) bool { return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) }
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".websift-")
	if refused(err) {
		return fmt.Errorf("the folder %s is read-only, and SQLite must write in it", filepath.Dir(path))
	} else if err == nil {
		probe.Close()
		_ = os.Remove(probe.Name()) // it is empty and hidden
	}
	// Opening the file to try it would, on closing, drop this process's locks on it.
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o222 == 0 {
		return errors.New("the file is read-only")
	}
	return nil
}

// openReadOnly serves the commands that only read, as from a backup.
func (db *DB) openReadOnly(ctx context.Context, path, dsn string, create bool, refusal error) error {
	refusal = fmt.Errorf("%w; allow writing, or use a copy elsewhere", refusal)
	if create {
		return refusal
	}
	dsn += "&mode=ro&_busy_timeout=30000"
	// Without a log nobody has the file open, and SQLite need not make one.
	if _, err := os.Stat(path + "-wal"); err != nil {
		dsn += "&immutable=1"
	}
	pool, err := sql.Open("sqlite", dsn)
	if err != nil {
		return err
	}
	if current, err := inspect(ctx, pool, false, false); !current {
		pool.Close()
		return errors.Join(err, refusal)
	}
	db.reader, db.writer = pool, pool
	return nil
}
