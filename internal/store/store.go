// Package store keeps products, records, templates and crawls in SQLite or
// PostgreSQL. Both run the same SQL through database/sql, with $1 placeholders.
//
// Reads are methods of DB. Writes are methods of Tx, which DB.Write commits
// together.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // registers the driver "sqlite"
)

// ErrNotFound is returned when the row that was asked for is not stored.
var ErrNotFound = errors.New("not stored")

// A DB is an open database, safe for concurrent use.
type DB struct {
	name     string
	postgres bool
	// SQLite takes one writer at a time, so its writer is a single connection
	// that readers need not wait for. On PostgreSQL both are one pool.
	reader, writer *sql.DB
	// run tells this command's observations from those of other commands.
	run string
}

// Open opens a SQLite file or a postgres:// URL, and creates or upgrades the
// schema. A database of another program or a later release is left untouched.
func Open(ctx context.Context, address string) (*DB, error) { return open(ctx, address, true) }

// OpenExisting is Open for commands that only read: it creates nothing. The
// error for a missing or empty database matches fs.ErrNotExist.
func OpenExisting(ctx context.Context, address string) (*DB, error) { return open(ctx, address, false) }

func open(ctx context.Context, address string, create bool) (*DB, error) {
	db := &DB{name: address, run: "command " + rand.Text()[:10]}
	var err error
	scheme, _, isURL := strings.Cut(address, "://")
	switch scheme = strings.ToLower(scheme); {
	case address == "":
		return nil, errors.New("no database: give --db a SQLite file or a postgres:// URL")
	case !isURL && nearlyPostgres().MatchString(address):
		return nil, errors.New("write a PostgreSQL database as a URL: postgres://user@host:5432/name")
	case !isURL:
		err = db.openSQLite(ctx, address, create)
	case scheme == "postgres" || scheme == "postgresql":
		err = db.openPostgres(ctx, scheme+address[len(scheme):], create)
	default:
		return nil, fmt.Errorf("%s:// databases are not supported: give a SQLite file's path or a postgres:// URL", scheme)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", db.name, err)
	}
	return db, nil
}

func (db *DB) openPostgres(ctx context.Context, address string, create bool) error {
	db.postgres, db.name = true, "postgres URL"
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return err
	}
	if strings.Contains(config.Host, "@") && !strings.HasPrefix(config.Host, "/") {
		return errors.New("write an @ in the password as %40, or give the password in PGPASSWORD")
	}
	db.name = fmt.Sprintf("postgres://%s:%d/%s", config.Host, config.Port, config.Database)
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		// A machine that vanishes inside a transaction must not keep its locks.
		// Our text is UTF-8, whatever encoding a role's settings name.
		_, err := conn.Exec(ctx, "SET idle_in_transaction_session_timeout = '30s';"+
			"SELECT set_config('client_encoding', 'UTF8', false) WHERE current_setting('server_encoding') = 'UTF8'")
		return err
	}))
	pool.SetMaxOpenConns(poolSize)
	pool.SetMaxIdleConns(poolSize)
	if err = checkEncoding(ctx, pool); err == nil {
		err = preparePostgres(ctx, pool, create)
	}
	if err != nil {
		pool.Close()
		return schemaError(connectionError(err))
	}
	db.reader, db.writer = pool, pool
	return nil
}

func (db *DB) openSQLite(ctx context.Context, path string, create bool) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) && !create:
		return errNoDatabase
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("the folder %s does not exist", filepath.Dir(path))
		}
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("this is a folder, not a database file")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	// As a URI, so that "?" and "#" may be part of a file's name.
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	dsn := file.String() + "?_time_format=sqlite&_timezone=UTC"
	if refusal := readOnly(path); refusal != nil {
		return db.openReadOnly(ctx, path, dsn, create, refusal)
	}
	if err := prepareSQLite(ctx, dsn, create); err != nil {
		return err
	}
	dsn += "&_busy_timeout=30000"
	// With a write-ahead log, NORMAL survives a killed process whole; a power
	// cut can only undo the last transactions, whose pages are then revisited.
	if db.writer, err = sql.Open("sqlite", dsn+"&_txlock=immediate&_journal_mode=WAL&_synchronous=NORMAL&_foreign_keys=1"+
		"&_pragma=temp_store(MEMORY)&_pragma=journal_size_limit(67108864)"); err != nil {
		return err
	}
	db.writer.SetMaxOpenConns(1)
	if db.reader, err = sql.Open("sqlite", dsn+"&_query_only=1"); err != nil {
		return err
	}
	db.reader.SetMaxIdleConns(poolSize)
	return nil
}

// Close releases the connections.
func (db *DB) Close() error { return errors.Join(db.reader.Close(), db.writer.Close()) }

// String names the database for messages, without its password.
func (db *DB) String() string { return db.name }

// Postgres reports whether the database is PostgreSQL.
func (db *DB) Postgres() bool { return db.postgres }

// Ping checks that the database answers.
func (db *DB) Ping(ctx context.Context) error { return db.reader.PingContext(ctx) }

// Queue returns the driver through which River keeps its jobs here.
func (db *DB) Queue() riverdriver.Driver[*sql.Tx] { return queueDriver(db.writer, db.postgres) }

func queueDriver(pool *sql.DB, postgres bool) riverdriver.Driver[*sql.Tx] {
	if postgres {
		return riverdatabasesql.New(pool)
	}
	return riversqlite.New(pool)
}

// NowMillis is SQL for the database's clock in Unix milliseconds: the one
// clock that all machines share.
func (db *DB) NowMillis() string {
	if db.postgres {
		return "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)"
	}
	return "CAST(unixepoch('subsec') * 1000 AS BIGINT)"
}
