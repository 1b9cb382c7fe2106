package output

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A File replaces its target whole or not at all: what is written goes to a
// hidden neighbour until Commit.
type File struct {
	file   *os.File
	path   string // as the user wrote it
	target string // behind any symbolic link; "" for a device or pipe, which is written directly
	closed bool
}

// Create starts to replace the file at path, keeping its permissions.
func Create(path string) (*File, error) {
	f := &File{path: path, target: path}
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		f.target = ""
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
		return f, err
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		f.target = resolved
	}
	pending := filepath.Join(filepath.Dir(f.target), ".websift-"+rand.Text()[:10])
	if f.file, err = os.OpenFile(pending, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, f.named(err)
	}
	if exists {
		_ = f.file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	return f, nil
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	return n, f.named(err)
}

// Direct reports whether the target is a device or pipe, where nothing written
// can be taken back.
func (f *File) Direct() bool { return f.target == "" }

// Commit puts the new content in the target's place.
func (f *File) Commit() error { return f.CommitAs(f.target) }

// CommitAs saves the new content under another name and leaves the target alone.
func (f *File) CommitAs(path string) error {
	f.closed = true
	if f.Direct() {
		return f.file.Close()
	}
	err := errors.Join(f.file.Sync(), f.file.Close())
	if err == nil {
		err = os.Rename(f.file.Name(), path)
	}
	if err != nil {
		os.Remove(f.file.Name())
	}
	return f.named(err)
}

// Discard drops the new content. After Commit it does nothing.
func (f *File) Discard() {
	if f.closed {
		return
	}
	f.closed = true
	f.file.Close()
	if !f.Direct() {
		os.Remove(f.file.Name())
	}
}

// named puts the user's path, not the hidden one, into an error.
func (f *File) named(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &fs.PathError{Op: "cannot write", Path: f.path, Err: err}
}

// WriteFile replaces the file at path atomically.
func WriteFile(path string, data []byte) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Commit()
}
