package studio

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/websift/websift/internal/learn"
)

// dropItem says that an item does not belong to its list. It goes alone, with
// the same text on other pages; to spread it takes those like it too.
func (c *change) dropItem() error {
	f, err := c.field()
	if err != nil {
		return err
	}
	items, _ := c.outcome.example(c.Page, f.root).([]any)
	values := c.outcome.foundUnder(c.Page, f.root)
	own := slices.DeleteFunc(slices.Clone(values), func(v found) bool { return v.item != c.Item })
	if len(own) == 0 || c.Item >= len(items) {
		return fmt.Errorf("the list %s has no item %d on this page", f.root, c.Item+1)
	}
	gone, others := own[0].spot, spotsOf(slices.DeleteFunc(values, func(v found) bool { return v.item == c.Item }))
	c.intent = intent{paths: []string{f.root}, allows: func(cell cellChange) bool {
		return cell.Now == "" && cell.Item < 0 && slices.ContainsFunc(own, func(v found) bool { return spell(v.value) == cell.Was })
	}}
	c.next.label, c.reply.Field = "leave an item out of "+f.root, c.Path
	c.reply.say("Left “%s” out of %s.", shorten(spell(own[0].value), longestQuote), f.root)

	var widest, alone *outcome
	for o := range c.omissions(f.root, gone) {
		if widest == nil {
			widest = o
		}
		if c.Spread || o.gives(c.Page, f.root, others...) && c.harmOf(o) == 0 {
			alone = o
			break
		}
	}
	l := lesson{name: f.root, example: slices.Delete(items, c.Item, c.Item+1), revises: true, unwanted: &gone}
	if widest == nil {
		return c.relearnWithout(l)
	}
	if c.remember(l); alone == nil {
		alone = widest
	} else if alone != widest {
		c.offerToSpread("Leave out those like it…")
	}
	c.next.text = alone.text
	return nil
}

func (c *change) relearnWithout(l lesson) error {
	if err := c.teach(l); err == nil && !c.reply.Doubt {
		if o, err := c.run(c.ctx, c.next.text); err == nil && !o.gives(c.Page, l.name, *l.unwanted) {
			return nil
		}
	}
	return errors.New("nothing in the page's markup tells this item from the others")
}

// omissions yields templates whose list has lost the value at a spot of this
// page, but not all its items. The one that may lose most comes first.
func (c *change) omissions(list string, gone learn.Spot) iter.Seq[*outcome] {
	return func(yield func(*outcome) bool) {
		o := c.outcome
		p, values := o.studied[c.Page], o.foundUnder(c.Page, list)
		holder, item := p.Ancestor(values[0].at, values[len(values)-1].at), o.sheets[c.Page].in(p.Doc, gone).From
		for i, part := range readScript(o.text).segmented().parts {
			if !part.fills([]string{list}) {
				continue
			}
			for _, omission := range learn.Omissions(part.node, p, holder, item) {
				script := readScript(o.text).segmented()
				script.parts[i].node = omission
				without, err := c.run(c.ctx, script.String())
				if err == nil && !without.gives(c.Page, list, gone) && len(without.foundUnder(c.Page, list)) > 0 && !yield(without) {
					return
				}
			}
		}
	}
}

// gives reports whether a field has a value at each of some spots of a page.
func (o *outcome) gives(page int, path string, spots ...learn.Spot) bool {
	found := spotsOf(o.foundUnder(page, path))
	return !slices.ContainsFunc(spots, func(spot learn.Spot) bool { return !overlapsAny(found, spot) })
}

func spotsOf(values []found) (spots []learn.Spot) {
	for _, v := range values {
		spots = append(spots, v.spot)
	}
	return spots
}
