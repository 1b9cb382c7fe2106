package search

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/websift/websift/internal/record"
)

func catalogue(names ...string) *memoryIndex {
	index := &memoryIndex{}
	for _, name := range names {
		index.add("shop.example", record.Product{Name: name, Price: "10", Currency: "EUR"})
	}
	return index
}

func mustSearch(t *testing.T, index Index, typed string, options Options) Result {
	t.Helper()
	result, err := Search(t.Context(), index, typed, options)
	if err != nil {
		t.Fatalf("%q: %v", typed, err)
	}
	return result
}

func names(result Result) []string {
	var names []string
	for _, hit := range result.Hits {
		names = append(names, hit.Offers[0].Name)
	}
	return names
}

func TestEverySpellingFindsItsProduct(t *testing.T) {
	spellings := map[string][]string{
		"Orlo WH-1000XM5 Headphones":       {"wh1000xm5", "WH 1000 XM5", "wh-1000-xm-5", "ＷＨ－１０００ＸＭ５", "orlo xm5", "WH1000XM5B"},
		"Orlo WH-1000XM4 Headphones":       {"wh1000xm4", "hedphone xm4", "orlo 1000xm4 headphone"},
		"Tavi KX TG9343T Phone":            {"kxtg9343t", "KX-TG-9343-T"},
		"Tavi KXTG6702B Phone":             {"kx-tg6702b", "kx tg 6702"},
		"Suction Mount 010 10815 00":       {"0101081500", "010-10815-00"},
		"Wall Mount 0102077711":            {"010-20777-11", "010 20777 11"},
		"Rechargeable Batteries":           {"battery", "batteris", "recharging", "rechargeble battreies", "rechergeabel"},
		"Crème Brûlée Torch":               {"creme brulee", "CRÈME", "cre\u0300me"},
		"Großer Løffel":                    {"grosser loffel"},
		"Tech Craft Stand":                 {"techcraft"},
		"Polkaudio Loudspeaker":            {"polk audio", "loudsp"},
		"Men's T-Shirt":                    {"mens tshirt", "t shirt", "men’s t-shirts"},
		"Nova S24":                         {"nova s24"},
		"Nova S24+":                        {"nova s24 plus", "s24+"},
		"Kettle 1.5 l":                     {"kettle 1,5l", "ketles 1.5"},
		"Kettle 15 l":                      {"kettle 15l"},
		"Zest™ Juicer":                     {"zest"},
		"无线蓝牙耳机":                           {"耳机", "蓝牙", "无线耳机", "耳"},
		"有线鼠标":                             {"鼠标"},
		"ワイヤレスイヤホン 黒":                      {"イヤホン", "ｲﾔﾎﾝ", "いやほん", "黒"},
		"電気ケトル1.2L":                        {"ケトル", "電気 ケトル"},
		"무선청소기":                            {"청소기"},
		"Чайник электрический":             {"чайники", "электрическая", "чайнек"},
		"Pixo 8 Smartphone 128GB Unlocked": {"pixo 8"},
		"Case for Pixo 8":                  {"pixo 8 case"},
	}
	index := &memoryIndex{}
	for name := range spellings {
		index.add("shop.example", record.Product{Name: name})
	}
	for name, queries := range spellings {
		for _, typed := range queries {
			if got := names(mustSearch(t, index, typed, Options{})); len(got) == 0 || got[0] != name {
				t.Errorf("%q found %q, want %q first", typed, got, name)
			}
		}
	}
}

func TestWhatCountsAsAMatch(t *testing.T) {
	index := catalogue("Red Shoes", "Red Socks", "Blue Shoes", "The Rod Holder", "PS5 Pad", "PS4 Pad 5 Pack", "Size 9 Boots")
	index.add("shop.example", record.Product{Name: "Trail Runner", Brand: "Fellwick", SKU: "FW-7731"})
	for _, test := range []struct {
		typed   string
		want    []string
		partial bool
	}{
		{"red shoes", []string{"Red Shoes"}, false},
		{"the shoes in red", []string{"Red Shoes"}, false},
		{"bootz", []string{"Size 9 Boots"}, false},
		{"holdrs", []string{"The Rod Holder"}, false},
		{"ps5", []string{"PS5 Pad"}, false},
		{"fellwick", []string{"Trail Runner"}, false},
		{"fw7731", []string{"Trail Runner"}, false},
		{"red shoes xylophone", []string{"Red Shoes"}, true},
		{"blue socks", []string{"Red Socks", "Blue Shoes"}, true},
		{"zzz9q", nil, false},
		{"xylophone", nil, false},
		{`"*(`, nil, false},
	} {
		result := mustSearch(t, index, test.typed, Options{})
		if !cmp.Equal(names(result), test.want) || result.Partial != test.partial {
			t.Errorf("%q found %q, partial %v; want %q, %v", test.typed, names(result), result.Partial, test.want, test.partial)
		}
	}
	if got := mustSearch(t, index, " ", Options{}); len(got.Hits) != 8 {
		t.Errorf("a blank query found %d products, want all 8", len(got.Hits))
	}
}

func TestAFilterDoesNotLoosenTheQuery(t *testing.T) {
	index := catalogue("Red Socks")
	index.add("shop.example", record.Product{Name: "Red Shoes", Price: "80", Currency: "EUR"})
	if got := names(mustSearch(t, index, "red shoes", Options{MaxPrice: "20"})); got != nil {
		t.Errorf("found %q", got)
	}
}

func TestAFolderIsAShop(t *testing.T) {
	index := catalogue("Iron Kettle")
	index.add("/saved/Kitchen", record.Product{Name: "Glass Kettle"})
	if got := names(mustSearch(t, index, "kettle", Options{Shops: []string{"/saved/Kitchen/"}})); !cmp.Equal(got, []string{"Glass Kettle"}) {
		t.Errorf("found %q", got)
	}
}

// crowded has more kettles than a pool holds, and enough products to be sampled.
func crowded() *memoryIndex {
	index := &memoryIndex{}
	for i := range 6000 {
		name := fmt.Sprintf("Steel Kettle with Lid and Whistle, Family Series K%d", i)
		if i%2 == 1 {
			name = fmt.Sprintf("Copper Pan P%d", i)
		}
		index.add("big.example", record.Product{Name: name, Price: fmt.Sprint(7000 - i), Currency: "EUR"})
	}
	index.add("eu.small.example:8080", record.Product{Name: "Steel Kettle", Price: "5000", Currency: "EUR"})
	index.add("yen.example", record.Product{Name: "Steel Kettle with Lid and Whistle, Gift Box of the Year", Price: "900", Currency: "JPY"})
	return index
}

func TestMoreMatchesThanThePool(t *testing.T) {
	index := crowded()
	for _, test := range []struct {
		typed   string
		options Options
		price   string
	}{
		{"steel kettle", Options{}, "5000"},
		{"stel ketle", Options{}, "5000"},
		{"kettle", Options{Sort: Cheapest}, "1002"},
		{"kettle", Options{Sort: Cheapest, Offset: 300}, "1602"},
		{"kettle", Options{Sort: Dearest}, "7000"},
		{"kettle", Options{Sort: Cheapest, Currency: "jpy"}, "900"},
		{"kettle", Options{Sort: Cheapest, MinPrice: "2001.5", Currency: "EUR"}, "2002"},
		{"kettle", Options{Shops: []string{"https://www.Small.example/"}}, "5000"},
		{"copper kettle k4000", Options{}, "3000"},
		{"pan", Options{MaxPrice: "1001"}, "1001"},
	} {
		hits := mustSearch(t, index, test.typed, test.options).Hits
		if len(hits) == 0 || hits[0].Offers[0].Price != test.price {
			t.Errorf("%q with %+v found %v, want the price %s first", test.typed, test.options, hits[:min(1, len(hits))], test.price)
		}
	}
	_, err := Search(t.Context(), index, "kettle", Options{MaxPrice: "1000"})
	if err == nil || !strings.Contains(err.Error(), "EUR, JPY") {
		t.Errorf("a bound on two currencies gave %v", err)
	}
}

func TestSampledFrequenciesAreNear(t *testing.T) {
	c, err := newCensus(t.Context(), crowded())
	if err == nil {
		err = c.measure(t.Context(), []string{"k4000"}, []string{"copper"})
	}
	if err != nil {
		t.Fatal(err)
	}
	if copper := c.terms["copper"]; c.level != 1 || copper.count < 2000 || copper.count > 4000 || c.terms["k4000"].count != 1 {
		t.Errorf("level %d, terms %v", c.level, c.terms)
	}
}

func TestCurrenciesAreSortedApart(t *testing.T) {
	index := &memoryIndex{}
	for _, offer := range [][2]string{{"900", "JPY"}, {"", ""}, {"1000.5", "EUR"}, {"5", ""}, {"99.99", "EUR"}} {
		index.add("shop.example", record.Product{Name: "Lamp " + offer[0] + offer[1], Price: offer[0], Currency: offer[1]})
	}
	want := []string{"Lamp 99.99EUR", "Lamp 1000.5EUR", "Lamp 900JPY", "Lamp 5", "Lamp "}
	if diff := cmp.Diff(want, names(mustSearch(t, index, "lamp", Options{Sort: Cheapest}))); diff != "" {
		t.Error(diff)
	}
	if got := names(mustSearch(t, index, "lamp", Options{Currency: "None", MaxPrice: "100"})); !cmp.Equal(got, want[3:4]) {
		t.Errorf("without a currency: %q", got)
	}
}

func TestBadOptions(t *testing.T) {
	for _, options := range []Options{
		{Limit: -1}, {Offset: -1}, {Offset: MaxOffset + 1}, {Limit: MaxResults + 1}, {Sort: "colour"}, {MinPrice: "1,000"}, {MaxPrice: "-1"},
		{MaxPrice: "1.2.3"}, {MinPrice: "10", MaxPrice: "9.99"}, {Currency: "$"},
	} {
		_, err := Search(t.Context(), catalogue("Lamp"), "lamp", options)
		if _, ok := errors.AsType[*OptionError](err); !ok {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}

func TestAnyTextIsSafe(t *testing.T) {
	safe := regexp.MustCompile(`^[a-z0-9.\x{80}-\x{10FFFF}]+$`)
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		" ", "-", "'s", "+", "1.5", "kettle", "耳", "\xff", "\x00", "\u0301", "§", "ﷺ", strings.Repeat("a", 99), strings.Repeat("a1 ", 99),
	}))
	rapid.Check(t, func(t *rapid.T) {
		typed := strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces"), "")
		p := record.Product{Name: typed, Brand: typed, Currency: typed}
		for _, term := range NewEntry(typed, p).Terms {
			if !safe.MatchString(term) || len(term) > 1000 {
				t.Fatalf("term %q", term)
			}
		}
		index := catalogue("Kettle")
		index.add("other.example", p)
		result, err := Search(t.Context(), index, typed, Options{Group: true})
		if err != nil || len(analyse(typed).atoms) > 0 && len(result.Hits) == 0 {
			t.Fatalf("a name did not find itself: %v", err)
		}
	})
}
