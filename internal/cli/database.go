package cli

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

// Pages are committed in groups, which is many times quicker than one by one.
const (
	pagesPerCommit = 256
	commitInterval = time.Second
)

// requireDB adds --db to a command that cannot do without it.
func requireDB(cmd *cobra.Command, address *string) {
	cmd.Flags().StringVar(address, "db", "", "the database `DB`: a SQLite file or a postgres:// URL")
	_ = cmd.MarkFlagRequired("db") // the flag exists
}

// templateName is the name under which a template file's records are stored.
func templateName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// A keeper is the --db flag of a command that can also store its results.
// Without the flag its methods do nothing.
type keeper struct {
	address  string
	app      *app
	ctx      context.Context
	db       *store.DB
	template store.Template
	pending  []func(*store.Tx) error
	due      time.Time
}

func (k *keeper) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&k.address, "db", "", "also store the results in `DB`: a SQLite file or a postgres:// URL")
}

func (k *keeper) wanted() bool { return k.address != "" }

func (k *keeper) open(a *app) (err error) {
	if !k.wanted() {
		return nil
	}
	if k.db, err = store.Open(a.ctx, k.address); err != nil {
		return err
	}
	// What was printed before Ctrl-C is stored too.
	k.app, k.ctx, k.due = a, context.WithoutCancel(a.ctx), time.Now().Add(commitInterval)
	a.atExit(func() { k.db.Close() })
	return nil
}

// openFor opens the database for the records of a template.
func (k *keeper) openFor(a *app, name, text string, shape record.Shape) error {
	if err := k.open(a); err != nil || k.db == nil {
		return err
	}
	return k.db.Write(k.ctx, func(tx *store.Tx) (err error) {
		k.template, err = tx.SaveTemplate(k.ctx, store.Template{Name: name, Text: text, Shape: shape})
		return err
	})
}

func (k *keeper) records(p page.Page, records []record.Object) error {
	return k.keep(k.visit(p), func(tx *store.Tx, visit store.Visit) (store.Saved, error) {
		return tx.SaveRecords(k.ctx, k.template, visit, records)
	})
}

func (k *keeper) products(visit store.Visit, products []product.Product) error {
	return k.keep(visit, func(tx *store.Tx, visit store.Visit) (store.Saved, error) {
		return tx.SaveProducts(k.ctx, visit, products)
	})
}

func (k *keeper) visit(p page.Page) store.Visit {
	visit := store.Visit{Source: p.Source, URL: p.URL, At: time.Now()}
	// Pages that were piped in must not replace each other.
	if p.Source == "-" && p.URL != "" {
		visit.Source = p.URL
	} else if p.Source == "-" && k.db != nil {
		visit.Source = fmt.Sprintf("stdin:%.6x", sha256.Sum256(p.HTML))
	}
	return visit
}

func (k *keeper) keep(visit store.Visit, save func(*store.Tx, store.Visit) (store.Saved, error)) error {
	if k.db == nil {
		return nil
	}
	k.pending = append(k.pending, func(tx *store.Tx) error {
		_, err := save(tx, visit)
		return err
	})
	if len(k.pending) < pagesPerCommit && time.Now().Before(k.due) {
		return nil
	}
	return k.commit()
}

func (k *keeper) commit() error {
	pending := k.pending
	k.pending, k.due = nil, time.Now().Add(commitInterval)
	if len(pending) == 0 {
		return nil
	}
	return k.db.Write(k.ctx, func(tx *store.Tx) error {
		for _, save := range pending {
			if err := save(tx); err != nil {
				return fmt.Errorf("%s: %w", k.db, err)
			}
		}
		return nil
	})
}

// close commits what is left, and returns the run's error, or else its own.
func (k *keeper) close(runErr error) error {
	if k.template.ID != 0 {
		end := store.Ending{Proves: func(string, string) (bool, error) { return runErr == nil && k.app.status() != statusError, nil }}
		k.pending = append(k.pending, func(tx *store.Tx) error { return tx.SettleRecords(k.ctx, k.template, end) })
	}
	if err := k.commit(); runErr == nil {
		return err
	}
	return runErr
}

// flagValue is "" for a flag that the command does not have.
func flagValue(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}
