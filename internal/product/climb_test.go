package product

import (
	"slices"
	"strings"
	"testing"
)

func TestTooFewPricesCountAgainstAGroup(t *testing.T) {
	const guide = `<article><a href="/g/#"><img src="/g/#.jpg"></a><h2><a href="/g/#">How to choose a NAME</a></h2>`
	guides := tiles(3, guide+`<p>$LOW.00</p></article>`) + tilesFrom(3, 12, guide+`</article>`)
	p := shopPage("<div>" + guides + "</div><ul>" + tiles(6, plainTile) + "</ul>")
	expect(t, find(t, p, nil, Options{}), Listing, rows(6, "NAME PAY.50"))
	if first := find(t, p, nil, Options{Without: StageClimb}).Items[0].Name; !strings.HasPrefix(first, "How to") {
		t.Errorf("without the climb the longer group should win, but the first product is %q", first)
	}
}

func TestCulling(t *testing.T) {
	odd := func(markup string) string {
		return "<ul>" + tiles(11, plainTile) + tilesFrom(11, 12, strings.Replace(plainTile, `<span class="price">$PAY.50</span>`, markup, 1)) + "</ul>"
	}
	t.Run("a stray amount", func(t *testing.T) {
		p, want := shopPage(odd(`<div><div><p><i>Goes with our $5 spoon</i></p></div></div>`)), rows(12, "NAME PAY.50")
		want[11] = wares[11] + " 5"
		expect(t, find(t, p, nil, Options{Without: StageCull}), Listing, want)
		want[11] = wares[11]
		result := find(t, p, nil, Options{Explain: true})
		expect(t, result, Listing, want)
		if text := result.Explanation.String(); strings.Count(text, "culled") != 1 {
			t.Errorf("the explanation should show one culled price:\n%s", text)
		}
	})
	t.Run("a distant sale price", func(t *testing.T) {
		want := rows(12, "NAME PAY.50")
		want[11] += " 90"
		p := shopPage(odd(`<div><div><div><div><s>$90</s><p><i>Today for just $PAY.50</i></p></div></div></div></div>`))
		expect(t, find(t, p, nil, Options{}), Listing, want)
	})
}

func TestKMeansIgnoresOrder(t *testing.T) {
	points := []point{{0.9, 0.2}, {0.3, 0.9}, {0.92, 0.2}, {0.9, 0.6}, {0.88, 0.2}, {0.9, 0.62}, {0.91, 0.2}}
	centres, cluster := kMeans(points, 3)
	if want := []int{2, 1, 2, 0, 2, 0, 2}; !slices.Equal(cluster, want) {
		t.Errorf("clusters %v, want %v", cluster, want)
	}
	slices.Reverse(points)
	again, _ := kMeans(points, 3)
	for i := range centres {
		if centres[i].from(again[i]) > 1e-9 {
			t.Errorf("centres %v, then %v", centres, again)
		}
	}
	if marks := outliers(slices.Repeat([]point{{0.9, 0.2}}, 8)); slices.Contains(marks, true) {
		t.Error("equal points have an outlier")
	}
}
