package websift_test

import (
	"fmt"
	"log"

	"github.com/websift/websift"
)

func ExampleDiff() {
	a := websift.Page{HTML: []byte(`<h1>Dust on the Meridian</h1><p>1958</p>`)}
	b := websift.Page{HTML: []byte(`<h1>The Long Harvest</h1><p>2016</p>`)}
	lines, err := websift.Diff(a, b)
	if err != nil {
		log.Fatal(err)
	}
	for _, line := range lines {
		if line.Op != ' ' {
			fmt.Println(line)
		}
	}
	// Output:
	// -Dust on the Meridian
	// +The Long Harvest
	// -1958
	// +2016
}
