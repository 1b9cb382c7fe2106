package studio

import (
	"fmt"
	"slices"

	"github.com/websift/websift/internal/record"
)

// An effect is how the table of all pages differs between two outcomes.
type effect struct {
	cells []cellChange
	// deleted holds the paths of the fields that are gone.
	deleted []string
}

// A cellChange is one value that came, went or changed. An absent one is "".
type cellChange struct {
	Page int `json:"page"`
	// Item is its row in a list, or -1 if it is in none or its row is gone.
	Item int    `json:"item"`
	Path string `json:"path"`
	Was  string `json:"was"`
	Now  string `json:"now"`
	// inNewRow says that its list did not have this row before.
	inNewRow bool
}

// moves holds the new paths of fields that an action renames or nests.
type moves map[string]string

func (m moves) follow(path string) string {
	for from, to := range m {
		if under(path, []string{from}) {
			return to + path[len(from):]
		}
	}
	return path
}

// A leaf is a field that holds values, under its old and its new path. It may
// lack either.
type leaf struct{ was, now string }

func effectOf(before, after *outcome, moved moves) (e effect) {
	roots := after.names()
	leaves := map[string][]leaf{}
	walkShape(after.shape, "", func(path string, c record.Column) {
		if root := after.fields[path].root; c.Kind != record.Objects {
			leaves[root] = append(leaves[root], leaf{now: path})
		}
	})
	walkShape(before.shape, "", func(path string, c record.Column) {
		if c.Kind == record.Objects {
			return
		}
		root, now := moved.follow(before.fields[path].root), moved.follow(path)
		if f, ok := after.fields[now]; ok {
			root = f.root
		}
		if at := slices.IndexFunc(leaves[root], func(l leaf) bool { return l.now == now }); at >= 0 {
			leaves[root][at].was = path
			return
		}
		if _, ok := after.fields[root]; !ok && leaves[root] == nil {
			roots = append(roots, root)
		}
		leaves[root], e.deleted = append(leaves[root], leaf{was: path}), append(e.deleted, path)
	})
	for page := range after.failed {
		for _, root := range roots {
			if before.fields[root].unit != after.fields[root].unit || before.failed[page] != after.failed[page] {
				e.compare(before, after, page, root, leaves[root])
			}
		}
	}
	return e
}

// compare adds what changed in one top-level field of one page.
func (e *effect) compare(before, after *outcome, page int, root string, leaves []leaf) {
	old := before.rows(page, leaves, func(l leaf) string { return l.was })
	rows := after.rows(page, leaves, func(l leaf) string { return l.now })
	isList, none := isListKind(after.fields[root].Kind), make([]string, len(leaves))
	add := func(was, now []string, item int, inNewRow bool) {
		for i, l := range leaves {
			if path := l.now; was[i] != now[i] {
				if path == "" {
					path = l.was
				}
				e.cells = append(e.cells, cellChange{page, item, path, was[i], now[i], inNewRow})
			}
		}
	}
	partners, taken := pairRows(old, rows, leaves)
	for item, row := range rows {
		switch partner := partners[item]; {
		case partner >= 0 && isList:
			add(old[partner], row, item, false)
		case partner >= 0:
			add(old[partner], row, -1, false)
		case isList:
			add(none, row, item, true)
		default:
			add(none, row, -1, false)
		}
	}
	for i, row := range old {
		if !taken[i] {
			add(row, none, -1, false)
		}
	}
}

func isListKind(kind record.Kind) bool {
	return kind == record.List || kind == record.Objects || kind == record.Keyed
}

// rows spells some fields of a page, a row for each item. A single value is one row.
func (o *outcome) rows(page int, leaves []leaf, pathOf func(leaf) string) (rows [][]string) {
	for column, l := range leaves {
		f, ok := o.fields[pathOf(l)]
		if !ok {
			continue
		}
		value := o.value(page, f.root)
		items, isList := value.([]any)
		if keyed, ok := value.(record.Object); ok && f.Kind == record.Keyed {
			for _, entry := range keyed {
				items = append(items, entry.Name+": "+spell(entry.Value))
			}
		} else if !isList && !record.Absent(value) {
			items = []any{value}
		}
		for i, item := range items {
			if i == len(rows) {
				rows = append(rows, make([]string, len(leaves)))
			}
			rows[i][column] = spell(valuesAt(item, inside(f.root, pathOf(l))))
		}
	}
	return rows
}

// pairRows finds each row's old self, or -1, so that an item that comes or goes
// does not count as a change to all that follow it.
func pairRows(old, rows [][]string, leaves []leaf) (partners []int, taken []bool) {
	partners, taken = slices.Repeat([]int{-1}, len(rows)), make([]bool, len(old))
	pairBy := func(key func(row []string) string) {
		waiting := map[string][]int{}
		for i, row := range old {
			if k := key(row); !taken[i] && k != "" {
				waiting[k] = append(waiting[k], i)
			}
		}
		for i, row := range rows {
			if k := key(row); partners[i] < 0 && len(waiting[k]) > 0 {
				partners[i], waiting[k] = waiting[k][0], waiting[k][1:]
				taken[partners[i]] = true
			}
		}
	}
	var lasting []int
	for i, l := range leaves {
		if l.was != "" && l.now != "" {
			lasting = append(lasting, i)
		}
	}
	pairBy(func(row []string) (key string) {
		for _, i := range lasting {
			key += row[i] + "\x00"
		}
		return key
	})
	if len(old) != len(rows) {
		for _, i := range lasting {
			pairBy(func(row []string) string { return row[i] })
		}
	}
	if len(old) == len(rows) {
		pairBy(func([]string) string { return "in order" })
	}
	return partners, taken
}

// describe says in a sentence what some cells did, as in "Changed 2 cells and
// filled 1, on 3 of 8 pages".
func (s *Session) describe(cells []cellChange, verbs [3]string) string {
	if len(cells) == 1 {
		c := cells[0]
		where := fmt.Sprintf("1 cell, %s on %s", c.Path, s.label(c.Page))
		was, now := shorten(c.Was, longestQuote), shorten(c.Now, longestQuote)
		switch {
		case c.Was == "":
			return fmt.Sprintf("%s %s, with “%s”", verbs[1], where, now)
		case c.Now == "":
			return fmt.Sprintf("%s %s: “%s”", verbs[2], where, was)
		}
		return fmt.Sprintf("%s %s, from “%s” to “%s”", verbs[0], where, was, now)
	}
	var counts [3]int
	pages := map[int]bool{}
	for _, c := range cells {
		switch pages[c.Page] = true; {
		case c.Was == "":
			counts[1]++
		case c.Now == "":
			counts[2]++
		default:
			counts[0]++
		}
	}
	var parts []string
	for i, n := range counts {
		if n > 0 {
			parts = append(parts, verbs[i]+" "+count(n, "cell"))
		}
	}
	return fmt.Sprintf("%s on %d of %s", enumerate(parts), len(pages), count(len(s.sheets), "page"))
}

// listed returns the first of some cells for showing: those that lose a value,
// before those that were empty.
func listed(cells []cellChange) (shown []cellChange) {
	const most = 200
	for _, filled := range []bool{false, true} {
		for _, c := range cells {
			if (c.Was == "") == filled && len(shown) < most {
				c.Was, c.Now = shorten(c.Was, longestCell), shorten(c.Now, longestCell)
				shown = append(shown, c)
			}
		}
	}
	return shown
}
