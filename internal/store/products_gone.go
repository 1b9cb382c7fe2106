package store

import (
	"cmp"
	"context"
	"time"

	"github.com/websift/websift/internal/record"
)

// noteProduct enters what became of a product in the changes. One that was
// not there before, or is not now, is nil.
func (tx *Tx) noteProduct(ctx context.Context, visit Visit, id int64, before, after *record.Product) error {
	run, err := tx.run(ctx, visit.Crawl)
	p := cmp.Or(after, before)
	d := delta{run: run, subject: -id, key: p.URL, source: p.Source, before: productText(before), after: productText(after), at: visit.time()}
	if d.key == "" {
		d.key = p.Source + "#" + cmp.Or(p.SKU, p.Name)
	}
	if d.before != d.after {
		tx.journal.note(d)
	}
	return err
}

// productText leaves out what is about the finding, not about the product.
func productText(p *record.Product) string {
	if p == nil {
		return ""
	}
	return string(record.AppendJSON(nil, p.Object().Without("source").Without("confidence")))
}

// setGone is the one place where a product goes or, with a zero time, comes back.
func (tx *Tx) setGone(ctx context.Context, visit Visit, p Product, at time.Time) error {
	run, err := tx.run(ctx, visit.Crawl)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, "UPDATE products SET gone_at = $1, gone_run = $2 WHERE id = $3", Null(at), run, p.ID); err != nil {
		return err
	}
	tx.regroup(p.ID)
	if at.IsZero() {
		return tx.noteProduct(ctx, visit, p.ID, nil, &p.Product)
	}
	return tx.noteProduct(ctx, visit, p.ID, &p.Product, nil)
}

// revive brings back a product that a page shows again. A listing does not
// outweigh the 404 that the product's own page gave in the same run.
func (tx *Tx) revive(ctx context.Context, visit Visit, stored *storedProduct, seen sighting) error {
	if stored.GoneAt.IsZero() {
		return nil
	}
	run, err := tx.run(ctx, visit.Crawl)
	if err != nil {
		return err
	}
	if goneRun, err := One(ctx, tx, Column[int64], "SELECT gone_run FROM products WHERE id = $1", stored.ID); err != nil || goneRun == run && !seen.ownPage {
		return err
	}
	stored.GoneAt = time.Time{}
	return tx.setGone(ctx, visit, stored.Product, stored.GoneAt)
}

// RetireProducts marks as gone the products whose own page answers 404 or 410.
func (tx *Tx) RetireProducts(ctx context.Context, visit Visit) error {
	// Variants behind one address have a "#" and more after it, and "$" sorts next.
	byBytes := ""
	if tx.Postgres() {
		byBytes = ` COLLATE "C"`
	}
	found, err := Collect(Each(ctx, tx, scanStored, selectStored+"p.shop = $1 AND (p.key = $2 OR p.key LIKE '%#%' AND p.key"+byBytes+" > $2 || '#' AND p.key"+byBytes+" < $2 || '$')"+tx.ForUpdate(),
		ShopName(visit.URL), urlKey(visit.URL)))
	for i := 0; err == nil && i < len(found); i++ {
		if found[i].GoneAt.IsZero() {
			err = tx.setGone(ctx, visit, found[i].Product, visit.time())
			continue
		}
		var run int64
		if run, err = tx.run(ctx, visit.Crawl); err == nil {
			_, err = tx.Exec(ctx, "UPDATE products SET gone_run = $1 WHERE id = $2", run, found[i].ID)
		}
	}
	return err
}

// SettleProducts ends a crawl for products: those that are proved missing are gone.
func (tx *Tx) SettleProducts(ctx context.Context, end Ending) error {
	if len(end.Earlier) == 0 {
		return nil
	}
	names := make([][]string, len(end.Earlier))
	for i, crawl := range end.Earlier {
		names[i] = []string{tx.db.runName(crawl)}
	}
	unmet, err := Collect(Each(ctx, tx, scanStored, selectStored+"p.gone_at IS NULL AND p.run IN (SELECT value->>0 FROM "+tx.Elements("$1")+") ORDER BY p.id"+tx.ForUpdate(), jsonList(names)))
	for i := 0; err == nil && i < len(unmet); i++ {
		var proved bool
		if proved, err = end.Proves(unmet[i].Source, unmet[i].URL); proved && err == nil {
			err = tx.setGone(ctx, Visit{Crawl: end.Crawl}, unmet[i].Product, time.Now())
		}
	}
	return err
}
