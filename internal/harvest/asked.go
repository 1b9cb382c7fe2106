package harvest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/record"
)

// Fields that are asked for by name may stand in the list or on its rows' pages.

// askOfList adds the rows' link to what is asked, and returns what the user did ask for.
func (l *learner) askOfList() (asked []induce.Wanted) {
	if asked = l.Fields; asked == nil {
		return nil
	}
	if l.List = cmp.Or(l.List, "1"); l.Details && !slices.ContainsFunc(asked, func(w induce.Wanted) bool { return w.Name == "url" }) {
		l.Fields = append(slices.Clip(asked), induce.Wanted{Name: "url"})
	}
	return asked
}

// askOfDetails leaves for the rows' pages what some rows lack. It reports false if that is nothing.
func (l *learner) askOfDetails(asked []induce.Wanted) bool {
	if asked == nil {
		return true
	}
	l.Fields = slices.DeleteFunc(slices.Clone(asked), func(w induce.Wanted) bool {
		return !slices.ContainsFunc(l.rows, func(row record.Object) bool { return row.Key(w.Name) == "" })
	})
	return len(l.Fields) > 0
}

func namesOf(asked []induce.Wanted) string {
	var names []string
	for _, w := range asked {
		names = append(names, w.Name)
	}
	return strings.Join(names, ",")
}
