package fitted

import "math"

// A Scorer is weights bound to an order of features.
type Scorer struct {
	// Stale lists the features that have weights but no longer exist. They count as 0.
	Stale []string

	bias   float32
	linear []float32
	named  map[string]float32
	trees  []boundTree
}

type boundTree struct {
	features [Depth]uint16
	above    [Depth]float32
	leaves   [1 << Depth]float32
}

// Bind prepares the weights for values that come in the order of features.
func (w *Weights) Bind(features []string) *Scorer {
	s := &Scorer{bias: w.Bias, named: w.Linear, trees: make([]boundTree, len(w.Trees))}
	places := make(map[string]int, len(features))
	for i, name := range features {
		places[name] = i
	}
	if len(w.Linear) > 0 {
		s.linear = make([]float32, len(features))
	}
	for name, weight := range w.Linear {
		if i, ok := places[name]; ok {
			s.linear[i] = weight
		} else if features != nil {
			s.Stale = append(s.Stale, name)
		}
	}
	never := float32(math.Inf(1))
	for t, tree := range w.Trees {
		bound := &s.trees[t]
		copy(bound.leaves[:], tree.Leaves)
		for level := range Depth {
			bound.above[level] = never
		}
		for level, split := range tree.Splits {
			if i, ok := places[split.Feature]; ok {
				bound.features[level], bound.above[level] = uint16(i), split.Above
				continue
			}
			if s.Stale = append(s.Stale, split.Feature); split.Above < 0 {
				bound.above[level] = -never
			}
		}
	}
	return s
}

// Score combines one value for each feature.
func (s *Scorer) Score(values []float32) float32 {
	sum := s.bias
	for i, weight := range s.linear {
		sum += float32(weight * values[i]) // rounded, so that no processor fuses the two and differs
	}
	for i := range s.trees {
		t := &s.trees[i]
		leaf := bit(values[t.features[0]] > t.above[0]) |
			bit(values[t.features[1]] > t.above[1])<<1 |
			bit(values[t.features[2]] > t.above[2])<<2 |
			bit(values[t.features[3]] > t.above[3])<<3 |
			bit(values[t.features[4]] > t.above[4])<<4 |
			bit(values[t.features[5]] > t.above[5])<<5
		sum += t.leaves[leaf%(1<<Depth)]
	}
	return sum
}

// Weight returns the linear weight of a name, or 0.
func (s *Scorer) Weight(name []byte) float32 { return s.named[string(name)] }

func bit(set bool) (b uint8) {
	if set {
		b = 1
	}
	return b
}

// Flag returns the value of a feature that is either true or false.
func Flag(set bool) float32 { return float32(bit(set)) }

// Chance turns log-odds into a probability.
func Chance(score float32) float32 { return float32(1 / (1 + math.Exp(-float64(score)))) }
