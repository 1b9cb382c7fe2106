package syntax

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/record"
)

var omitName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[a-zA-Z][\w-]*|(?:[a-zA-Z][\w-]*)?\.[\pL\w-]+)$`)
})

// CanOmit reports whether omit= can hold a name: TAG, .CLASS or TAG.CLASS.
func CanOmit(name string) bool { return omitName().MatchString(name) }

// OmittedNames returns the names in omit=.
func (b Binding) OmittedNames() (names []string) {
	for name := range strings.FieldsFuncSeq(b.Omit, func(r rune) bool { return r == ',' }) {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

func omitFault(b Binding) (message, hint string) {
	switch of := b.RecordType(); {
	case b.Omit == "":
	case of != record.Text && of != record.Markdown:
		return "omit has no effect on type=" + of.String(), "it needs text or type=markdown"
	case slices.ContainsFunc(b.OmittedNames(), func(name string) bool { return !CanOmit(name) }):
		return "omit lists tags and classes, and no other selectors", `write it as omit="aside, div.promo, .share"`
	}
	return "", ""
}
