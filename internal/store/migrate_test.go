package store

import (
	"context"
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"
)

// MigrateTo gives an empty database an older schema.
func MigrateTo(ctx context.Context, pool *sql.DB, postgres bool, version int64) error {
	dialect := goose.DialectSQLite3
	if postgres {
		dialect = goose.DialectPostgres
	}
	provider, err := goose.NewProvider(dialect, pool, migrationsFor(postgres), goose.WithTableName(versionTable))
	if err == nil {
		_, err = provider.GetDBVersion(ctx)
	}
	if err == nil && version > 0 {
		err = migrateQueue(ctx, pool, postgres)
	}
	if err == nil && version > 0 {
		_, err = provider.UpTo(ctx, version)
	}
	return err
}

// A process killed while it migrates leaves some steps done. This is also how
// an older database looks.
func TestMigrationIsContinued(t *testing.T) {
	for version := range latestVersion() {
		path := filepath.Join(t.TempDir(), "old.db")
		pool, err := sql.Open("sqlite", path+"?_journal_mode=WAL")
		if err != nil {
			t.Fatal(err)
		}
		err = MigrateTo(t.Context(), pool, false, version)
		if pool.Close(); err != nil {
			t.Fatal(err)
		}
		db, err := OpenExisting(t.Context(), path)
		if err != nil {
			t.Fatalf("from version %d: %v", version, err)
		}
		got, err := One(t.Context(), db, Column[int64], "SELECT max(version_id) + (SELECT count(*) FROM river_job) FROM "+versionTable)
		if db.Close(); got != latestVersion() || err != nil {
			t.Errorf("from version %d: version %d, %v", version, got, err)
		}
	}
}
