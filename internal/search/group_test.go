package search

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift/internal/record"
)

func TestSameProduct(t *testing.T) {
	offer := func(shop, name string) *identity {
		return identify(&candidate{Offer: Offer{Shop: shop, Product: record.Product{Name: name}}, name: analyse(name)})
	}
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"Orlo WH-1000XM5 Wireless Headphones", "ORLO Headphones WH1000XM5, black", true},
		{"Orlo WH 1000 XM5", "Orlo Headphones WH1000XM5", true},
		{"Fellwick Enamel Mug", "Enamel Mugs - Fellwick", true},
		{"无线蓝牙耳机", "无线 蓝牙 耳机", true},
		{"Orlo WH-1000XM5", "Orlo WH-1000XM4", false},
		{"Orlo WH-1000XM5 Black", "Orlo WH-1000XM5 Silver", false},
		{"Orlo WH-1000XM5", "Case for Orlo WH-1000XM5", false},
		{"Pixo GX800 128GB", "Pixo GX800 256 GB", false},
		{"Pixo GX800 8GB 128GB", "Pixo GX800 8GB 256GB", false},
		{"Pixo GX800 8GB 128GB", "Pixo GX800 128 GB", true},
		{"Pixo GX800 512GB", "Pixo GX800 1TB", false},
		{"Tavi Kettle TK2000 1.5 l", "Tavi Kettle TK2000 1500ml", true},
		{"Tavi Kettle TK2000 1.5 l", "Tavi Kettle TK2000 800ml", false},
		{"Orlo Runner GT2000 Black/Red", "Orlo Runner GT2000 Black/Blue", false},
		{"Orlo Men's Runner GT2000", "Orlo Women's Runner GT2000", false},
		{"Orlo Men's Runner GT2000", "Orlo Runner GT2000 Men", true},
		{"Pixo Phone 8 Black", "Pixo Phone 8 Pro Black", false},
		{"Fellwick Wool Shirt", "Fellwick Wool Shirt L", false},
		{"Fellwick Enamel Mug", "Fellwick Enamel Bowl", false},
		{"Orlo Lamp AB1234", "Tavi Lamp AB1234", false},
	} {
		a, b := offer("a.example", test.a), offer("b.example", test.b)
		if sameProduct(a, b) != test.same || sameProduct(b, a) != test.same {
			t.Errorf("%q and %q: want same=%v", test.a, test.b, test.same)
		}
	}
}

func TestOffersComeCheapestFirst(t *testing.T) {
	index := &memoryIndex{}
	for _, row := range [][4]string{
		{"a.example", "Orlo WH-1000XM5", "349.00", "EUR"},
		{"b.example", "Orlo WH1000XM5 Headphones", "99000", "JPY"},
		{"c.example", "Orlo Wireless Headphones WH-1000XM5", "299.90", "EUR"},
		{"d.example", "Orlo WH-1000XM5 Ear Pads", "19.00", "EUR"},
	} {
		index.add(row[0], record.Product{Name: row[1], Price: row[2], Currency: row[3]})
	}
	prices := func(offers []Offer) (prices []string) {
		for _, offer := range offers {
			prices = append(prices, offer.Price)
		}
		return prices
	}
	want := []string{"299.90", "349.00", "99000"}
	hits := mustSearch(t, index, "orlo wh-1000xm5", Options{Group: true}).Hits
	if len(hits) != 2 || !cmp.Equal(prices(hits[0].Offers), want) {
		t.Errorf("grouped as %v", hits)
	}
	offers, err := OffersOf(t.Context(), index, index.offers[2])
	if err != nil || !cmp.Equal(prices(offers), want) {
		t.Errorf("offers %v, %v", prices(offers), err)
	}
}
