package search

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/websift/websift/internal/record"
)

// stocked stores and groups "shop|name|price|currency|availability" rows, one after another.
func stocked(t rapid.TB, rows ...string) *memoryIndex {
	index := &memoryIndex{}
	for i, row := range rows {
		cells := strings.Split(row+"|||", "|")
		index.add(cells[0], record.Product{Name: cells[1], Price: cells[2], Currency: cells[3], Availability: cells[4]})
		if err := Regroup(context.Background(), index, index.offers[i:]); err != nil {
			t.Fatal(err)
		}
	}
	return index
}

func (m *memoryIndex) groups() (groups []int64) {
	for _, offer := range m.offers {
		groups = append(groups, offer.Group)
	}
	return groups
}

func TestSameProduct(t *testing.T) {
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
		{"Strida Runner CN8490-002 Size 9", "Strida Runner CN8490-002 Size 11", false},
		{"Strida Runner CN8490-002 Size 9", "Strida CN8490-002 Runner, size 9", true},
		{"Strida Runner CN8490-002 Gr. 42", "Strida Runner CN8490-002 Gr. 44", false},
		{"Strida Runner CN8490-002 UK 9.5", "Strida Runner CN8490-002 UK 9", false},
		{"Strida Runner CN8490-002 - 42", "Strida Runner CN8490-002 - 44", false},
		{"Strida Jeans 00501-0114 32W x 34L", "Strida Jeans 00501-0114 32W x 32L", false},
		{"Strida Jeans 00501-0114 W32 L34", "Strida Jeans 00501-0114 W34 L34", false},
		{"Fjell Fleece 25528 Size M", "Fjell Fleece 25528 Size S", false},
		{"Fjell Fleece 25528 (XL)", "Fjell Fleece 25528 (L)", false},
		{"Fjell Fleece 25528 Medium", "Fjell Fleece 25528, Size M", true},
		{"Voltik MN1500 AA Batteries Pack of 12", "Voltik MN1500 AA Batteries Pack of 4", false},
		{"Voltik MN1500 AA Batteries Pack of 12", "Voltik MN1500 AA Batteries, 12-Pack", true},
		{"Voltik MN1500 AA Batteries 4pk", "Voltik MN1500 AA Batteries", false},
		{"Voltik MN1500 AA Batteries x4", "Voltik MN1500 AA Batteries x12", false},
		{"Voltik MN1500 AA Batteries x4", "Voltik MN1500 AA Batteries", false},
		{"2 x Voltik Water Filter WF3300", "Voltik Water Filter WF3300", false},
		{"Voltik Water Filter WF3300 Twin Pack", "Voltik Water Filter WF3300", false},
		{"Voltik Water Filter WF3300 Twin Pack", "Voltik Water Filter WF3300 2 Pack", true},
		{"Zest Orange Lemonade 6 x 330ml", "Zest Orange Lemonade 330 ml", false},
		{"Zest Orange Lemonade 6 x 330ml", "Zest Orange Lemonade 33cl, Pack of 6", true},
		{"Fellwick Floating Gel Candles, Seafoam", "Fellwick Floating Gel Candles, Yellow", false},
		{"Pixo 2GB PC3-8500 Memory Module", "Tavi TV25664 2GB PC3-8500 Memory Module", false},
		{"Lumo ZX6400 Camera", "Lumo ZX6400 Camera with 16-50mm Lens", false},
		{"Fellwick Large Enamel Mug", "Fellwick Enamel Mug", false},
		{"Tavi Large Capacity Dryer TD4400", "Tavi Dryer TD4400", true},
		{"Orlo Speaker SP4400 (Pair)", "Orlo Speaker SP4400 (Single)", false},
		{"Voltik Batterien MN1500 8er Pack", "Voltik Batterien MN1500 4er Pack", false},
		{"Vexa GT4070 Ti Graphics Card", "Vexa GT4070 Graphics Card", false},
		{"Vexa GT4070 Super Graphics Card", "Vexa GT4070 Graphics Card", false},
		{"Vexa GT4070 Ti Super Graphics Card", "Vexa GT4070 Ti Graphics Card", false},
		{"Vexa GT4070Ti Graphics Card", "Vexa GT4070 Ti Graphics Card", true},
		{"Lumo ZX6400 Camera Body", "Lumo ZX6400 Camera Kit", false},
		{"Lumo ZX6400 Camera Body Only", "Lumo ZX6400 Camera with 16-50mm Lens", false},
		{"Lumo ZX6400 Camera", "Lumo ZX6400 Camera + 16-50mm Lens", false},
		{"Lumo ZX6400 Camera", "Lumo ZX6400 Mark II Camera", false},
		{"Lumo ZX6400 Camera", "Lumo ZX6400 Camera (Refurbished)", false},
		{"Orlo Buds EB2200 (2nd Generation)", "Orlo Buds EB2200 (3rd Generation)", false},
		{"Orlo Buds EB2200 Gen 2", "Orlo Buds EB2200", false},
		{"Orlo Buds EB2200 Gen 2", "Orlo Buds EB2200 2nd Gen", true},
		{"Pixo Console PX5000 Digital Edition", "Pixo Console PX5000 Disc Edition", false},
		{"Pixo Tablet TB1100 Wi-Fi", "Pixo Tablet TB1100 Wi-Fi + Cellular", false},
		{"Tavi Ink Cartridge TI3020 XL", "Tavi Ink Cartridge TI3020", false},
	} {
		for _, names := range [][2]string{{test.a, test.b}, {test.b, test.a}} {
			groups := stocked(t, "a|"+names[0], "b|"+names[1]).groups()
			if (groups[0] == groups[1]) != test.same {
				t.Errorf("%q and %q: want same=%v", names[0], names[1], test.same)
				break
			}
		}
	}
}

func TestWhichOffersGoTogether(t *testing.T) {
	for name, test := range map[string]struct {
		rows []string
		want []int64
	}{
		"one offer a shop": {[]string{"a|Oak Board", "a|Oak Board"}, []int64{0, 1}},
		"a part has the name but not the price": {
			[]string{"a|Orlo WH900X|300|EUR", "b|Orlo WH900X|19|EUR", "c|Orlo WH900X|45000|JPY"}, []int64{0, 1, 0}},
		"a vague name joins no two colours": {
			[]string{"a|Orlo WH900X Black", "b|Orlo WH900X", "c|Orlo WH900X Silver"}, []int64{0, 0, 2}},
		"a vague name chooses no colour": {
			[]string{"a|Orlo WH900X Black", "a|Orlo WH900X Silver", "b|Orlo WH900X"}, []int64{0, 1, 2}},
		"a likelier offer takes the shop's place": {
			[]string{"a|Orlo WH900X Black", "b|Orlo WH900X", "b|Orlo WH900X Black"}, []int64{0, 1, 0}},
	} {
		if got := stocked(t, test.rows...).groups(); !cmp.Equal(got, test.want) {
			t.Errorf("%s: groups %v, want %v", name, got, test.want)
		}
	}
}

func TestNoGroupHoldsDifferentThings(t *testing.T) {
	row := rapid.Custom(func(t *rapid.T) string {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "part") }
		return pick("a|", "b|", "c|", "d|") + pick("Orlo WH900X", "Orlo Headphones WH-900X") + pick("", " Black", " Silver") + pick("", "", " 2 Pack")
	})
	rapid.Check(t, func(t *rapid.T) {
		index := stocked(t, rapid.SliceOfN(row, 2, 12).Draw(t, "rows")...)
		for i, a := range index.offers {
			if first := slices.Index(index.groups(), a.Group); a.Group != int64(first) {
				t.Fatalf("group %d begins with offer %d", a.Group, first)
			}
			for _, b := range index.offers[:i] {
				both := a.Name + b.Name
				twoColours := strings.Contains(both, "Black") && strings.Contains(both, "Silver")
				if a.Group == b.Group && (a.Shop == b.Shop || twoColours || strings.Count(both, "Pack") == 1) {
					t.Fatalf("%s %q is grouped with %s %q", a.Shop, a.Name, b.Shop, b.Name)
				}
			}
		}
	})
}

func prices(offers []Offer) (prices []string) {
	for _, offer := range offers {
		prices = append(prices, offer.Price)
	}
	return prices
}

func TestTheCheapestThatCanBeBoughtLeads(t *testing.T) {
	index := stocked(t,
		"a|Orlo WH-1000XM5|349.00|EUR",
		"b|Orlo WH1000XM5 Headphones|99000|JPY",
		"c|Orlo Wireless Headphones WH-1000XM5|299.90|EUR",
		"d|Orlo WH-1000XM5|199.00|EUR|OutOfStock",
		"d|Orlo WH-1000XM5 Ear Pads|19.00|EUR",
		"d|Orlo Wireless Speaker|250.00|EUR")
	want := []string{"299.90", "349.00", "99000", "199.00"}
	// Only one of the four offers has this word.
	hits := mustSearch(t, index, "wireless", Options{Group: true, Sort: Cheapest}).Hits
	if len(hits) != 2 || hits[0].Offers[0].Price != "250.00" || !cmp.Equal(prices(hits[1].Offers), want) {
		t.Errorf("grouped as %v", hits)
	}
	offers, err := OffersOf(t.Context(), index, index.offers[2], false)
	if err != nil || !cmp.Equal(prices(offers), want) {
		t.Errorf("offers %v, %v", prices(offers), err)
	}
	hits = mustSearch(t, index, "headphones", Options{Group: true, Currency: "JPY"}).Hits
	if got := fmt.Sprint(prices(hits[0].Offers), hits[0].OfferCount); got != "[99000] 4" {
		t.Errorf("within a filter: %s", got)
	}
}
