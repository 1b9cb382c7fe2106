package product

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// imageIn returns the address of the picture in a span that best shows the
// named product, as the page writes it.
func (d *Document) imageIn(s span, name []string) string {
	best, bestScore := "", 0.0
	for i, at := range s.of(d.images) {
		n := &d.nodes[at]
		address := imageAddress(n.dom)
		if address == "" {
			continue
		}
		score := 1 + 1/float64(i+2) // the first is the usual one
		if ofName, _ := overlap(name, wordsOf(attr(n.dom, "alt"))); ofName > 0.5 {
			score++
		}
		if n.within&isLink != 0 {
			score += 0.3
		}
		if d.isDecoration(n, address) {
			score /= 10
		}
		if score > bestScore {
			best, bestScore = address, score
		}
	}
	return best
}

// ownImage returns the picture of a product page: the first whose alt text
// repeats the title, or else the nearest. Badges and thumbnails often stand
// nearer than the photograph does.
func (d *Document) ownImage(title *name) string {
	const alike = 0.6
	nearest, deepest := "", -1
	for _, at := range d.images {
		n := &d.nodes[at]
		address, zone := imageAddress(n.dom), n.zone&^d.nodes[title.node].zone
		if address == "" || d.isDecoration(n, address) || zone&(saysRelated|saysChrome) != 0 {
			continue
		}
		if likeness(title.words, wordsOf(html.UnescapeString(attr(n.dom, "alt")))) > alike {
			return address
		}
		if depth := d.nodes[d.ancestor(title.node, at)].depth; depth > deepest && zone&isHidden == 0 {
			nearest, deepest = address, depth
		}
	}
	return nearest
}

// isDecoration knows badges, stars and swatches by their class, size or file name.
func (d *Document) isDecoration(n *node, address string) bool {
	const smallest, large = 40, 200 // pixels
	width, height := pixels(n.dom, "width"), pixels(n.dom, "height")
	if min(width, height) >= large {
		return false
	}
	return 1 < width && width < smallest || 1 < height && height < smallest || n.within&isButton != 0 ||
		(n.hints|d.nodes[n.parent].hints|wordHints(fileName(address)))&saysNoise != 0
}

// pixels is 0 for a side that is not given.
func pixels(n *html.Node, side string) float64 {
	if size := strings.TrimSuffix(attr(n, side), "px"); allDigits(size) {
		return valueOf(size)
	}
	return 0
}

// imageAddress returns the real picture behind a lazily loaded one.
func imageAddress(n *html.Node) string {
	for _, key := range [...]string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-bg",
		"data-background-image"} {
		if address := attr(n, key); !isPlaceholder(address) {
			return strings.ReplaceAll(address, "{width}", "720")
		}
	}
	for _, key := range [...]string{"data-srcset", "data-lazy-srcset", "data-bgset"} {
		if address := largestSource(attr(n, key)); !isPlaceholder(address) {
			return address
		}
	}
	for _, address := range [...]string{attr(n, "src"), largestSource(attr(n, "srcset")), backgroundImage(attr(n, "style"))} {
		if !isPlaceholder(address) {
			return address
		}
	}
	for _, a := range n.Attr {
		if strings.HasPrefix(a.Key, "data-") && looksLikeImage(a.Val) && !isPlaceholder(a.Val) {
			return a.Val
		}
	}
	return fallbackImage(n)
}

// fallbackImage looks beside an image, in <source> and <noscript>.
func fallbackImage(n *html.Node) string {
	const reach = 8 // siblings
	sibling := n
	for i := 0; i < reach && sibling.PrevSibling != nil; i++ {
		sibling = sibling.PrevSibling
	}
	for i := 0; i < 2*reach && sibling != nil; i, sibling = i+1, sibling.NextSibling {
		address := ""
		switch {
		case sibling.DataAtom == atom.Source:
			address = largestSource(firstOf(attr(sibling, "data-srcset"), attr(sibling, "srcset")))
		case sibling.DataAtom == atom.Noscript && sibling.FirstChild != nil:
			address = noscriptImage(sibling.FirstChild)
		}
		if !isPlaceholder(address) {
			return address
		}
	}
	return ""
}

// noscriptImage takes the content as markup or as text: parsers differ.
func noscriptImage(content *html.Node) string {
	if content.Type == html.ElementNode {
		return attr(content, "src")
	}
	for tokens := html.NewTokenizer(strings.NewReader(content.Data)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.DataAtom == atom.Img {
			return attr(&html.Node{Attr: token.Attr}, "src")
		}
	}
	return ""
}

// largestSource picks from a srcset, whose addresses may hold commas.
func largestSource(srcset string) (best string) {
	largest := -1.0
	for srcset = strings.TrimLeft(tidy(srcset), ", "); srcset != ""; srcset = strings.TrimLeft(srcset, ", ") {
		address, rest, _ := strings.Cut(srcset, " ")
		descriptor := ""
		if !strings.HasSuffix(address, ",") {
			descriptor, rest, _ = strings.Cut(rest, ",")
		}
		descriptor, _, _ = strings.Cut(descriptor, " ")
		if size := valueOf(strings.TrimRight(descriptor, "wx")); size > largest {
			best, largest = strings.TrimRight(address, ","), size
		}
		srcset = rest
	}
	return best
}

func backgroundImage(style string) string {
	_, rest, _ := strings.Cut(style, "url(")
	address, _, _ := strings.Cut(rest, ")")
	return strings.Trim(address, `'" `)
}

func isPlaceholder(address string) bool {
	if address == "" || address == "#" || address == "true" || strings.HasPrefix(address, "data:") || strings.HasPrefix(address, "about:") {
		return true
	}
	// Only a name made of such words alone: "blank-notebook.jpg" is a product.
	name := fileName(address)
	name = name[:max(0, strings.LastIndexByte(name, '.'))]
	found := false
	for word := range eachWord(name) {
		switch {
		case isOneOf(word, "placeholder", "lazyload", "lazy"):
			return true
		case isOneOf(word, "spacer", "blank", "pixel", "transparent", "loading", "loader", "spinner", "1x1", "empty", "clear", "dummy"):
			found = true
		case !allDigits(word) && !isOneOf(word, "grey", "gray", "image", "img", "ajax"):
			return false
		}
	}
	return found
}

func looksLikeImage(address string) bool {
	name := strings.ToLower(fileName(address))
	return !strings.ContainsAny(address, " {") &&
		isOneOf(name[strings.LastIndexByte(name, '.')+1:], "jpg", "jpeg", "png", "webp", "avif", "gif")
}

func fileName(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address[strings.LastIndexByte(address, '/')+1:]
}
