package induce

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/websift/websift/internal/page"
)

func zzPages() (pages []page.Page) {
	files, _ := filepath.Glob(os.Getenv("ZZ"))
	for _, f := range files {
		b, _ := os.ReadFile(f)
		p, _ := page.New(f, "", b, "")
		pages = append(pages, p)
	}
	return
}
func BenchmarkZZ(b *testing.B) {
	p := zzPages()
	for b.Loop() {
		FromPages(p, Options{})
	}
}
func dump(fs []*field, in string, s *scope) {
	for i, f := range fs {
		if i > 25 {
			break
		}
		v := append(f.values(), "")
		if f.list != nil {
			fmt.Printf("%sLIST %s %.1f share %.2f items %d size %d %v\n", in, f.name, f.score, f.list.share, f.list.items, f.list.size, *f.list.parts[0].selector)
			if in == "" && f.list.share > .1 {
				dump(f.list.allFields(), in+"   ", s)
			}
		} else if in != "" || os.Getenv("ALL") != "" {
			fmt.Printf("%s%s %.1f n=%d %.40s\n", in, f.name, f.score, f.filled(), v[0])
		}
	}
}
func TestZZ(t *testing.T) {
	sheets := readSheets(zzPages(), false)
	if len(sheets) == 0 {
		t.Skip()
	}
	findHeadlines(sheets)
	var units []*unit
	for _, s := range sheets {
		s.markZones()
		units = append(units, newUnit(s, -1))
	}
	u := units[0]
	fmt.Println("headline", u.at(u.headline).text)
	s := newScope(units, 0, new(budget(maxWork)))
	for p := range u.hi {
		if u.isStart(p) && u.nodes[p].end > p+100 {
			n := 0
			for range u.children(p) {
				n++
			}
			if g := u.groupIn(p); n > 14 && u.tag(p) != "select" && u.charsIn(p) > 900 {
				if g == nil {
					fmt.Println("nogroup", n, u.nodes[p].zone, clip(string(u.doc.Raw(p)), 90), clip(u.inner(p), 50))
					continue
				}
				fmt.Printf("group %d/%d %v %.2f size %d ok=%v %s\n", len(g.leaders), n, *g.parts[0].selector, g.likeness, g.size, s.mayBeList(g), clip(u.inner(p), 70))
			}
		}
	}
	dump(s.choose(s.learn()), "", s)
}
