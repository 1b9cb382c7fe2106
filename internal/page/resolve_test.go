package page

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestPlainAddressesResolveAsTheParserDoes(t *testing.T) {
	starts := []string{"", "/", "//", "https://example.com", "https://example.com/", "http://a.b-c.example/", "https://EXAMPLE.com/", "http://0x7f.1/", "http://example.com:80/"}
	pieces := strings.Split("/|a|B|.|..|%2e|%2F|%|?|#|&|=|:|@|-|~|'| |é|\\|^", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		base, ref := starts[random.IntN(len(starts))]+"x?y", starts[random.IntN(len(starts))]
		for range random.IntN(5) {
			ref += pieces[random.IntN(len(pieces))]
		}
		got, _ := Resolve(base, ref)
		if want, _ := parseRef(base, ref); got != want && IsURL(base) {
			t.Fatalf("%q against %q: got %q, want %q", ref, base, got, want)
		}
	}
}
