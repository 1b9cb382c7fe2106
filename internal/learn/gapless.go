package learn

import "github.com/websift/websift/internal/record"

// GaplessField is Field for a caller whose lists of Spots skip no item, as typed
// lists do not. What lies between or before the Spots is then no item.
func GaplessField(name string, pages []*Page, examples []record.Record, options Options) (FieldReport, error) {
	sheets, err := pair(pages, examples)
	if err != nil {
		return FieldReport{}, err
	}
	t, err := newTask(name, name, sheets, options)
	if err != nil {
		return FieldReport{}, err
	}
	t.isPointed = false
	return t.report(t.solve(), sheets), nil
}
