package websift_test

import (
	"fmt"

	"github.com/websift/websift"
)

func ExampleDiff() {
	a := []byte(`<h1>Dust on the Meridian</h1><p>1958</p>`)
	b := []byte(`<h1>The Long Harvest</h1><p>2016</p>`)
	for _, line := range websift.Diff(a, b) {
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
