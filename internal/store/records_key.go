package store

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/websift/websift/internal/address"
	"github.com/websift/websift/internal/record"
)

// Keying says what identifies a page's records from one run to the next.
type Keying struct {
	// Field is the one that does. By default that is a row's link.
	Field string
	// Rows says that the records are rows of a list, even where a page has
	// only one. Otherwise a page's only record is known by the page's address.
	Rows bool
}

// A row is a record, or an item of its list, on the way into or out of the table.
type row struct {
	fields record.Object
	// text is the fields as JSON.
	text string
	// key is "" while nothing but its values identifies it.
	key string

	id, version     int64
	position, place int
	crawl           int64
	left, gone      bool
}

func rowsOf(objects []record.Object) (rows []*row) {
	for _, fields := range objects {
		rows = append(rows, &row{fields: fields, text: encodeFields(fields)})
	}
	return rows
}

func (r *row) digest() int64 { return int64(xxhash.Sum64String(r.text)) }

func (r *row) live() bool { return !r.left && !r.gone }

// object reads a stored row's fields on first use: most rows never need it.
func (r *row) object() record.Object {
	if r.fields == nil {
		_ = r.fields.UnmarshalJSON([]byte(r.text)) // we wrote it
	}
	return r.fields
}

// keyField returns the field that identifies rows of a shape, or "".
func (k Keying) keyField(shape record.Shape) string {
	if k.Field != "" || !k.Rows {
		return k.Field
	}
	return shape.Link()
}

// KeyOf returns a field's value as a key. A link loses the tracking and session
// parameters that differ from run to run.
func KeyOf(fields record.Object, field string) string {
	key := fields.Key(field)
	if !strings.ContainsAny(key, "?;") {
		return key
	}
	link, fragment, hasFragment := strings.Cut(key, "#")
	tidy, ok := address.Normalize(link)
	if !ok || len(tidy.String()) >= len(link) {
		return key
	}
	if hasFragment {
		return tidy.String() + "#" + fragment
	}
	return tidy.String()
}

// giveKeys keys each row by a field's value, unless another row has that too.
func giveKeys(rows []*row, field string) {
	uses := map[string]int{}
	for _, r := range rows {
		r.key = KeyOf(r.fields, field)
		uses[r.key]++
	}
	for _, r := range rows {
		if uses[r.key] > 1 {
			r.key = ""
		}
	}
}

// contentKey is the key of a row that has no field for one. It stays when the values change.
func contentKey(source string, r *row, position int) string {
	return fmt.Sprintf("%s#%08x", source, uint32(r.digest())+uint32(position))
}

// pair returns for each of a page's rows the stored one that it is, or nil.
// Equal values tell best, then equal keys, then likeness.
func pair(stored, rows []*row, field string) []*row {
	partners, taken := make([]*row, len(rows)), map[*row]bool{}
	by := func(ofStored, ofRow func(*row) string) {
		free := map[string][]*row{}
		for _, s := range stored {
			if !taken[s] {
				free[ofStored(s)] = append(free[ofStored(s)], s)
			}
		}
		for i, r := range rows {
			if mark := ofRow(r); partners[i] == nil && mark != "" && len(free[mark]) > 0 {
				partners[i], free[mark] = free[mark][0], free[mark][1:]
				taken[partners[i]] = true
			}
		}
	}
	text, key := func(r *row) string { return r.text }, func(r *row) string { return r.key }
	if by(text, text); len(taken) == len(rows) {
		return partners
	}
	if by(key, key); field != "" {
		by(func(s *row) string { return KeyOf(s.object(), field) }, key) // keyed otherwise when it was stored
	}
	const mostComparisons = 1_000_000
	budget := mostComparisons
	for i, r := range rows {
		if partners[i] != nil || r.key != "" {
			continue
		}
		best := 0.0
		for j := 0; j < len(stored) && budget > 0; j++ {
			if s := stored[j]; !taken[s] && s.live() {
				if share := likeness(s.object(), r.fields); share > best {
					partners[i], best = s, share
				}
			}
			budget--
		}
		taken[partners[i]] = true
	}
	return partners
}

// likeness is above 0 if two rows without keys are probably one. The first
// field is usually a name, so where it differs nearly all else must agree.
func likeness(a, b record.Object) float64 {
	same, filled, sameName := 0, 0, false
	for _, field := range b {
		other, _ := a.Get(field.Name)
		if record.Absent(field.Value) && record.Absent(other) {
			continue
		}
		if filled++; reflect.DeepEqual(field.Value, other) {
			same, sameName = same+1, sameName || filled == 1
		}
	}
	if sameName && 3*same >= filled || same >= 3 && 4*same >= 3*filled {
		return float64(same) / float64(filled)
	}
	return 0
}
