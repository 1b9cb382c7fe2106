package product

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/websift/websift/internal/page"
)

func pageAt(address, body string) page.Page {
	p := shopPage(body)
	p.Source, p.URL = address, address
	return p
}

func TestPagesTeachEachOther(t *testing.T) {
	full := "<h1>Garden</h1><ul>" + tiles(8, plainTile) + "</ul>"
	last := "<h1>Garden</h1><ul>" + tiles(1, plainTile) + "</ul>"
	results, _ := FindAll([]page.Page{
		pageAt("https://shop.example/2", last), pageAt("https://other.example/2", last), pageAt("https://www.shop.example/1", full),
	}, Options{})
	expect(t, results[0], Listing, rows(1, "NAME PAY.50"))
	expect(t, results[1], Nothing, nil)
	expect(t, results[2], Listing, rows(8, "NAME PAY.50"))
}

func TestSureNamesAreACorpusForOtherPages(t *testing.T) {
	site := find(t, pageAt("https://shop.example/1", "<ul>"+tiles(8, plainTile)+"</ul>"), nil, Options{}).Taught
	expect(t, find(t, pageAt("https://shop.example/2", tiles(6, twoLines)), site, Options{}), Listing, rows(6, "NAME PAY.50"))
}

func TestAListOnEveryPageIsNotTheMainOne(t *testing.T) {
	best := "<div><ol>" + tilesFrom(9, 12, strings.ReplaceAll(plainTile, "h3", "h5")) + "</ol></div>"
	about := pageAt("https://shop.example/about", "<h1>About us</h1>"+strings.Repeat("<p>We mend all that we sell.</p>", 10)+best)
	expect(t, find(t, about, nil, Options{}), Listing, rows(12, "NAME PAY.50")[9:])
	results, _ := FindAll([]page.Page{about, pageAt("https://shop.example/1", "<ul>"+tiles(8, plainTile)+"</ul>"+best)}, Options{})
	expect(t, results[0], Nothing, nil)
	expect(t, results[1], Listing, rows(8, "NAME PAY.50"))
}

func marshal(t *testing.T, site *Site) string {
	t.Helper()
	data, err := json.Marshal(site)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSitesMergeInAnyOrderAndStaySmall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lessons := make([]*Site, 300)
	for i := range lessons {
		id := random.Uint32()
		facts := []fact{{Kind: factName, Page: id, Digest: random.Uint32(), Name: fmt.Sprintf("%0*d", longestKeptName, i)}}
		for _, kind := range []factKind{factMainList, factSideList, factOwnPrice} {
			facts = append(facts, fact{Kind: kind, Page: id, Path: random.Uint32N(40) << 26, Digest: random.Uint32()})
		}
		lessons[i] = &Site{facts: bounded(facts)}
	}
	var direct, first, second, stored Site
	for _, lesson := range lessons {
		direct.Merge(lesson)
	}
	for i, at := range random.Perm(len(lessons)) {
		[]*Site{&first, &second}[i%2].Merge(lessons[at])
	}
	if err := json.Unmarshal([]byte(marshal(t, &first)), &stored); err != nil {
		t.Fatal(err)
	}
	if !stored.Merge(&second) || stored.Merge(&second) || stored.Merge(nil) {
		t.Error("Merge should report a change the first time only")
	}
	if got := marshal(t, &stored); got != marshal(t, &direct) || len(got) > 45_000 {
		t.Errorf("another order gave other knowledge, or too much: %d bytes", len(got))
	}
}

func TestBatchHoldsOneWindow(t *testing.T) {
	var batch Batch
	done := 0
	for i := range 3 * windowPages {
		reading, err := batch.Read(pageAt(fmt.Sprint("https://shop.example/", i), "<ul>"+tiles(3, plainTile)+"</ul>"))
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range batch.Add(reading) {
			if want := fmt.Sprint("https://shop.example/", done); result.Source != want {
				t.Fatalf("got %s, want %s", result.Source, want)
			}
			done++
		}
		if i+1-done >= windowPages {
			t.Fatalf("%d pages wait", i+1-done)
		}
	}
}
