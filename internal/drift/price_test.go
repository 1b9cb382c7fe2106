package drift_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestRepairReadsAPriceAsAReaderDoes(t *testing.T) {
	typed := strings.Replace(jarTemplate, "name=price inner", "name=price inner type=price", 1)
	raised := func(price string) string { return strings.Replace(price, ".", "<sup>", 1) + "</sup>" }
	plain := func(price string) string { return price }
	someReduced := func(i int, j *jar) {
		if i%3 == 0 {
			j.price = fmt.Sprintf("£2.%d5", i)
		}
	}
	for name, c := range map[string]struct {
		template string
		change   func(int, *jar)
		show     func(price string) string
		former   string
		isLost   bool
	}{
		"new prices with raised cents":    {template: typed, change: dearer, show: raised},
		"some are reduced":                {template: typed, change: someReduced, show: plain, former: "<del>%s</del>"},
		"some are reduced, cents raised":  {template: typed, change: someReduced, show: raised, former: "<s>%s</s>"},
		"some are reduced, by class":      {template: typed, change: someReduced, show: plain, former: "<span class=old-price>%s</span>"},
		"some are reduced, read as text":  {template: jarTemplate, change: someReduced, show: plain, former: "<del>%s</del>"},
		"raised cents cannot be one text": {template: jarTemplate, change: dearer, show: raised, isLost: true},
	} {
		t.Run(name, func(t *testing.T) {
			const layout = `<h2>{name}</h2><i>{maker}</i><div class=cost>{price}</div><tt>{sku}</tt><blockquote>{note}</blockquote>`
			all := jars(1, 9)
			pages := render("new", layout, all, c.change, func(i int, j *jar) {
				if c.former != "" && j.price != all[i].price {
					j.price = fmt.Sprintf(c.former+" <b>%s</b>", c.show(all[i].price), c.show(j.price))
				} else {
					j.price = c.show(j.price)
				}
			})
			text, r := repair(c.template, extract(c.template, render("old", jarLayout, all)), pages)
			if c.isLost {
				equal(t, r.Lost(), []string{"price"})
				return
			}
			equal(t, written(extract(text, pages)), written(extract(c.template, render("old", jarLayout, all, c.change))))
		})
	}
}
