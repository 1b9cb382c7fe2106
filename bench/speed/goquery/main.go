// Command goquery is the scraper that a goquery user would write, for timing as
// a whole process. It prints the fields of each file given as a line of JSON.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/websift/websift/bench/speed/fields"
)

func main() {
	out := json.NewEncoder(os.Stdout)
	for _, path := range os.Args[1:] {
		html, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		found, err := fields.WithGoquery(html)
		if err != nil {
			log.Fatal(err)
		}
		if err := out.Encode(found); err != nil {
			log.Fatal(err)
		}
	}
}
