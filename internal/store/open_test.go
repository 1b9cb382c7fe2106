package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/riverqueue/river/rivermigrate"
	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// direct opens a database as another program would.
func direct(t *testing.T, address string) *sql.DB {
	driver := "sqlite"
	if strings.HasPrefix(address, "postgres") {
		driver = "pgx"
	}
	db := must(sql.Open(driver, address))
	db.SetMaxIdleConns(0)
	t.Cleanup(func() { db.Close() })
	return db
}

func wantRefusal(t *testing.T, address, reason string) {
	t.Helper()
	before, _ := os.ReadFile(address)
	if _, err := store.Open(t.Context(), address); err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want a refusal with %q", err, reason)
	}
	if after, _ := os.ReadFile(address); !bytes.Equal(before, after) {
		t.Error("the file was changed")
	}
}

func TestManyStartOnAnEmptyDatabase(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		var group errgroup.Group
		for range 6 {
			group.Go(func() error {
				db, err := store.Open(t.Context(), address)
				if err != nil {
					return err
				}
				t.Cleanup(func() { db.Close() })
				return db.Write(t.Context(), func(tx *store.Tx) error {
					_, err := tx.SaveTemplate(t.Context(), store.Template{Name: "film", Text: "<h1>"})
					return err
				})
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
		db := storetest.Open(t, address)
		if versions := must(db.Templates(t.Context(), "")); len(versions) != 1 {
			t.Errorf("%d versions of one text", len(versions))
		}
		queue := must(rivermigrate.New(db.Queue(), nil))
		if result := must(queue.Validate(t.Context(), nil)); !result.OK {
			t.Errorf("River needs a migration: %v", result.Messages)
		}
	})
}

func TestForeignDatabaseIsRefused(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		other := direct(t, address)
		must(other.Exec("CREATE TABLE invoices (n INTEGER)"))
		wantRefusal(t, address, `another program (it has the table "invoices")`)
		if _, err := other.Exec("SELECT 1 FROM websift_migrations"); err == nil {
			t.Error("a table was added")
		}
	})
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		storetest.Open(t, address).Close()
		must(direct(t, address).Exec("INSERT INTO websift_migrations (version_id, is_applied) VALUES (9999, true)"))
		wantRefusal(t, address, "a newer websift")
	})
}

func TestBadAddresses(t *testing.T) {
	folder := t.TempDir()
	notes := filepath.Join(folder, "notes.csv")
	if err := os.WriteFile(notes, []byte("name,price\nkettle,19.00\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, notes, "not a SQLite database")
	wantRefusal(t, folder, "is a folder")
	wantRefusal(t, filepath.Join(folder, "none", "a.db"), "does not exist")
	wantRefusal(t, "mysql://localhost/shop", "not supported")
	wantRefusal(t, "", "--db")
}

func TestErrorsHideThePassword(t *testing.T) {
	address := strings.Replace(storetest.Postgres(t), "websift@", "stranger:hunter2@", 1)
	if _, err := store.Open(t.Context(), address); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		for range 2 {
			if _, err := store.OpenExisting(t.Context(), address); !errors.Is(err, fs.ErrNotExist) {
				t.Fatalf("got %v", err)
			}
		}
		if _, err := os.Stat(address); err == nil {
			t.Error("the file was created")
		}
		storetest.Open(t, address)
		must(store.OpenExisting(t.Context(), address)).Close()
	})
}

func TestOddFileName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "50% off #1 é.db")
	storetest.Open(t, path)
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestFailedWriteLeavesNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		failure := errors.New("changed my mind")
		err := db.Write(t.Context(), func(tx *store.Tx) error {
			must(tx.SaveTemplate(t.Context(), store.Template{Name: "film"}))
			return failure
		})
		if versions := must(db.Templates(t.Context(), "")); !errors.Is(err, failure) || len(versions) > 0 {
			t.Errorf("got %v and %v", err, versions)
		}
	})
}

func TestMistakenServerAddresses(t *testing.T) {
	t.Chdir(t.TempDir())
	wantRefusal(t, "host=127.0.0.1 dbname=shops password=secret", "as a URL")
	wantRefusal(t, "postgres:shops", "as a URL")
	wantRefusal(t, "postgres://me:sec@ret@127.0.0.1/shops", "%40")
	storetest.EachAddress(t, func(t *testing.T, address string) {
		server, err := url.Parse(address)
		if err != nil || server.Scheme != "postgres" {
			return
		}
		query := server.Query()
		query.Set("search_path", "absent")
		server.RawQuery = query.Encode()
		wantRefusal(t, server.String(), "CREATE SCHEMA")
		server.Path = "/absent"
		wantRefusal(t, server.String(), `/absent: database "absent" does not exist; create it`)
	})
}
