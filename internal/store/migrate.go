package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing/fstest"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// A migration NNN_name.sql serves both databases, in PostgreSQL's spelling.
// A line that begins with "-- sqlite: " or "-- postgres: " is for that one alone.
// Where they differ throughout it is a pair, NNN_name.sqlite.sql and NNN_name.postgres.sql.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

const (
	// versionTable also marks a database as ours.
	versionTable = "websift_migrations"
	// queueVersion is the version of River's tables. Raising it takes a new
	// migration too, or existing databases would count as up to date.
	queueVersion = 8
	// migrationLock is an arbitrary key for PostgreSQL's advisory locks.
	migrationLock = 0x77656273696674
)

type noDatabaseError struct{}

func (noDatabaseError) Error() string {
	return "no such database; crawl, extract, match or products makes one with --db"
}
func (noDatabaseError) Is(target error) bool { return target == fs.ErrNotExist }

var errNoDatabase error = noDatabaseError{}

func preparePostgres(ctx context.Context, pool *sql.DB, create bool) error {
	if current, err := inspect(ctx, pool, true, create); current || err != nil {
		return err
	}
	// The lock ends with its connection, so a killed process frees it.
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "SELECT pg_advisory_lock($1)", migrationLock); err != nil {
		return err
	}
	err = migrate(ctx, pool, true)
	_, unlockErr := conn.ExecContext(ctx, "SELECT pg_advisory_unlock($1)", migrationLock)
	return errors.Join(err, unlockErr)
}

// prepareSQLite takes turns with other processes that may be migrating the
// file. It waits without a connection, which would keep them from their lock.
func prepareSQLite(ctx context.Context, dsn string, create bool) error {
	deadline := time.Now().Add(time.Minute)
	for {
		err := trySQLite(ctx, dsn, create)
		failure, _ := errors.AsType[*sqlite.Error](err)
		switch {
		case failure == nil:
			return err
		case failure.Code() == sqlite3.SQLITE_NOTADB:
			return errors.New("this file is not a SQLite database; it was left untouched")
		case failure.Code()&0xff != sqlite3.SQLITE_BUSY:
			return err
		case time.Now().After(deadline):
			return errors.New("another program has kept the database locked for a minute; close it and try again")
		}
		time.Sleep(10*time.Millisecond + rand.N(50*time.Millisecond))
	}
}

func trySQLite(ctx context.Context, dsn string, create bool) error {
	pool, err := sql.Open("sqlite", dsn)
	if err != nil {
		return err
	}
	defer pool.Close()
	pool.SetMaxOpenConns(1)
	if current, err := inspect(ctx, pool, false, create); current || err != nil {
		return err
	}
	// In this mode the lock outlasts each transaction, until the pool closes.
	if _, err := pool.ExecContext(ctx, "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;"+
		"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"); err != nil {
		return err
	}
	return migrate(ctx, pool, false)
}

// inspect reports whether the schema is up to date, and refuses a database
// that must not be migrated. It only reads.
func inspect(ctx context.Context, pool *sql.DB, postgres, create bool) (current bool, err error) {
	tables, advice := "sqlite_master WHERE type = 'table'", "name another file"
	if postgres {
		// Tables of extensions are in every database of some servers.
		tables = `(SELECT relname AS name FROM pg_class c
			WHERE relkind IN ('r', 'p') AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
			AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = c.oid AND deptype = 'e')) t`
		advice = "name an empty database, or an empty schema with ?search_path=NAME"
	}
	var all, ours, ungrouped int
	var example string
	if err := pool.QueryRowContext(ctx, "SELECT count(*), count(CASE WHEN name = '"+versionTable+"' THEN 1 END), "+
		"count(CASE WHEN name = '"+groupingTable+"' THEN 1 END), min(name) FROM "+tables).
		Scan(&all, &ours, &ungrouped, OrZero(&example)); err != nil {
		return false, err
	}
	switch {
	case all == 0 && !create:
		return false, errNoDatabase
	case all == 0:
		return false, nil
	case ours == 0:
		return false, fmt.Errorf("this database belongs to another program (it has the table %q) and was left untouched; %s", example, advice)
	}
	var version int64
	if err := pool.QueryRowContext(ctx, "SELECT max(version_id) FROM "+versionTable).Scan(OrZero(&version)); err != nil {
		return false, err
	}
	latest := latestVersion()
	if version > latest {
		return false, fmt.Errorf("a newer websift wrote this database (schema %d; this one knows %d), so it was left untouched; upgrade websift", version, latest)
	}
	return version == latest && ungrouped == 0, nil
}

func latestVersion() (latest int64) {
	names, _ := fs.Glob(migrationFiles, "migrations/*")
	for _, name := range names {
		version, _ := goose.NumericComponent(name)
		latest = max(latest, version)
	}
	return latest
}

// migrate brings the schema up to date. The caller holds the lock.
func migrate(ctx context.Context, pool *sql.DB, postgres bool) error {
	if current, err := inspect(ctx, pool, postgres, true); current || err != nil {
		return err
	}
	dialect := goose.DialectSQLite3
	if postgres {
		dialect = goose.DialectPostgres
	}
	provider, err := goose.NewProvider(dialect, pool, migrationsFor(postgres), goose.WithTableName(versionTable))
	if err != nil {
		return err
	}
	// The version table comes first and its last row last, so that a migration
	// cut short at any point is recognised and continued.
	if _, err := provider.GetDBVersion(ctx); err != nil {
		return err
	}
	if err := migrateQueue(ctx, pool, postgres); err != nil {
		return fmt.Errorf("creating the job queue: %w", err)
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	if current, err := inspect(ctx, pool, postgres, true); current || err != nil {
		return err
	}
	return groupStored(ctx, pool, postgres)
}

func migrateQueue(ctx context.Context, pool *sql.DB, postgres bool) error {
	queue, err := rivermigrate.New(queueDriver(pool, postgres), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: queueVersion})
	}
	return err
}

func migrationsFor(postgres bool) fs.FS {
	spelling, other := strings.NewReplacer("-- postgres: ", ""), ".sqlite.sql"
	if !postgres {
		spelling, other = strings.NewReplacer(" BIGSERIAL ", " INTEGER ", " TIMESTAMPTZ", " TIMESTAMP", " JSON ", " TEXT ", "-- sqlite: ", ""), ".postgres.sql"
	}
	files := fstest.MapFS{}
	entries, _ := migrationFiles.ReadDir("migrations")
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), other) {
			text, _ := migrationFiles.ReadFile("migrations/" + entry.Name())
			files[entry.Name()] = &fstest.MapFile{Data: []byte(spelling.Replace(string(text)))}
		}
	}
	return files
}
