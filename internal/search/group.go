package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
)

// These keep grouping linear: how many offers of one key are compared with a new
// one, and how many stored groups it tries to join.
const (
	maxHolders = 16
	maxTried   = 3
)

// A Ledger is a database's record of which offers are one product. A group's
// number is the lowest id among its offers.
type Ledger interface {
	// Holders returns for each key the newest offers filed under it, at most limit.
	Holders(ctx context.Context, keys []int64, limit int) (map[int64][]Offer, error)
	// Members returns every offer of some groups, gone ones too.
	Members(ctx context.Context, groups []int64) ([]Offer, error)
	// Record gives offers, by id, their new groups, and files offers under keys.
	Record(ctx context.Context, groups map[int64]int64, filings []Filing) error
}

// A Filing puts an offer under a key.
type Filing struct{ Key, ID int64 }

// Regroup finds the groups of offers that are new, have changed or have gone.
func Regroup(ctx context.Context, ledger Ledger, changed []Offer) error {
	offers, err := affectedBy(ctx, ledger, changed)
	if err != nil {
		return err
	}
	// An offer that loses its place to a likelier one may have another.
	const maxRounds = 3
	for round := 0; len(offers) > 0 && round < maxRounds; round++ {
		g := &grouping{ledger: ledger, members: map[int64]*member{}, identities: map[[3]string]*identity{}}
		if err := g.link(ctx, offers); err != nil {
			return err
		}
		if err := g.readGroups(ctx); err != nil {
			return err
		}
		g.join()
		if err := g.record(ctx); err != nil {
			return err
		}
		offers = g.displaced()
	}
	return nil
}

// affectedBy returns the offers whose groups are decided anew: the whole group of
// each changed one, and of what may replace one that is gone, as the same thing
// at a new address does.
func affectedBy(ctx context.Context, ledger Ledger, changed []Offer) ([]Offer, error) {
	var groups, keys []int64
	bereft := map[string]bool{}
	for _, offer := range changed {
		if groups = append(groups, offer.Group); offer.Gone() {
			keys, bereft[offer.Shop] = append(keys, identify(offer).keys()...), true
		}
	}
	if len(keys) > 0 {
		holders, err := ledger.Holders(ctx, sortedSet(keys), maxHolders)
		if err != nil {
			return nil, err
		}
		for offers := range maps.Values(holders) {
			for _, offer := range offers {
				if bereft[offer.Shop] {
					groups = append(groups, offer.Group)
				}
			}
		}
	}
	offers, err := ledger.Members(ctx, sortedSet(groups))
	slices.SortFunc(offers, oldestFirst)
	return offers, err
}

func sortedSet[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}

// A member is an offer while groups are formed.
type member struct {
	Offer
	*identity
	amount float64
	// loose says that its group is being decided.
	loose bool
	keys  []int64
	links []link
	// with is the group that it is in by now.
	with      *cluster
	displaced bool
}

type cluster struct{ members []*member }

// A link says that two offers seem to be one product.
type link struct {
	from, to *member
	likeness float64
}

type grouping struct {
	ledger     Ledger
	members    map[int64]*member
	identities map[[3]string]*identity
	loose      []*member
	links      []link
}

func (g *grouping) member(offer Offer) *member {
	if m := g.members[offer.ID]; m != nil {
		return m
	}
	text := [3]string{offer.Name, offer.Brand, offer.SKU}
	if g.identities[text] == nil {
		g.identities[text] = identify(offer)
	}
	m := &member{Offer: offer, identity: g.identities[text]}
	m.amount, _ = strconv.ParseFloat(offer.Price, 64)
	m.with = &cluster{[]*member{m}}
	g.members[offer.ID] = m
	return m
}

// link compares each offer with those that share a key with it.
func (g *grouping) link(ctx context.Context, offers []Offer) error {
	var keys []int64
	for _, offer := range offers {
		if m := g.member(offer); !m.loose {
			m.loose, m.keys = true, m.identity.keys()
			g.loose, keys = append(g.loose, m), append(keys, m.keys...)
		}
	}
	holders, err := g.ledger.Holders(ctx, sortedSet(keys), maxHolders)
	if err != nil {
		return err
	}
	earlier := map[int64][]*member{}
	for _, m := range g.loose {
		var others []*member
		for _, key := range m.keys {
			for _, offer := range holders[key] {
				if other := g.member(offer); !other.loose {
					others = append(others, other)
				}
			}
			others = append(others, earlier[key][max(0, len(earlier[key])-maxHolders):]...)
			earlier[key] = append(earlier[key], m)
		}
		slices.SortFunc(others, byID)
		for _, other := range slices.Compact(others) {
			m.compare(other)
		}
		g.links = append(g.links, m.likeliestLinks()...)
	}
	return nil
}

func byID(a, b *member) int { return cmp.Compare(a.ID, b.ID) }

func (m *member) compare(other *member) {
	if areRivals(m, other) || pricesDiffer(m, other) {
		return
	}
	if score := likeness(m.identity, other.identity); score > 0 {
		m.links, other.links = append(m.links, link{m, other, score}), append(other.links, link{other, m, score})
	}
}

// likeliestLinks prefers newer groups among equals, since the older had no room for their offers.
func (m *member) likeliestLinks() (links []link) {
	slices.SortFunc(m.links, func(a, b link) int { return cmp.Or(descending(a.likeness, b.likeness), byID(b.to, a.to)) })
	var tried []int64
	for _, l := range m.links {
		if !l.to.loose && len(tried) < maxTried && !slices.Contains(tried, l.to.Group) {
			tried = append(tried, l.to.Group)
		}
		if l.to.loose || slices.Contains(tried, l.to.Group) {
			links = append(links, l)
		}
	}
	return links
}

// areRivals keeps a group to one current offer a shop: a shop that lists two
// things under one name has its reason.
func areRivals(a, b *member) bool { return a.Shop == b.Shop && !a.Gone() && !b.Gone() }

// pricesDiffer catches a spare part, which carries the name of the product but not its price.
func pricesDiffer(a, b *member) bool {
	const mostTimes = 3
	low, high := min(a.amount, b.amount), max(a.amount, b.amount)
	return a.Currency == b.Currency && !a.Gone() && !b.Gone() && low > 0 && high > mostTimes*low
}

// readGroups completes the stored groups that the links lead to.
func (g *grouping) readGroups(ctx context.Context) error {
	clusters := map[int64]*cluster{}
	for _, l := range g.links {
		if !l.to.loose {
			clusters[l.to.Group] = &cluster{}
		}
	}
	if len(clusters) == 0 {
		return nil
	}
	offers, err := g.ledger.Members(ctx, slices.Sorted(maps.Keys(clusters)))
	for _, offer := range offers {
		if m := g.member(offer); !m.loose {
			m.with = clusters[offer.Group]
			m.with.members = append(m.with.members, m)
		}
	}
	return err
}

// join follows the links, surest first.
func (g *grouping) join() {
	slices.SortFunc(g.links, func(a, b link) int {
		return cmp.Or(descending(a.likeness, b.likeness), byID(a.from, b.from), byID(a.to, b.to))
	})
	for _, l := range g.links {
		if l.from.with == l.to.with || l.isAmbiguous() || (link{l.to, l.from, l.likeness}).isAmbiguous() {
			continue
		}
		if weaker := l.weakerRival(); weaker != nil && fit(l.from.with, l.to.with, weaker) {
			weaker.with.members = slices.DeleteFunc(weaker.with.members, func(m *member) bool { return m == weaker })
			weaker.with, weaker.displaced = &cluster{[]*member{weaker}}, true
		} else if !fit(l.from.with, l.to.with, nil) {
			continue
		}
		for _, m := range l.from.with.members {
			m.with = l.to.with
			m.with.members = append(m.with.members, m)
		}
	}
}

// isAmbiguous reports whether the offer is as like another product, as a name
// without a colour is like both the red and the blue one.
func (l link) isAmbiguous() bool {
	return slices.ContainsFunc(l.from.links, func(other link) bool {
		if other.to.identity == l.to.identity || other.likeness < l.likeness-nearTie || other.to.with == l.to.with {
			return false
		}
		taken := slices.ContainsFunc(other.to.with.members, func(m *member) bool { return m != l.from && areRivals(m, l.from) })
		return !taken && l.likeness < sameName && (areRivals(other.to, l.to) || differ(other.to.identity, l.to.identity))
	})
}

// weakerRival returns the offer that holds the shop's place in the group only
// because it was stored first.
func (l link) weakerRival() *member {
	members := l.to.with.members
	at := slices.IndexFunc(members, func(m *member) bool { return !m.loose && areRivals(m, l.from) })
	if at < 0 || slices.ContainsFunc(members, func(m *member) bool {
		return m != members[at] && likeness(m.identity, members[at].identity) > l.likeness-nearTie
	}) {
		return nil
	}
	return members[at]
}

// fit reports whether two groups can be one, leaving one offer aside.
func fit(a, b *cluster, aside *member) bool {
	for _, clash := range []func(x, y *member) bool{
		func(x, y *member) bool { return areRivals(x, y) || pricesDiffer(x, y) },
		func(x, y *member) bool { return x.identity != y.identity && differ(x.identity, y.identity) },
	} {
		for _, x := range a.members {
			if slices.ContainsFunc(b.members, func(y *member) bool { return y != aside && clash(x, y) }) {
				return false
			}
		}
	}
	return true
}

func (g *grouping) record(ctx context.Context) error {
	groups := map[int64]int64{}
	var filings []Filing
	touched := map[*cluster]bool{}
	for _, m := range g.members {
		if m.loose || m.displaced {
			touched[m.with] = true
		}
	}
	for c := range touched {
		slices.SortFunc(c.members, byID)
		filed := map[*identity]bool{}
		for _, m := range c.members {
			if number := c.members[0].ID; m.Group != number {
				m.Group, groups[m.ID] = number, number
			}
			// A namesake in the group leads others there already.
			if !filed[m.identity] {
				for _, key := range m.keys {
					filings = append(filings, Filing{key, m.ID})
				}
			}
			filed[m.identity] = true
		}
	}
	slices.SortFunc(filings, func(a, b Filing) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID)) })
	return g.ledger.Record(ctx, groups, filings)
}

func (g *grouping) displaced() (offers []Offer) {
	for _, m := range slices.SortedFunc(maps.Values(g.members), byID) {
		if m.displaced && len(m.with.members) == 1 {
			offers = append(offers, m.Offer)
		}
	}
	return offers
}
