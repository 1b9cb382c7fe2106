package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/websift/websift/internal/search"
)

const (
	poolSize       = 8
	connectTimeout = 10 * time.Second
	// maxConflicts bounds how often a transaction that lost a race is repeated.
	maxConflicts = 10
)

// A Querier is a DB or a Tx.
type Querier interface {
	Query(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Query runs a statement that only reads.
func (db *DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return db.reader.QueryContext(ctx, query, storable(args)...)
}

// A Tx is a transaction that writes.
type Tx struct {
	db *DB
	tx *sql.Tx
	// prepared saves SQLite from parsing a statement for each row; pgx has a
	// cache of its own.
	prepared map[string]*sql.Stmt
	// unindexed holds the search entries to write at the commit, by product.
	unindexed map[int64]search.Entry
	// ungrouped holds the products whose groups are decided at the commit.
	ungrouped []int64
	// journal holds the changes to write at the commit, and runs each crawl's current run.
	journal journal
	runs    map[int64]int64
}

// Write runs change in a transaction and commits it. If it loses a race with
// another transaction, change runs again, so it must have no other effects.
// Calls must not nest.
func (db *DB) Write(ctx context.Context, change func(*Tx) error) error {
	for attempt := 1; ; attempt++ {
		err := db.write(ctx, change)
		if attempt == maxConflicts || !lostRace(err) {
			return err
		}
		time.Sleep(rand.N(time.Duration(attempt) * 10 * time.Millisecond))
	}
}

func (db *DB) write(ctx context.Context, change func(*Tx) error) error {
	tx, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("%s: %w", db, err)
	}
	defer func() { _ = tx.Rollback() }() // fails, harmlessly, after a commit
	changes := &Tx{db: db, tx: tx, prepared: map[string]*sql.Stmt{}, runs: map[int64]int64{}}
	if err := change(changes); err != nil {
		return err
	}
	for _, write := range []func(context.Context) error{changes.writeIndex, changes.writeGroups, changes.writeChanges} {
		if err := write(ctx); err != nil {
			return fmt.Errorf("%s: %w", db, err)
		}
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("%s: %w", db, err)
	}
	return nil
}

// lostRace recognises PostgreSQL's deadlock, and two inserts of the same key.
func lostRace(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == "40P01" || failure.Code == "40001" || failure.Code == "23505")
}

// Unavailable reports whether an error says only that the database cannot be
// used just now: a server that restarts, or a file that another program holds.
func Unavailable(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()&0xff == sqlite3.SQLITE_BUSY
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		const tooManyClients, idleTooLong = "53300", "25P03"
		code := failure.Code
		return strings.HasPrefix(code, "08") || strings.HasPrefix(code, "57P") || code == tooManyClients || code == idleTooLong || code == "40P01"
	}
	_, network := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

// SQL returns the underlying transaction, for River.
func (tx *Tx) SQL() *sql.Tx { return tx.tx }

// Postgres reports whether the database is PostgreSQL.
func (tx *Tx) Postgres() bool { return tx.db.postgres }

// Exec runs a statement and returns how many rows it changed.
func (tx *Tx) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	statement, err := tx.prepare(ctx, query)
	if err != nil {
		return 0, err
	}
	var result sql.Result
	if statement == nil {
		result, err = tx.tx.ExecContext(ctx, query, storable(args)...)
	} else {
		result, err = statement.ExecContext(context.WithoutCancel(ctx), storable(args)...)
	}
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Query runs a statement that returns rows. Close them before the next one.
func (tx *Tx) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := tx.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	if statement == nil {
		return tx.tx.QueryContext(ctx, query, storable(args)...)
	}
	// Watching a context costs SQLite a goroutine a statement, and the
	// transaction already ends with its own.
	return statement.QueryContext(context.WithoutCancel(ctx), storable(args)...)
}

func (tx *Tx) prepare(ctx context.Context, query string) (statement *sql.Stmt, err error) {
	if statement = tx.prepared[query]; statement != nil || tx.db.postgres {
		return statement, nil
	}
	statement, err = tx.tx.PrepareContext(ctx, query)
	tx.prepared[query] = statement
	return statement, err
}

// ForUpdate ends a SELECT whose rows must stay as read until the commit.
// SQLite's one writer needs nothing.
func (tx *Tx) ForUpdate() string {
	if tx.db.postgres {
		return " FOR NO KEY UPDATE"
	}
	return ""
}

// Elements is SQL for a table of the elements of the JSON array in a
// parameter such as "$2", in the column "value". It lets one statement take
// any number of rows.
func (tx *Tx) Elements(parameter string) string {
	if tx.db.postgres {
		return "json_array_elements(CAST(" + parameter + " AS JSON))"
	}
	return "json_each(" + parameter + ")"
}

// Among is SQL that tests a column against the JSON array of integers in a
// parameter, in a way that each database answers from the column's index.
func (tx *Tx) Among(column, parameter string) string {
	if tx.db.postgres {
		return column + " = ANY(CAST(translate(" + parameter + ", '[]', '{}') AS BIGINT[]))"
	}
	return column + " IN (SELECT value FROM json_each(" + parameter + "))"
}

// Indexed is SQL for an address as its column's index holds it: PostgreSQL
// indexes no long text.
func (tx *Tx) Indexed(address string) string { return tx.db.indexed(address) }

// Same is SQL that compares two addresses through such an index.
func (tx *Tx) Same(a, b string) string { return tx.db.Same(a, b) }

// Same is Tx.Same for reading.
func (db *DB) Same(a, b string) string { return db.indexed(a) + " = " + db.indexed(b) }

func (db *DB) indexed(address string) string {
	if db.postgres {
		return "md5(CAST(" + address + " AS TEXT))"
	}
	return address
}

// storable makes arguments acceptable to both databases alike: PostgreSQL
// refuses NUL and invalid UTF-8, and keeps no nanoseconds.
func storable(args []any) []any {
	result := make([]any, len(args))
	for i, arg := range args {
		switch value := arg.(type) {
		case string:
			if clean := cleanText(value); clean != value {
				arg = clean
			}
		case time.Time:
			arg = value.UTC().Truncate(time.Millisecond)
		}
		result[i] = arg
	}
	return result
}

func cleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Null returns NULL in place of a zero value.
func Null[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// OrZero is a target for Scan that reads NULL as the zero value.
func OrZero[T any](target *T) sql.Scanner { return orZero[T]{target} }

type orZero[T any] struct{ target *T }

func (z orZero[T]) Scan(value any) error {
	var nullable sql.Null[T]
	err := nullable.Scan(value)
	*z.target = nullable.V
	if t, ok := any(z.target).(*time.Time); ok {
		*t = t.UTC()
	}
	return err
}

// Each streams the rows of a query. columns gives the targets to scan into.
func Each[T any](ctx context.Context, q Querier, columns func(*T) []any, query string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		rows, err := q.Query(ctx, query, args...)
		if err != nil {
			yield(none, err)
			return
		}
		defer rows.Close()
		for rows.Next() {
			var row T
			err := rows.Scan(columns(&row)...)
			if !yield(row, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(none, err)
		}
	}
}

// Collect gathers a stream of rows.
func Collect[T any](rows iter.Seq2[T, error]) ([]T, error) {
	var all []T
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}

// One returns the only row of a query, or ErrNotFound.
func One[T any](ctx context.Context, q Querier, columns func(*T) []any, query string, args ...any) (row T, err error) {
	rows, err := Collect(Each(ctx, q, columns, query, args...))
	if err != nil {
		return row, err
	}
	if len(rows) == 0 {
		return row, ErrNotFound
	}
	return rows[0], nil
}

// Column scans a row of one column, for Each and One.
func Column[T any](value *T) []any { return []any{OrZero(value)} }

// conditions builds a WHERE clause from the filters that are set.
type conditions struct {
	clauses []string
	args    []any
}

// add appends "test $n", unless value is nil.
func (c *conditions) add(test string, value any) {
	if value != nil {
		c.args = append(c.args, value)
		c.clauses = append(c.clauses, fmt.Sprintf("%s $%d", test, len(c.args)))
	}
}

// require appends a clause, if it applies.
func (c *conditions) require(applies bool, clause string) {
	if applies {
		c.clauses = append(c.clauses, clause)
	}
}

// last is the placeholder of the latest argument.
func (c *conditions) last() string { return fmt.Sprint("$", len(c.args)) }

func (c *conditions) String() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.clauses, " AND ")
}

func limitClause(limit int) string {
	if limit <= 0 {
		return ""
	}
	return fmt.Sprintf(" LIMIT %d", limit)
}
