package drift

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A Baseline is a template and what it found in the past. It is safe for
// concurrent use.
type Baseline struct {
	program *match.Program
	// all says that a page gives every match, not the first.
	all    bool
	fields []field

	entries  []*entry
	bySource map[string]*entry
	// byKey holds the entries that have a value, in any field.
	byKey map[string][]*entry
	past  map[string]*past // by path
}

// An entry is what one page gave.
type entry struct {
	source  string
	records []record.Object
}

// past is what is known of one field.
type past struct {
	tally
	form    form
	samples []leaf
}

// likeness says how near a value comes to some of the field's earlier ones.
func (p *past) likeness(l leaf) (best float64) {
	for _, sample := range p.samples {
		best = max(best, closeness(sample, l))
	}
	return best
}

// NewBaseline studies earlier records, of which there may be none. With all, or
// if a page has several records, pages are matched as by match --all.
func NewBaseline(program *match.Program, records []record.Record, all bool) (*Baseline, error) {
	b := &Baseline{
		program: program, fields: fieldsOf(program.Shape()),
		bySource: map[string]*entry{}, byKey: map[string][]*entry{}, past: map[string]*past{},
	}
	keep := conversions(program.Template().Nodes)
	keys := lastKeys(program.Template().Nodes, "", "", map[string]string{})
	for i, f := range b.fields {
		b.fields[i].converter, b.fields[i].lastKey = newConverter(keep[f.path]), keys[f.path]
	}
	canRepeat := !syntax.HasSegments(program.Template().Nodes)
	b.all = all && canRepeat
	var conformed []record.Object
	for i, r := range records {
		fields, err := conform(program.Shape(), r.Fields)
		if err != nil {
			return nil, fmt.Errorf("the record of %s: %w", r.Source, err)
		}
		if record.Absent(fields) { // a page that did not match, or a stray row
			continue
		}
		conformed = append(conformed, fields)
		if e := b.bySource[r.Source]; e != nil && canRepeat && r.Source != "" && (all || records[i-1].Source == r.Source) {
			e.records, b.all = append(e.records, fields), true
			continue
		}
		b.bySource[r.Source] = &entry{r.Source, []record.Object{fields}}
		b.entries = append(b.entries, b.bySource[r.Source])
	}
	if len(records) > 0 && len(conformed) == 0 {
		return nil, errors.New("the records have a value in none of the template's fields: " + strings.Join(names(program.Shape()), ", "))
	}
	b.study(conformed)
	return b, nil
}

func (b *Baseline) topFields() []field {
	return slices.DeleteFunc(slices.Clone(b.fields), field.inRows)
}

// Unknown returns the fields that the earlier records do not speak of.
func (b *Baseline) Unknown() (names []string) {
	for _, f := range b.topFields() {
		if len(b.entries) > 0 && b.past[f.path].owners == 0 {
			names = append(names, f.Name)
		}
	}
	return names
}

// followed returns the paths of the fields that another template fills.
func (b *Baseline) followed() (paths []string) {
	for _, f := range b.fields {
		if f.Kind == record.Followed {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// partsOf returns a field and all fields inside it.
func (b *Baseline) partsOf(whole field) []field {
	return slices.DeleteFunc(slices.Clone(b.fields), func(f field) bool {
		return len(f.steps) < len(whole.steps) || !slices.Equal(f.steps[:len(whole.steps)], whole.steps)
	})
}

func names(shape record.Shape) (names []string) {
	for _, column := range shape {
		names = append(names, column.Name)
	}
	return names
}

// studied bounds the records from which forms and rates are taken. All are paired.
const studied = 2000

func (b *Baseline) study(records []record.Object) {
	records = spread(records, studied)
	for _, f := range b.fields {
		leaves := f.leaves(records)
		p := &past{form: formOf(leaves), samples: spread(leaves, mostValues)}
		for _, l := range leaves {
			p.count(l)
		}
		b.past[f.path] = p
		for _, e := range b.entries {
			for _, l := range f.leaves(e.records) {
				if known := b.byKey[l.key]; len(known) == 0 || known[len(known)-1] != e {
					b.byKey[l.key] = append(known, e)
				}
			}
		}
	}
	for _, f := range b.fields {
		p := b.past[f.path]
		for _, owner := range f.owners(records) {
			p.add(b, f, owner, true)
		}
		p.fitting = p.form.fitting()
	}
}

// A tally sums up one field over many records.
type tally struct {
	// owners counts the records or rows that speak of the field, filled those
	// that have a value, and several those that have more than one.
	owners, filled, several int
	values, fitting         int
	byKey                   map[string]int
	// borrowed counts the values that belong to another field, by its path.
	borrowed map[string]int

	sample          any
	commonest, odd  leaf
	borrowedExample leaf
}

func (t *tally) count(l leaf) {
	const mostKeys = 50_000
	if t.byKey == nil {
		t.byKey = map[string]int{}
	}
	if t.values++; len(t.byKey) < mostKeys || t.byKey[l.key] > 0 {
		t.byKey[l.key]++
	}
	if t.byKey[l.key] > t.byKey[t.commonest.key] || t.values == 1 {
		t.commonest = l
	}
}

// add counts one owner of the field. The values of the past are counted already.
func (t *tally) add(b *Baseline, f field, owner record.Object, isPast bool) {
	value, said := owner.Get(f.Name)
	if !said {
		return
	}
	if t.owners++; record.Absent(value) {
		return
	}
	if t.filled++; t.sample == nil {
		t.sample = value
	}
	if len(itemsOf(value)) > 1 {
		t.several++
	}
	for _, l := range f.leavesIn(owner) {
		if lender := b.lender(f, l, owner, isPast); lender != "" {
			if t.borrowed == nil {
				t.borrowed, t.borrowedExample = map[string]int{}, l
			}
			t.borrowed[lender]++
		}
		if isPast {
			continue
		}
		if t.count(l); b.past[f.path].form.fits(l) {
			t.fitting++
		} else if t.odd.value == nil {
			t.odd = l
		}
	}
}

// lender returns the field that a value seems to belong to instead, or "": one
// that has it in the same record, or that used to have it when f never did.
func (b *Baseline) lender(f field, l leaf, owner record.Object, isPast bool) string {
	const shortest = 3
	own := b.past[f.path].byKey[l.key]
	if isPast {
		own-- // itself
	}
	for _, other := range b.fields {
		if other.path == f.path {
			continue
		}
		if own <= 0 && len(l.key) >= shortest && b.past[other.path].byKey[l.key] > 0 {
			return other.path
		}
		isSibling := strings.TrimSuffix(other.path, other.Name) == strings.TrimSuffix(f.path, f.Name)
		if value, _ := owner.Get(other.Name); isSibling && other.Kind == record.Scalar && value == l.value &&
			(isPast || b.past[other.path].likeness(l) >= b.past[f.path].likeness(l)) {
			return other.path
		}
	}
	return ""
}
