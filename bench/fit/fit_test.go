package main

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/websift/websift/internal/fitted"
)

var toyFeatures = []string{"a", "b", "noise"}

// toySamples have four rows each; rule says which is right.
func toySamples(rule func(rows [][]float32, i int) bool) (samples []*sample) {
	random := rand.New(rand.NewPCG(3, 4))
	for n := range 400 {
		s := &sample{site: fmt.Sprint(n % 20)}
		for range 4 {
			s.rows = append(s.rows, []float32{random.Float32(), random.Float32(), random.Float32()})
		}
		for i := range s.rows {
			s.truth = append(s.truth, fitted.Flag(rule(s.rows, i)))
		}
		samples = append(samples, s)
	}
	return samples
}

func TestLinearPickFindsTheRuleOnOtherSites(t *testing.T) {
	samples := toySamples(func(rows [][]float32, i int) bool {
		best, _ := (&sample{rows: rows}).best(func(row []float32) float32 { return 2*row[0] - row[1] })
		return best == i
	})
	right := float32(0)
	for train, test := range foldsOf(3, samples, sampleSite) {
		scorer := linear{loss: pickOne, pull: 0.1}.fit(toyFeatures, train).Bind(toyFeatures)
		for _, s := range test {
			row, _ := s.best(scorer.Score)
			right += s.truth[row]
		}
	}
	if right < 380 {
		t.Errorf("%v of 400 are right", right)
	}
	held := linear{loss: pickOne, pull: 1e6, prior: map[string]float32{"noise": 3}}.fit(toyFeatures, samples)
	if got := held.Linear["noise"]; got < 2.99 || got > 3 {
		t.Errorf("a strong prior of 3 became %v", got)
	}
}

func TestTreesLearnWhatNoLineParts(t *testing.T) {
	samples := toySamples(func(rows [][]float32, i int) bool { return rows[i][0] > 0.3 != (rows[i][1] > 0.6) })
	options := boosted{loss: yesOrNo, trees: 40, depth: 3, rate: 0.3, pull: 1, rows: 500, share: 1}
	text := options.fit(toyFeatures, samples[:300]).String()
	if again := options.fit(toyFeatures, samples[:300]).String(); again != text {
		t.Error("a second fit gave other weights")
	}
	stored, err := fitted.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	scorer, right := stored.Bind(toyFeatures), 0
	for _, s := range samples[300:] {
		for i, row := range s.rows {
			if fitted.Flag(scorer.Score(row) > 0) == s.truth[i] {
				right++
			}
		}
	}
	if right < 380 {
		t.Errorf("%d of 400 are right", right)
	}
}
