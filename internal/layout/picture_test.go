package layout

import (
	"testing"

	"github.com/websift/websift/internal/element"
)

func TestPictures(t *testing.T) {
	for markup, want := range map[string]string{
		`<img src="/blank-notebook.jpg">`:                                     "/blank-notebook.jpg",
		`<img src="/low.jpg" data-src="/real_{width}x.jpg">`:                  "/real_720x.jpg",
		`<img src="data:," srcset="/w_1,h_1/a.jpg 1x, /w_2,h_2/a.jpg 2x">`:    "/w_2,h_2/a.jpg",
		`<img src="/loading.gif" data-echo="/a.jpg">`:                         "/a.jpg",
		`<picture><source srcset="/a.webp"><img src="/1x1.gif"></picture>`:    "/a.webp",
		`<img src="/placeholder.png"><noscript><img src="/a.jpg"></noscript>`: "/a.jpg",
		`<div style="background-image: url('/a.jpg')"></div>`:                 "/a.jpg",
		`<img src="/spacer.gif"><img src="/next.jpg">`:                        "",
	} {
		p := Of(element.Scan([]byte(markup)))
		first := 0
		for p.Hints(first)&IsImage == 0 {
			first++
		}
		if got := p.Picture(first); got != want {
			t.Errorf("%s gives %q, want %q", markup, got, want)
		}
	}
}

func TestDecorations(t *testing.T) {
	for markup, want := range map[string]bool{
		`<img src="/a.jpg">`:                                       false,
		`<img src="/a.jpg" width="1" height="1">`:                  false,
		`<img src="/a.jpg" height="15px">`:                         true,
		`<img src="/i/badge-new.png">`:                             true,
		`<img class="badge" src="/a.jpg" width="300" height=300 >`: false,
	} {
		if got := Of(element.Scan([]byte(markup))).IsDecoration(0); got != want {
			t.Errorf("%s: %v", markup, got)
		}
	}
}
