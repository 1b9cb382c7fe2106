package product

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// sellingPoints weighs the lesser signs that an amount under a title is an
// offer, and not a restaurant's price band or a film's takings.
func (f *finder) sellingPoints(dt *detail) float64 {
	const vast = 1e6
	m := dt.price
	if len(dt.buyRuns) == 0 && dt.stock == "" {
		if f.isBand(m) || m.value >= vast && isOneOf(m.Currency, "USD", "EUR", "GBP") {
			return pageNoOffer
		}
	}
	if !m.marked && m.hints&saysPrice == 0 && !dt.declared.hasPrice(m.value) {
		return pageBareNumber + when(f.meta.isEditorial, pageBareNumber) // a recipe is full of them
	}
	if dt.pricePoints <= 0 {
		return 0
	}
	return when(m.hints&saysPrice == 0 && roleBefore(f.labelBefore(m, nil)) == rolePrice, pagePriceLabel) +
		when(len(dt.buyRuns) == 0 && hasTwoDecimals(m.Amount) && f.buttonFollows(m), pageSomeButton) +
		when(f.talksShop(m), pageShopTalk)
}

// isBand knows "$31 to $50": a range of round amounts.
func (f *finder) isBand(m *mention) bool {
	return !hasTwoDecimals(m.Amount) && slices.ContainsFunc(f.mentionsIn(m.run, m.endRun+2), func(other mention) bool {
		return other.role == roleUpper && other.cluster == m.cluster
	})
}

// buttonFollows stands in for a buy button whose language is unknown.
func (f *finder) buttonFollows(m *mention) bool {
	const reach = 8 // texts
	return slices.ContainsFunc(f.controls, func(at int) bool {
		n := &f.nodes[at]
		return n.firstRun >= m.endRun && n.firstRun < m.endRun+reach && n.zone == 0
	})
}

// talksShop looks around a price for an article number, or for terms of payment and delivery.
func (f *finder) talksShop(m *mention) bool {
	const reach, longest = 25, 80 // texts, and bytes
	for _, r := range f.runs[max(0, m.run-reach):min(len(f.runs), m.endRun+reach)] {
		if len(r.text) > longest || f.nodes[r.node].zone != 0 {
			continue
		}
		for kind := range phrases().all(wordsOf(r.text)) {
			if kind == phraseSKU || kind == phraseTerms {
				return true
			}
		}
	}
	return false
}

// submitsToCart knows a buy button by where its form goes.
func (f *finder) submitsToCart(at int) bool {
	const levels = 6
	if f.nodes[at].hints&isButton == 0 || f.nodes[at].zone != 0 || f.nodes[at].firstRun < f.titleRun() {
		return false
	}
	for level := 0; level < levels && at > 0; level, at = level+1, f.nodes[at].parent {
		if dom := f.nodes[at].dom; dom.DataAtom == atom.Form {
			action := strings.ToLower(attr(dom, "action"))
			return strings.Contains(action, "add") && (strings.Contains(action, "cart") || strings.Contains(action, "basket"))
		}
	}
	return false
}

// isBuyText knows a button that is made of plain elements, by its whole text.
func (f *finder) isBuyText(run int) bool {
	const shortest, longest = 8, 32 // bytes; "Buy" alone could be anything
	r := &f.runs[run]
	if n := &f.nodes[r.node]; len(r.text) < shortest || len(r.text) > longest || n.zone != 0 || n.within&(isLink|isButton) != 0 {
		return false
	}
	words := wordsOf(r.text)
	kind, length := phrases().at(words)
	return kind == phraseBuy && length == len(words)
}
