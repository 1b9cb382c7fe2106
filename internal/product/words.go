package product

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// beforeTax may stand on either side of an amount.
const beforeTax = `ex vat, exc vat, excl vat, excluding vat, without vat, ex tax, excl tax, excluding tax, before tax, ex gst, excl gst,
	netto, nettopreis, ohne mwst, exkl mwst, hors taxe, hors taxes, prix ht, excl btw, ex btw, exclusief btw, sin iva, iva no incluido,
	sem iva, iva esclusa, senza iva, bez dph, bez vat, bez pdv, brez ddv, fără tva, fara tva, nettó, exkl moms, ekskl moms,
	eks mva, без ндс, kdv hariç, 税抜`

// labelsBefore stand in front of an amount and tell what it is.
var labelsBefore = lazyVocabulary(map[role]string{
	rolePrice: `price, now, only, sale, from, starting at, our price, deal, preis, jetzt, nur, ab, prix, maintenant,
		à partir de, precio, ahora, desde, prezzo, ora, preço, por, prijs, nu, voor, vanaf, pris, cena, цена, fiyat,
		価格, 税込, 特價, 特价, 售價, 售价, 판매가, 할인가, 최저가`,
	roleList: `was, rrp, msrp, srp, mrp, m r p, list, list price, regular, regular price, reg, reg price, original,
		original price, originally, orig, old price, previous price, previously, retail, retail price, compare at,
		compared to, compare at price, comp value, typical, typical price, full price, price reduced from, reduced from,
		lowest price, niedrigster preis, bestpreis, prix le plus bas, precio más bajo, prezzo più basso, laagste prijs, uvp, statt, vorher, bisher, alter preis, ursprünglich, ursprünglicher preis, normaler preis,
		regulärer preis, unverb preisempf, prix conseillé, ancien prix, prix habituel, prix initial, prix de base,
		prix normal, au lieu de, avant, antes, pvp, pvpr, precio habitual, precio anterior, precio normal,
		precio recomendado, prezzo consigliato, listino, prezzo precedente, invece di, anziché, preço normal,
		van, adviesprijs, normale prijs, ord pris, før, cena regularna, najniższa cena, původní cena, běžná cena,
		старая цена, 定価, 参考, 参考価格, 通常価格, 過去価格, 原價, 原价, 建議售價, 市價, 정가, 소비자가`,
	roleSaving: `save, saving, savings, save up to, discount of, coupon, cashback, rebate, earn, sparen, spare, ersparnis,
		économisez, economisez, économie, remise, réduction, ahorra, ahorras, ahorro, risparmi, risparmia, risparmio,
		economize, poupe, poupa, bespaar, spar, spara, oszczędzasz, ušetříte, ušetríte, economisești, экономия,
		割引, 節省, 节省, 立减, 적립`,
	roleFee: `shipping, delivery, postage, p p, deposit, fee, gift wrap, gift wrapping, versand, versandkosten, versandkostenfrei, portofrei, lieferung, pfand, livraison,
		frais de port, éco participation, eco part, éco part, dont, envío, envio, spedizione, consegna, frete, portes,
		verzendkosten, verzending, frakt, dostawa, doprava, доставка, kargo, 送料, 配送料, 運費, 运费, 배송비`,
	roleInstalment: `payments of, installments of, instalments of, as low as per month, per month, monthly, emi, 每期, raten,
		monatlich, mtl, x de, fois, mensualités de, cuotas de, meses de, rate da, parcelas de, rata, taksit`,
	roleMember: `member, members, member price, members price, club price, with card, with coupon, with code, subscribe,
		subscription, mitgliederpreis, prix adhérent, prix membre, precio socio, ledenprijs, medlemspris, 会員価格, 會員價, 会员价`,
	roleUnit:    `unit price, price per, grundpreis, stückpreis, prix unitaire, prix au, soit, precio unitario, prezzo unitario`,
	roleTaxless: beforeTax,
	roleOther: `over, above, under, below, up to, spend, orders of, worth, value, total, subtotal, estimate, starting bid, starting price, opening bid, salary, budget,
		gross, revenue, tuition, used, used from, more buying choices, über, unter, bis, ab einem, bestellwert, dès, moins de,
		plus de, jusqu à, más de, menos de, hasta, superiores a, oltre, superiori a, fino a, acima de, até, boven, powyżej`,
})

// labelsAfter directly follow an amount.
var labelsAfter = lazyVocabulary(map[role]string{
	roleList: `rrp, msrp, uvp`,
	roleSaving: `off, discount, savings, saving, coupon, cashback, back, rebate, gift card, credit, rabatt, gespart, gutschein,
		de réduction, de remise, offerts, de descuento, di sconto, de desconto, korting, 引き, オフ, 할인`,
	roleFee: `shipping, delivery, postage, deposit, versand, versandkosten, pfand, de livraison, de frais, de envío,
		di spedizione, de frete, verzendkosten`,
	roleInstalment: `a month, monthly, mtl, monatlich, im monat, par mois, al mes, al mese, p m`,
	roleMember:     `for members, member, members, club price, loyalty price, with card, with coupon, with code, with membership, after rebate, with trade in`,
	roleTaxless:    beforeTax + `, ht, zzgl mwst, plus vat, plus gst, más iva, 税別`,
	roleOther: `million, millions, billion, trillion, bn, k, m, mio, mrd, a year, an hour, annually, raised, pledged, donated, or more, and up, and above, and over,
		and under, or less, minimum, 以上, 以下, 이상`,
})

// periods follow "/" or "per". Any other word there is a unit of measure.
var periods = lazyVocabulary(map[role]string{
	rolePrice:      `each, ea, item, piece, pc, pcs, pair, set, pack, box, stück, st, stk, stuk, pièce, ud, un, pz, szt, ks, шт, adet`,
	roleInstalment: `mo, mth, month, months, wk, week, fortnight, monat, mois, mes, mese, mês, maand, mnd, mån, md, mies, мес, 月`,
	roleOther:      `year, yr, annum, hour, hr, day, user, seat, jahr, stunde, an, año, anno, ano, jaar, 年`,
})

// A phrase is a kind of stock wording that is never a product's name.
type phrase uint8

const (
	phraseBuy phrase = iota + 1
	phraseAction
	phraseRelated
	phraseInStock
	phraseOutOfStock
	phrasePreOrder
	phraseSKU
	phraseBrand
	phraseTerms
)

var phrases = lazyVocabulary(map[phrase]string{
	phraseBuy: `add to cart, add to basket, add to bag, add to trolley, add to shopping, add to my, add to order, buy, buy now,
		buy it now, order now, place bid, in den warenkorb, in den einkaufswagen, zum warenkorb hinzufügen, kaufen, bestellen,
		ajouter au panier, acheter, commander, añadir al carrito, añadir a la cesta, agregar al carrito, comprar,
		aggiungi al carrello, acquista, compra, adicionar ao carrinho, adicionar ao cesto, in winkelwagen, in winkelmand,
		aan winkelwagen, bestel, köp, kjøp, køb, lägg i varukorg, lägg i varukorgen, læg i kurv, legg i handlekurv, ostoskoriin,
		do koszyka, kup, do košíku, do košíka, koupit, kúpiť, v košarico, u košaricu, kosárba, adauga in cos, adaugă în coș,
		в корзину, купить, купити, купи, sepete ekle, satın al, στο καλάθι, أضف إلى السلة, הוסף לסל, beli, mua ngay, thêm vào giỏ,
		カートに入れる, カートに追加, 購入, 加入购物车, 加入購物車, 購買, 购买, 장바구니, 구매`,
	phraseAction: `quick view, quickview, quick shop, quick look, quick add, view, view details, view product, details, more, more info,
		learn more, read more, see more, see details, shop now, select options, choose options, view options, see options, compare,
		wishlist, wish list, add to, review, reviews, stars, out of 5, rating, rated, sponsored, new, sale, best seller, bestseller,
		free shipping, free delivery, colors, colours, more colours, click to see price, see price, price, regular price, sale price,
		unit price, from, mehr, zum produkt, vergleichen, merken, merkzettel, bewertungen, angebote, neu, preis, voir, en savoir plus,
		aperçu rapide, avis, nouveau, prix, ver, ver más, vista rápida, nuevo, precio, dettagli, prezzo, bekijk, meer, подробнее, цена`,
	phraseRelated: `related, you may also, you might also, you may like, you might like, also like, also bought, also viewed,
		also purchased, recently viewed, recommended, recommendations, we recommend, similar, bought together, goes well with,
		complete the look, more from, more like this, ähnliche, kauften auch, zuletzt angesehen, auch gefallen, empfehlungen,
		similaires, aimerez aussi, aimerez peut être, récemment consultés, également acheté, relacionados, similares,
		también te puede, vistos recientemente, correlati, simili, potrebbe piacerti, visti di recente, gerelateerde,
		vergelijkbare, laatst bekeken, recent bekeken, relaterade, podobne, ostatnio oglądane, související, похожие,
		вы смотрели, benzer, 関連, おすすめ, 最近チェック, 相关, 相關, 推荐, 推薦, 관련, 추천`,
	phraseInStock: `in stock, auf lager, sofort lieferbar, lieferbar, en stock, disponible, disponibile, disponibilità immediata, em estoque,
		em stock, op voorraad, direct leverbaar, i lager, på lager, dostępny, skladem, skladom, in stoc, în stoc, в наличии, stokta, 在庫あり, 有货, 現貨`,
	phraseOutOfStock: `out of stock, not in stock, sold out, unavailable, no longer available, ausverkauft, nicht verfügbar,
		nicht lieferbar, nicht auf lager, épuisé, rupture de stock, indisponible, non disponible, agotado, no disponible, sin stock,
		esaurito, non disponibile, esgotado, indisponível, uitverkocht, niet op voorraad, slutsåld, udsolgt, utsolgt, niedostępny,
		vyprodáno, vypredané, нет в наличии, tükendi, stokta yok, 在庫切れ, 売り切れ, 缺货, 售完, 품절`,
	phrasePreOrder: `pre order, preorder, vorbestellen, précommande, précommander, preventa, preordina, pré venda, предзаказ`,
	phraseSKU: `sku, item number, item no, product code, article number, part number, art nr, artikelnummer, artikel nr, référence, réf,
		ref, referencia, código, codice, артикул, 品番`,
	phraseTerms: `vat, shipping, warranty, quantity, qty, condition, seller, mwst, versand, lieferzeit, ttc, livraison, quantité, iva, envío,
		cantidad, spedizione, frete, btw, levertijd, moms, dph, tva, kdv, dostawa, доставка, гарантия, 税込, 送料, 数量, 數量, 運費, 运费, 分期, 배송비`,
	phraseBrand: `brand, manufacturer, vendor, marke, hersteller, marque, marca, merk, marka, бренд, производитель, ブランド, 品牌`,
})

// A vocabulary finds phrases in a text, whatever their case and punctuation.
type vocabulary[K ~uint8] struct {
	// kinds maps a phrase to its kind, and each beginning of a phrase to 0.
	kinds map[string]K
}

func lazyVocabulary[K ~uint8](lists map[K]string) func() vocabulary[K] {
	return sync.OnceValue(func() vocabulary[K] {
		v := vocabulary[K]{kinds: map[string]K{}}
		for kind, list := range lists {
			for entry := range strings.SplitSeq(list, ",") {
				key := ""
				for word := range eachWord(entry) {
					key += word + " "
					v.kinds[key] += 0
				}
				v.kinds[key] = kind
			}
		}
		return v
	})
}

// at returns the longest phrase that the words begin with, and its length.
func (v vocabulary[K]) at(words []string) (kind K, length int) {
	var buffer [96]byte
	key := buffer[:0]
	for i, word := range words {
		key = append(append(key, word...), ' ')
		found, ok := v.kinds[string(key)]
		if !ok {
			break
		}
		if found != 0 {
			kind, length = found, i+1
		}
	}
	return kind, length
}

// all yields the kind and length of each phrase in the words.
func (v vocabulary[K]) all(words []string) iter.Seq2[K, int] {
	return func(yield func(K, int) bool) {
		for i := 0; i < len(words); {
			kind, length := v.at(words[i:])
			if length > 0 && !yield(kind, length) {
				return
			}
			i += max(length, 1)
		}
	}
}

func hasPhrase(text string, want phrase) bool {
	for kind := range phrases().all(wordsOf(text)) {
		if kind == want {
			return true
		}
	}
	return false
}

// eachWord yields a text's words in lower case. In scripts that are written
// without spaces, each character is a word.
func eachWord(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text, start := strings.ToLower(text), -1
		for i, r := range text {
			alone := isIdeograph(r)
			inWord := !alone && isWordRune(r)
			if start >= 0 && !inWord {
				if !yield(text[start:i]) {
					return
				}
				start = -1
			}
			if alone && !yield(text[i:i+utf8.RuneLen(r)]) {
				return
			}
			if inWord && start < 0 {
				start = i
			}
		}
		if start >= 0 {
			yield(text[start:])
		}
	}
}

func wordsOf(text string) []string {
	words := make([]string, 0, len(text)/5+1)
	for word := range eachWord(text) {
		words = append(words, word)
	}
	return words
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isDigit(byte(r)) || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isIdeograph(r rune) bool {
	return r >= 0x3040 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// overlap returns the share of a's words that b has, and of b's that a has.
func overlap(a, b []string) (ofA, ofB float64) {
	const longest = 60 // bounds the work; no name has more words
	a, b = a[:min(len(a), longest)], b[:min(len(b), longest)]
	shared := 0
	for _, word := range a {
		for _, other := range b {
			if word == other {
				shared++
				break
			}
		}
	}
	if shared == 0 {
		return 0, 0
	}
	return float64(shared) / float64(len(a)), min(1, float64(shared)/float64(len(b)))
}

// likeness is 1 for texts with the same words and 0 for texts that share none.
func likeness(a, b []string) float64 {
	ofA, ofB := overlap(a, b)
	if ofA == 0 {
		return 0
	}
	return 2 * ofA * ofB / (ofA + ofB)
}
