package product

import (
	"math"
	"testing"
)

func TestCorpusScores(t *testing.T) {
	c := NewCorpus([]string{"Acer eMachine EZ1600 desktop", "Inspiron desktop S260905AU", "Running shoes", "Desktop lamp", "", "電気ケトル"})
	if got := c.Score("INSPIRON Desktop, S260905AU"); math.Abs(got-1) > 1e-6 {
		t.Errorf("the same words score %v", got)
	}
	if got := c.Score("run shoe"); math.Abs(got-1) > 1e-6 {
		t.Errorf("the same stems score %v", got)
	}
	if got := c.Score("Contact us"); got != 0 {
		t.Errorf("other words score %v", got)
	}
	descending := []string{"Acer EZ1600 desktop", "EZ1600 keyboard", "Find the newest desktop here"}
	for i := 1; i < len(descending); i++ {
		if above, below := c.Score(descending[i-1]), c.Score(descending[i]); below <= 0 || above <= below {
			t.Errorf("%q scores %v and %q %v", descending[i-1], above, descending[i], below)
		}
	}
	if got := c.Score("ケトル"); got < 0.5 {
		t.Errorf("part of a Japanese name scores %v", got)
	}
	if got := NewCorpus(nil).Score("lamp"); got != 0 {
		t.Errorf("an empty corpus gives %v", got)
	}
}

// Nothing in the markup tells these two lines apart.
const twoLines = `<div><a href="/p/#"><img src="/i/#.jpg"></a><p>Lot number 7# today</p><p>NAME</p><p class="price">$PAY.50</p></div>`

func TestTheCorpusDecidesBetweenLikeLines(t *testing.T) {
	p := shopPage(tiles(6, twoLines))
	expect(t, find(t, p, nil, Options{}), Listing, rows(6, "Lot number 7# today PAY.50"))
	// The corpus knows only some of the products; their path finds the rest.
	corpus := NewCorpus([]string{"copper watering cans", "soil rake, steel", "nest box", "garden twine"})
	expect(t, find(t, p, nil, Options{Corpus: corpus}), Listing, rows(6, "NAME PAY.50"))
}
