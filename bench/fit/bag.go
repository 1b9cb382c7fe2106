package main

import (
	"math"
	"math/rand/v2"

	"github.com/websift/websift/internal/fitted"
)

// A bagRow is the words of one thing to judge, each counting for share.
type bagRow struct {
	site                 string
	words                []int32
	share, truth, weight float32
}

// A vocabulary numbers words.
type vocabulary struct {
	numbers map[string]int32
	words   []string
}

func (v *vocabulary) number(word []byte) int32 {
	n, known := v.numbers[string(word)]
	if !known {
		if v.numbers == nil {
			v.numbers = map[string]int32{}
		}
		n, v.words = int32(len(v.words)), append(v.words, string(word))
		v.numbers[string(word)] = n
	}
	return n
}

// bag says how to fit one weight a word, by AdaGrad on the logistic loss.
type bag struct {
	// sites is how many must use a word, so that none is a site's own.
	sites int
	rate  float32
	// calm slows the first steps, and so keeps the weights of rare words small.
	calm   float32
	rounds int
}

// fit takes rows in which those of one site stand together.
func (o bag) fit(v *vocabulary, rows []bagRow) *fitted.Weights {
	sites, lastSite := make([]int, len(v.words)), make([]string, len(v.words))
	for _, row := range rows {
		for _, word := range row.words {
			if lastSite[word] != row.site {
				sites[word], lastSite[word] = sites[word]+1, row.site
			}
		}
	}
	weights, squares := make([]float32, len(v.words)), make([]float32, len(v.words))
	var bias, biasSquare float32
	step := func(weight, square *float32, slope float32) {
		*square += slope * slope
		*weight -= o.rate * slope / float32(math.Sqrt(float64(*square+o.calm)))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range o.rounds {
		for _, r := range random.Perm(len(rows)) {
			row, sum := &rows[r], float32(0)
			for _, word := range row.words {
				sum += weights[word]
			}
			slope := row.weight * (fitted.Chance(bias+sum*row.share) - row.truth)
			step(&bias, &biasSquare, 4*slope)
			for _, word := range row.words {
				if sites[word] >= o.sites {
					step(&weights[word], &squares[word], slope*row.share)
				}
			}
		}
	}
	const unit = 0.01
	w := &fitted.Weights{Linear: map[string]float32{}}
	for word, weight := range weights {
		if steps := math.Round(float64(weight / unit)); math.Abs(steps) >= 2 {
			w.Linear[v.words[word]] = float32(steps * unit)
		}
	}
	return w
}
