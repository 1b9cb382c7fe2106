package product

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/websift/websift/internal/money"
)

// unshownPrice returns the price of a product page that has none in its text
// or its metadata: one in a menu of variants, or in data for its scripts.
func (f *finder) unshownPrice() money.Price {
	if price, ok := f.menuPrice(); ok {
		return price
	}
	return f.scriptPrice()
}

// menuPrice reads the chosen option, or the first with a price, of a menu just below the title.
func (f *finder) menuPrice() (price money.Price, ok bool) {
	const reach = 30 // texts
	for _, menu := range f.menus {
		if menu.run <= f.title.run || menu.run > f.title.run+reach {
			continue
		}
		for option := range menu.dom.Descendants() {
			if option.Type != html.TextNode {
				continue
			}
			found := slices.DeleteFunc(money.Find(option.Data, f.money), func(m money.Found) bool { return !m.Marked })
			if len(found) == 0 {
				continue
			}
			m := found[0]
			// "Large - $45" is a price; "Large (+$5)" and "Under $50" are not.
			before := strings.TrimRight(option.Data[:m.Start], " \n\t-–")
			if len(found) > 1 || valueOf(m.Amount) <= 0 || roleBefore(before) > rolePrice || roleAfter(option.Data[m.End:]) != 0 {
				return money.Price{}, false
			}
			if !ok || slices.ContainsFunc(option.Parent.Attr, func(a html.Attribute) bool { return a.Key == "selected" }) {
				price, ok = m.Price, true
			}
		}
		if ok {
			break
		}
	}
	return price, ok
}

// scriptPrice looks in JSON blocks for an object that bears the page's title and has a price.
func (f *finder) scriptPrice() money.Price {
	for _, script := range f.programs {
		if script = strings.TrimSpace(script); !strings.HasPrefix(script, "{") || !strings.Contains(script, `rice"`) {
			continue
		}
		decoder := json.NewDecoder(strings.NewReader(script))
		decoder.UseNumber()
		var value any
		if decoder.Decode(&value) != nil {
			continue
		}
		if price, ok := priceOfNamed(value, nameKey(f.title.text)); ok {
			return price
		}
	}
	return money.Price{}
}

func priceOfNamed(value any, key string) (money.Price, bool) {
	inner, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		if nameKey(firstOf(textOf(object["name"]), textOf(object["title"]))) == key {
			// A whole number is as often cents as not.
			if text := textOf(object["price"], "amount", "value"); strings.ContainsAny(text, ".,") && declaredAmount(text) != "" {
				currency := firstOf(textOf(object["currency"]), textOf(object["currencyCode"]))
				return money.Price{Amount: declaredAmount(text), Currency: currencyCode(currency)}, true
			}
		}
		for _, name := range slices.Sorted(maps.Keys(object)) {
			inner = append(inner, object[name])
		}
	}
	for _, item := range inner {
		if price, ok := priceOfNamed(item, key); ok {
			return price, true
		}
	}
	return money.Price{}, false
}
