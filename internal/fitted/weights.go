package fitted

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Depth is the most questions that a tree asks.
const Depth = 6

// Weights are what fitting gives. A score is the sum of all their parts.
type Weights struct {
	Bias   float32
	Linear map[string]float32
	Trees  []Tree
}

// A Tree asks the same questions on every path, so that it is scored with no
// branch to mispredict. Answer i is bit i of the leaf's index.
type Tree struct {
	Splits []Split
	Leaves []float32
}

// A Split asks whether a feature is above a value.
type Split struct {
	Feature string
	Above   float32
}

// LeafUnit is the step in which leaves are stored.
const LeafUnit = 1.0 / 1024

// String returns the weights as their file holds them: a part a line, with
// tabs between its fields.
func (w *Weights) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "bias\t%.4g\n", w.Bias)
	for _, name := range slices.Sorted(maps.Keys(w.Linear)) {
		fmt.Fprintf(&b, "weight\t%s\t%.4g\n", name, w.Linear[name])
	}
	for _, tree := range w.Trees {
		b.WriteString("tree\t")
		for _, split := range tree.Splits {
			fmt.Fprintf(&b, "%s>%g\t", split.Feature, split.Above)
		}
		for i, leaf := range tree.Leaves {
			if i > 0 {
				b.WriteByte(' ')
			}
			b.WriteString(strconv.Itoa(int(math.Round(float64(leaf / LeafUnit)))))
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// Parse reads what String writes. Lines that start with # are comments.
func Parse(text string) (*Weights, error) {
	w := &Weights{Linear: map[string]float32{}}
	for n, line := range strings.Split(text, "\n") {
		var err error
		switch fields := strings.Split(strings.TrimSpace(line), "\t"); {
		case fields[0] == "" || fields[0][0] == '#':
		case fields[0] == "bias" && len(fields) == 2:
			w.Bias, err = number(fields[1])
		case fields[0] == "weight" && len(fields) == 3:
			w.Linear[fields[1]], err = number(fields[2])
		case fields[0] == "tree" && len(fields) >= 2 && len(fields) <= Depth+2:
			var tree Tree
			tree, err = parseTree(fields[1:len(fields)-1], fields[len(fields)-1])
			w.Trees = append(w.Trees, tree)
		default:
			err = errors.New("not a bias, a weight or a tree")
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n+1, err)
		}
	}
	return w, nil
}

func parseTree(splits []string, leaves string) (Tree, error) {
	tree := Tree{Splits: make([]Split, len(splits)), Leaves: make([]float32, 0, 1<<len(splits))}
	for i, split := range splits {
		at := strings.LastIndexByte(split, '>')
		above, err := number(split[at+1:])
		if at < 0 || err != nil {
			return tree, fmt.Errorf("%q is not FEATURE>NUMBER", split)
		}
		tree.Splits[i] = Split{split[:at], above}
	}
	for leaf := range strings.SplitSeq(leaves, " ") {
		steps, err := strconv.Atoi(leaf)
		if err != nil {
			return tree, err
		}
		tree.Leaves = append(tree.Leaves, float32(steps)*LeafUnit)
	}
	if len(tree.Leaves) != 1<<len(splits) {
		return tree, fmt.Errorf("%d leaves for %d splits", len(tree.Leaves), len(splits))
	}
	return tree, nil
}

func number(text string) (float32, error) {
	value, err := strconv.ParseFloat(text, 32)
	return float32(value), err
}
