package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"regexp"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
)

// nearlyPostgres matches what was meant for a server and must not become the
// name of a file, password and all: psql's keywords, or a URL that lacks a slash.
var nearlyPostgres = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(postgres(ql)?:|(host|hostaddr|dbname|user|password|port|service)=)`)
})

// connectionError keeps the cause from a message that lists every attempt,
// among them the refusal of TLS that sslmode=prefer expects.
func connectionError(err error) error {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); !ok {
		return err
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		if refusal.Code == "3D000" {
			return fmt.Errorf("%s; create it first, as with createdb", refusal.Message)
		}
		return errors.New(refusal.Message)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return fmt.Errorf("cannot reach the server: %w", failure.Err)
	}
	return err
}

// checkEncoding refuses to begin in a database that cannot hold every text. One
// that is in use already gives back what it was given, if only to websift.
func checkEncoding(ctx context.Context, pool *sql.DB) error {
	var encoding string
	var inUse bool
	err := pool.QueryRowContext(ctx, "SELECT current_setting('server_encoding'), to_regclass($1) IS NOT NULL", versionTable).Scan(&encoding, &inUse)
	keepsBytes := encoding == "UTF8" || encoding == "SQL_ASCII"
	if err != nil || keepsBytes || inUse {
		return err
	}
	return fmt.Errorf("the database's encoding is %s, which would garble the text of pages; make one with: createdb --encoding UTF8 --template template0 NAME", encoding)
}

// schemaError explains why PostgreSQL has nowhere to create tables.
func schemaError(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == "3F000" {
		return errors.New("the schema in search_path does not exist; make it with CREATE SCHEMA")
	}
	return err
}
