package fitted

// A Feature is one named measure of a T.
type Feature[T any] struct {
	Name string
	Of   func(T) float32
}

// A Table is a model whose features are functions of one thing.
type Table[T any] struct {
	*Model
	features []Feature[T]
}

// NewTable returns the model of that name over the features.
func NewTable[T any](name string, features []Feature[T]) Table[T] {
	return Table[T]{features: features, Model: New(name, func() (names []string) {
		for _, f := range features {
			names = append(names, f.Name)
		}
		return names
	})}
}

// Values measures every feature of a thing.
func (t Table[T]) Values(thing T) []float32 {
	values := make([]float32, len(t.features))
	for i, f := range t.features {
		values[i] = f.Of(thing)
	}
	return values
}

// Rate measures a thing and scores it.
func (t Table[T]) Rate(thing T) float32 { return t.Score(t.Values(thing)) }

// Fill is Values into memory that the caller reuses.
func (t Table[T]) Fill(values []float32, thing T) []float32 {
	values = values[:0]
	for _, f := range t.features {
		values = append(values, f.Of(thing))
	}
	return values
}

// NewBag returns a model whose features are whatever words its file lists. Ask
// its Scorer for each word's Weight.
func NewBag(name string) *Model { return New(name, func() []string { return nil }) }
