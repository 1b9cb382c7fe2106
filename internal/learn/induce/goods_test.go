package induce

import "testing"

func TestGoodsAmongLabelledBlurbs(t *testing.T) {
	page := `<h1>Kettles</h1><div>` + each(`<div><b>{1}:</b> <span>{2}</span></div>`,
		"Signed in as¦a guest of the shop until you log in", "Basket¦nothing in it so far, but there is time",
		"Sorted by¦what other people have bought the most", "Delivery¦to your door within three working days",
		"Returns¦free within thirty days of your order", "Payment¦by card, by transfer or on delivery", "Advice¦by telephone from nine until five") +
		`</div><div>` + each(`<div class=card><img src={1}.png><h3><a href=/{1}>{2}</a></h3><b class=price>{3}</b></div>`,
		"a¦Copper kettle with a lid¦$51", "b¦Steel kettle for the stove¦$32", "c¦Enamel kettle in green¦$43",
		"d¦Glass kettle that glows¦$64", "e¦Travel kettle, folding¦$25", "f¦Iron kettle from the north¦$96") + `</div>`
	if got := lengthOf(learnFrom(t, Options{}, page).fields(t, page), "items"); got != 6 {
		t.Errorf("%d items, want the 6 kettles", got)
	}
}
