package embedded

import (
	"slices"
	"strings"
)

// Declared returns the items that the page declares at its top level: those of
// JSON-LD with the members of a @graph, then those of microdata and RDFa. All
// have JSON-LD's shape, and one without a type has no "@type". No other script is read.
func (d *Data) Declared() []*Value { return d.declared() }

// Things returns the declared items of any of the schema.org types, however
// deep they stand, outer ones first. It does not look inside those that it returns.
func (d *Data) Things(types ...string) []*Value {
	var things []*Value
	seen := map[string]bool{}
	for level := d.Declared(); len(level) > 0; {
		var next []*Value
		for _, v := range level {
			if !v.Is(types...) {
				for _, m := range v.members {
					if m.value.Len() > 0 {
						next = append(next, m.value)
					}
				}
				continue
			}
			// A resolved reference repeats the item that it refers to.
			if id := v.Get("@id").Raw(); id == "" || !seen[id+" "+v.Prop("name").Raw()] {
				things, seen[id+" "+v.Prop("name").Raw()] = append(things, v), true
			}
		}
		level = next
	}
	return things
}

// Types returns the names of an item's types without their vocabulary: "Recipe".
func (v *Value) Types() (names []string) {
	for _, t := range v.Get("@type").Items() {
		if name := Term(t.Raw()); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Is reports whether v is an item of one of the types, in any letter case.
func (v *Value) Is(types ...string) bool {
	return slices.ContainsFunc(v.Types(), func(name string) bool {
		return slices.ContainsFunc(types, func(t string) bool { return strings.EqualFold(name, t) })
	})
}

// Term returns a name without its vocabulary: "InStock" for
// "https://schema.org/InStock" or "schema:InStock".
func Term(name string) string {
	name = strings.TrimRight(strings.TrimSpace(name), "/")
	return name[strings.LastIndexAny(name, "/:#")+1:]
}

func (d *Data) readDeclared() []*Value {
	if self := d.Self(); self != nil {
		if self.First().Get("@context") == nil {
			return nil
		}
		p := parser{lexer: lexer{src: self.String()}, element: -1} // a copy, as items are tidied in place
		return d.linkedData(p.values())
	}
	var blocks []*Value
	for _, s := range d.scriptTags() {
		if s.isLinkedData() {
			values, err := d.block(s, false)
			if blocks = append(blocks, values...); err != nil {
				d.warnAt(s.element, err)
			}
		}
	}
	return append(d.linkedData(blocks), d.markedItems()...)
}

func (d *Data) linkedData(blocks []*Value) []*Value {
	// An article's page's site's publisher is as far as anyone looks.
	const hops = 3
	var items []*Value
	byID := map[string]*Value{}
	for _, block := range blocks {
		tidy(block, byID)
		items = appendGraph(items, block)
	}
	if len(byID) == 0 {
		return items
	}
	l := newLinker(len(d.doc.Source))
	defer d.warnOfCut(l)
	return l.resolve(arrayOf(items), hops, func(v *Value) *Value {
		if isReference(v) {
			return byID[v.Get("@id").Raw()]
		}
		return nil
	}).Items()
}

func isReference(v *Value) bool {
	return v.Len() <= 2 && v.Get("@id") != nil && (v.Len() == 1 || v.Get("@type") != nil)
}

// tidy drops contexts and schema.org's prefix, and notes the fullest item of each @id.
func tidy(v *Value, byID map[string]*Value) {
	v.members = slices.DeleteFunc(v.members, func(m member) bool { return m.key == "@context" })
	renamed := false
	for i, m := range v.members {
		if strings.HasPrefix(m.key, "schema:") || strings.Contains(m.key, "://schema.org/") {
			v.members[i].key, renamed = Term(m.key), true
		}
		tidy(m.value, byID)
	}
	if renamed {
		v.members = withoutRepeats(v.members)
	}
	if id := v.Get("@id").Raw(); id != "" && !isReference(v) && v.Len() > byID[id].Len() {
		byID[id] = v
	}
}

func appendGraph(items []*Value, block *Value) []*Value {
	for _, item := range block.Items() {
		graph := item.Get("@graph")
		if item.kind == Object && (graph == nil || item.Get("@type") != nil) {
			items = append(items, item)
		}
		items = appendGraph(items, graph)
	}
	return items
}

// readSchema lists items by type, so that a path needs neither their order nor
// the syntax that declared them. A page's main entity counts as one of them.
func (d *Data) readSchema() *Value {
	const mostTypes = 4
	var byType groups
	declared := d.Declared()
	listed := map[string]bool{}
	for _, item := range declared {
		listed[item.Get("@id").Raw()] = true
	}
	for _, item := range declared {
		items := []*Value{item}
		if main := item.Get("mainEntity"); main.Types() != nil && (main.Get("@id") == nil || !listed[main.Get("@id").Raw()]) {
			items = append(items, main)
		}
		for _, item := range items {
			types := slices.Compact(item.Types())
			if types == nil {
				types = []string{"Thing"}
			}
			for _, name := range types[:min(len(types), mostTypes)] {
				byType.add(name, item)
			}
		}
	}
	return byType.object(-1, arrayOf)
}
