package websift_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/websift/websift"
)

func ExampleFindProducts() {
	page := websift.Page{URL: "https://shop.example/garden/", HTML: []byte(`<h1>Garden</h1><ul>
		<li><img src="rake.jpg"><a href="rake">Steel Soil Rake</a> <b>£27<sup>95</sup></b>
		<li><img src="fork.jpg"><a href="fork">Border Fork</a> <s>£39.00</s> <b>£31<sup>50</sup></b>
	</ul>`)}
	products, err := websift.FindProducts([]websift.Page{page}, websift.ProductOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range products {
		fmt.Println(p.Name, p.Price, p.Currency, p.URL)
	}
	// Output:
	// Steel Soil Rake 27.95 GBP https://shop.example/garden/rake
	// Border Fork 31.50 GBP https://shop.example/garden/fork
}

func TestFindProductsGoesOnAfterABadPage(t *testing.T) {
	products, err := websift.FindProducts([]websift.Page{
		{Source: "empty.html"},
		{Source: "deep.html", HTML: []byte(strings.Repeat("<div>", 600))},
		{Source: "bell.html", HTML: []byte(`<h1>Brass Bell</h1><p class="price">€31.50</p><button>Buy</button>`)},
	}, websift.ProductOptions{Corpus: websift.NewCorpus([]string{"bell"})})
	if err == nil || !strings.Contains(err.Error(), "empty.html") || !strings.Contains(err.Error(), "deep.html") || len(products) != 1 {
		t.Fatalf("got %v and the error %v", products, err)
	}
	data, err := json.Marshal(products[0])
	if want := `{"source":"bell.html","name":"Brass Bell","price":"31.50","currency":"EUR","list_price":null,`; err != nil || !strings.HasPrefix(string(data), want) {
		t.Errorf("got %s, %v", data, err)
	}
	var back websift.Product
	if err := json.Unmarshal(data, &back); err != nil || back != products[0] {
		t.Errorf("read back %+v, %v", back, err)
	}
}
