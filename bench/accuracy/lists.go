package main

import (
	"cmp"
	"slices"
)

// scoreLists teaches each field by all its labels on two pages. On the others
// every item counts, in any order.
func scoreLists(r *run, dir string) ([]float64, error) {
	s, err := readSite(dir)
	if err != nil {
		return nil, err
	}
	whole := func(field string, labels []string) any {
		if !slices.ContainsFunc(s.pages, func(p labelled) bool { return len(p.labels[field]) > 1 }) {
			return labels[0]
		}
		list := make([]any, len(labels))
		for i, label := range labels {
			list[i] = label
		}
		return list
	}
	return r.teachAndTest(s, cmp.Or(r.teach, 2), whole, func(t *tally, where string, labels, got []string) {
		t.given, t.wanted = t.given+len(got), t.wanted+len(labels)
		missing := slices.Clone(labels)
		var extra []string
		for _, item := range got {
			if i := slices.Index(missing, item); i >= 0 {
				missing = slices.Delete(missing, i, i+1)
				t.right++
			} else {
				extra = append(extra, item)
			}
		}
		if len(missing)+len(extra) > 0 {
			const shown = 3
			r.miss("%s: %d missing %.60q, %d extra %.60q", where,
				len(missing), missing[:min(len(missing), shown)], len(extra), extra[:min(len(extra), shown)])
		}
	})
}
