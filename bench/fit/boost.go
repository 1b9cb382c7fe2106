package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/websift/websift/internal/fitted"
)

// boosted says how to fit trees by gradient boosting.
type boosted struct {
	loss         loss
	trees, depth int
	// rate is the share of each tree's correction that is taken.
	rate float64
	// pull shrinks leaves that little weight falls into.
	pull float64
	// rows is about how many rows choose a tree's splits, those most wrong first; 0 is all.
	rows int
	// share is the share of the features that a tree may ask about; 0 is a half.
	share float64
}

const bins = 32

// A booster holds the rows of all samples end to end.
type booster struct {
	boosted
	random *rand.Rand
	// A value's bin is how many of its feature's cuts it is above.
	cuts    [][]float32
	columns [][]uint8

	scores, slopes, curves []float64
}

func (o boosted) fit(features []string, samples []*sample) *fitted.Weights {
	b := &booster{boosted: o, random: rand.New(rand.NewPCG(1, 2))}
	b.bin(len(features), samples)
	w := &fitted.Weights{}
	for range o.trees {
		at := 0
		for _, s := range samples {
			end := at + len(s.rows)
			o.loss(s, b.scores[at:end], b.slopes[at:end], b.curves[at:end])
			at = end
		}
		splits := b.chooseSplits()
		tree := fitted.Tree{Leaves: b.fitLeaves(splits)}
		for _, s := range splits {
			tree.Splits = append(tree.Splits, fitted.Split{Feature: features[s.feature], Above: b.cuts[s.feature][s.cut]})
		}
		w.Trees = append(w.Trees, tree)
	}
	return w
}

func (b *booster) bin(features int, samples []*sample) {
	var rows [][]float32
	for _, s := range samples {
		rows = append(rows, s.rows...)
	}
	b.scores, b.slopes, b.curves = make([]float64, len(rows)), make([]float64, len(rows)), make([]float64, len(rows))
	for f := range features {
		var values []float32
		for i := 0; i < len(rows); i += len(rows)/10000 + 1 {
			values = append(values, rows[i][f])
		}
		b.cuts, b.columns = append(b.cuts, cutsOf(values)), append(b.columns, make([]uint8, len(rows)))
	}
	for i, row := range rows {
		for f, value := range row {
			bin := uint8(0)
			for _, cut := range b.cuts[f] {
				if value <= cut {
					break
				}
				bin++
			}
			b.columns[f][i] = bin
		}
	}
}

// cutsOf parts values into bins of like size. A value that many rows share
// takes one bin, and leaves the others to the rest.
func cutsOf(values []float32) (cuts []float32) {
	slices.Sort(values)
	for at := 0; len(cuts) < bins-1; {
		at += max((len(values)-at)/(bins-len(cuts)), 1)
		for at < len(values) && values[at] == values[at-1] {
			at++
		}
		if at >= len(values) {
			break
		}
		// Few digits keep the files small.
		short, _ := strconv.ParseFloat(strconv.FormatFloat(float64(values[at-1]+values[at])/2, 'g', 3, 32), 32)
		cuts = append(cuts, float32(short))
	}
	return slices.Compact(cuts)
}

type split struct{ feature, cut int }

type sums struct{ slope, curve float32 }

// drawRows picks rows with a chance that grows with their error, and scales
// them up to stand for those passed over.
func (b *booster) drawRows() (rows []int32, drawn []sums) {
	size := func(i int) float64 { return math.Abs(b.slopes[i]) + b.curves[i] }
	total := 0.0
	for i := range b.slopes {
		total += size(i)
	}
	for i := range b.slopes {
		chance := 1.0
		if b.rows > 0 {
			chance = min(size(i)*float64(b.rows)/total, 1)
		}
		if b.random.Float64() < chance {
			rows, drawn = append(rows, int32(i)), append(drawn, sums{float32(b.slopes[i] / chance), float32(b.curves[i] / chance)})
		}
	}
	return rows, drawn
}

func (b *booster) chooseSplits() (splits []split) {
	rows, drawn := b.drawRows()
	var features []int
	var columns [][]uint8
	for f, column := range b.columns {
		if len(b.cuts[f]) > 0 && b.random.Float64() < cmp.Or(b.share, 0.5) {
			picked := make([]uint8, len(rows))
			for i, row := range rows {
				picked[i] = column[row]
			}
			features, columns = append(features, f), append(columns, picked)
		}
	}
	leaves := make([]uint8, len(rows))
	histogram := new([1 << fitted.Depth][bins]sums)
	for level := 0; level < b.depth && len(features) > 0; level++ {
		best, bestGain, bestColumn := split{}, float32(-1), columns[0]
		for c, column := range columns {
			clear(histogram[:1<<level])
			for i, bin := range column {
				cell := &histogram[leaves[i]%(1<<fitted.Depth)][bin%bins]
				cell.slope += drawn[i].slope
				cell.curve += drawn[i].curve
			}
			if cut, gain := b.bestCut(histogram[:1<<level], len(b.cuts[features[c]])); gain > bestGain {
				best, bestGain, bestColumn = split{features[c], cut}, gain, column
			}
		}
		splits = append(splits, best)
		markAbove(leaves, bestColumn, best.cut, level)
	}
	return splits
}

func markAbove(leaves, column []uint8, cut, level int) {
	for i, bin := range column {
		leaves[i] |= (uint8(cut) - bin) >> 7 << level
	}
}

func (b *booster) bestCut(histogram [][bins]sums, cuts int) (cut int, gain float32) {
	var gains [bins]float32
	pull := float32(b.pull) + 1e-6
	for leaf := range histogram {
		var all, below sums
		for _, cell := range histogram[leaf][:cuts+1] {
			all = sums{all.slope + cell.slope, all.curve + cell.curve}
		}
		for c, cell := range histogram[leaf][:cuts] {
			below = sums{below.slope + cell.slope, below.curve + cell.curve}
			above := sums{all.slope - below.slope, all.curve - below.curve}
			gains[c] += below.slope*below.slope/(below.curve+pull) + above.slope*above.slope/(above.curve+pull)
		}
	}
	gain = slices.Max(gains[:cuts])
	return slices.Index(gains[:cuts], gain), gain
}

// fitLeaves takes a Newton step in each leaf, over all rows.
func (b *booster) fitLeaves(splits []split) []float32 {
	leaves := make([]uint8, len(b.scores))
	for level, s := range splits {
		markAbove(leaves, b.columns[s.feature], s.cut, level)
	}
	var slopes, curves [1 << fitted.Depth]float64
	for i, leaf := range leaves {
		slopes[leaf] += b.slopes[i]
		curves[leaf] += b.curves[i]
	}
	values := make([]float32, 1<<len(splits))
	for leaf := range values {
		values[leaf] = float32(math.Round(-b.rate*slopes[leaf]/(curves[leaf]+b.pull+1e-6)/fitted.LeafUnit) * fitted.LeafUnit)
	}
	for i, leaf := range leaves {
		b.scores[i] += float64(values[leaf])
	}
	return values
}
