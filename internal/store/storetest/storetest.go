// Package storetest gives tests real databases: SQLite files, and a PostgreSQL
// server that it starts itself.
package storetest

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/websift/websift/internal/store"
)

// shared is the server of this test binary, started when first needed.
var shared struct {
	sync.Mutex
	inMain bool
	server *Server
}

// Main runs a package's tests and then stops the PostgreSQL server that they
// shared. Call it from TestMain; without it, each test starts its own server.
func Main(m *testing.M) {
	shared.inMain = true
	code := m.Run()
	if shared.server != nil {
		if err := shared.server.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
	os.Exit(code)
}

// SQLite returns the path of a database file that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "test.db") }

// Postgres returns the URL of a new, empty PostgreSQL database. Where
// PostgreSQL is not installed it skips the test, or fails it if CI is set.
func Postgres(t testing.TB) string {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	server := shared.server
	if !shared.inMain {
		server = OwnServer(t)
	} else if server == nil {
		server = mustStart(t)
		shared.server = server
	}
	address, err := server.NewDatabase()
	if err != nil {
		t.Fatal(err)
	}
	return address
}

// OwnServer starts a server for one test, which may stop and restart it.
func OwnServer(t testing.TB) *Server {
	t.Helper()
	server := mustStart(t)
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	return server
}

func mustStart(t testing.TB) *Server {
	t.Helper()
	if _, err := findPrograms(); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	server, err := NewServer("fsync=off")
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// Open opens a database until the test ends.
func Open(t testing.TB, address string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// EachAddress runs test on an empty database of each kind.
func EachAddress(t *testing.T, test func(t *testing.T, address string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Each runs test on an open, empty database of each kind.
func Each(t *testing.T, test func(t *testing.T, db *store.DB)) {
	EachAddress(t, func(t *testing.T, address string) { test(t, Open(t, address)) })
}

// Write commits a change, or fails the test.
func Write(t testing.TB, db *store.DB, change func(*store.Tx) error) {
	t.Helper()
	if err := db.Write(t.Context(), change); err != nil {
		t.Fatal(err)
	}
}
