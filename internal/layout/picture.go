package layout

import (
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/lexicon"
)

var (
	lazyWords      = lexicon.Of("picture.lazy")
	blankWords     = lexicon.Of("picture.blank")
	pictureFillers = lexicon.Of("picture.filler")
)

// Picture returns the address, as written, of the picture that tag i shows once
// it is loaded: the real one behind a placeholder, and the largest of a srcset.
// It is "" if there is none.
func (p *Page) Picture(i int) string {
	address := p.ownPicture(i)
	if address == "" && p.Is(i, "img") {
		return p.pictureBeside(i)
	}
	return address
}

func (p *Page) ownPicture(i int) string {
	best, bestRank := "", 0
	for name, value := range p.Doc.Attrs(i) {
		if address, rank := pictureIn(name, value); rank > bestRank && !IsPlaceholder(address) {
			best, bestRank = address, rank
		}
	}
	return best
}

// pictureIn ranks what loaders keep for later above what is shown meanwhile.
func pictureIn(name, value string) (address string, rank int) {
	value = strings.TrimSpace(value)
	switch name {
	case "data-src":
		return strings.ReplaceAll(value, "{width}", "720"), 7
	case "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-bg", "data-background-image":
		return strings.ReplaceAll(value, "{width}", "720"), 6
	case "data-srcset", "data-lazy-srcset", "data-bgset":
		return largestSource(value), 5
	case "src":
		return value, 4
	case "srcset":
		return largestSource(value), 3
	case "style":
		_, rest, _ := strings.Cut(value, "url(")
		address, _, _ = strings.Cut(rest, ")")
		return strings.Trim(address, `'" `), 2
	}
	if strings.HasPrefix(name, "data-") && !strings.ContainsAny(value, " {") && isPictureFile(value) {
		return value, 1
	}
	return "", 0
}

// pictureBeside looks in the <source> before an image and the <noscript> after it.
func (p *Page) pictureBeside(img int) string {
	const reach = 8 // elements
	parent := p.Parent(img)
	for i := max(parent+1, img-reach); i < min(p.End(parent), img+reach); i++ {
		if p.Is(i, "source") && p.Parent(i) == parent || i > img && p.Is(i, "img") && p.Is(i-1, "noscript") {
			if address := p.ownPicture(i); address != "" {
				return address
			}
		}
	}
	return ""
}

// largestSource picks from a srcset, whose addresses may hold commas.
func largestSource(srcset string) (best string) {
	largest := -1.0
	for srcset = strings.TrimLeft(element.Canonical(srcset), ", "); srcset != ""; srcset = strings.TrimLeft(srcset, ", ") {
		address, rest, _ := strings.Cut(srcset, " ")
		descriptor := ""
		if !strings.HasSuffix(address, ",") {
			descriptor, rest, _ = strings.Cut(rest, ",")
		}
		descriptor, _, _ = strings.Cut(descriptor, " ")
		if size, _ := strconv.ParseFloat(strings.TrimRight(descriptor, "wx"), 64); size > largest {
			best, largest = strings.TrimRight(address, ","), size
		}
		srcset = rest
	}
	return best
}

// IsPlaceholder reports whether an address is empty, or stands in for a picture.
func IsPlaceholder(address string) bool {
	if address == "" || address == "#" || address == "true" || strings.HasPrefix(address, "data:") || strings.HasPrefix(address, "about:") {
		return true
	}
	name, blank := fileName(address), false
	for word := range lexicon.EachWord(name[:max(0, strings.LastIndexByte(name, '.'))]) {
		switch {
		case lazyWords.Has(word):
			return true
		case blankWords.Has(word):
			blank = true
		case lexicon.HasLetter(word) && !pictureFillers.Has(word):
			return false
		}
	}
	return blank
}

// IsDecoration knows badges, stars and swatches by their size, class or file name.
func (p *Page) IsDecoration(i int) bool {
	const smallest, large = 40, 200 // pixels
	width, height := p.pixels(i, "width"), p.pixels(i, "height")
	if min(width, height) >= large {
		return false
	}
	// Loaders give a side of 1 to the placeholder of a real picture.
	small := 1 < width && width < smallest || 1 < height && height < smallest
	return small || p.Within(i)&IsButton != 0 || (p.Hints(i)|p.Hints(p.Parent(i))|wordHints(fileName(p.Picture(i))))&SaysNoise != 0
}

// pixels is 0 for a side that is not given.
func (p *Page) pixels(i int, side string) int {
	size, _ := strconv.Atoi(strings.TrimSuffix(p.Attr(i, side), "px"))
	return size
}

func isPictureFile(address string) bool {
	name := fileName(address)
	switch strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]) {
	case "jpg", "jpeg", "png", "webp", "avif", "gif":
		return strings.Contains(name, ".")
	}
	return false
}

func fileName(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address[strings.LastIndexByte(address, '/')+1:]
}
