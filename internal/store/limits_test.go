package store_test

import (
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// randomText does not compress, which would hide its length from an index.
func randomText(size int) (text string) {
	for len(text) < size {
		text += rand.Text()
	}
	return text
}

func saveNamed(t *testing.T, db *store.DB, source, name string) {
	t.Helper()
	template := saveTemplate(t, db, store.Template{Name: "item", Text: "one"})
	storetest.Write(t, db, func(tx *store.Tx) error {
		_, err := tx.SaveRecords(t.Context(), template, store.Visit{Source: source, URL: source}, []record.Object{{{Name: "name", Value: name}}})
		return err
	})
}

func storedNames(t *testing.T, db *store.DB, table string) []string {
	t.Helper()
	return must(store.Collect(store.Each(t.Context(), db, store.Column[string], "SELECT fields->>'name' FROM "+table+" ORDER BY source")))
}

func TestLongAddressesAreStored(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		path := "/p?state=" + randomText(9000)
		saveNamed(t, db, shop+path, "first")
		saveNamed(t, db, shop+path, "second")
		equal(t, storedNames(t, db, "records"), []string{"second"})
		equal(t, must(store.Collect(db.Records(t.Context(), store.RecordFilter{Source: shop + path})))[0].Source, shop+path)

		long := record.Product{Name: "Kettle " + randomText(3000), SKU: randomText(3000), Price: "5", URL: shop + path}
		see(t, db, 1, path, long, kettle("19"))
		see(t, db, 2, path, long, kettle("19"))
		equal(t, len(allProducts(t, db)), 2)
	})
}

func TestNULSpoilsNoQuery(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		saveNamed(t, db, "a", "Te\x00a\\\x00")
		saveNamed(t, db, "b", `C:\u0000`)
		equal(t, storedNames(t, db, "records"), []string{"Te\uFFFDa\\\uFFFD", `C:\u0000`})
		storetest.Write(t, db, func(tx *store.Tx) error {
			return tx.SaveObject(t.Context(), store.Object{Source: "s", Key: "k", Fields: record.Object{{Name: "name", Value: "\x00"}}})
		})
		equal(t, storedNames(t, db, "objects"), []string{"\uFFFD"})
	})
}

func TestTextIsNeverGarbled(t *testing.T) {
	address := storetest.Postgres(t)
	saveNamed(t, storetest.Open(t, address+"&client_encoding=LATIN1"), "a", "Müller 5 €")
	equal(t, storedNames(t, storetest.Open(t, address), "records"), []string{"Müller 5 €"})

	must(direct(t, address).Exec("CREATE DATABASE western ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0"))
	western := strings.Replace(address, must(url.Parse(address)).Path+"?", "/western?", 1)
	wantRefusal(t, western, "encoding is LATIN1")
}
