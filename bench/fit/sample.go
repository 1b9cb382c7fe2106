package main

import (
	"hash/crc32"
	"iter"
	"math"
	"net/url"
	"slices"

	"golang.org/x/net/publicsuffix"
)

// A sample is the candidates of one decision, such as the links of a page.
type sample struct {
	site string
	// rows holds each candidate's value for each feature.
	rows [][]float32
	// truth is 1 for a right candidate and 0 for a wrong one. yesOrNo takes shares too.
	truth []float32
	// weights says how much each row counts; nil is 1 each. A pick counts as its first row.
	weights []float32
}

func (s *sample) weight(row int) float64 {
	if s.weights == nil {
		return 1
	}
	return float64(s.weights[row])
}

// A loss says how wrong the scores of a sample are, and fills in its slope
// and curvature at each of them.
type loss func(s *sample, scores, slopes, curves []float64) float64

// yesOrNo is the logistic loss: each row is judged by itself.
func yesOrNo(s *sample, scores, slopes, curves []float64) (total float64) {
	for i, score := range scores {
		chance, truth, weight := 1/(1+math.Exp(-score)), float64(s.truth[i]), s.weight(i)
		slopes[i], curves[i] = weight*(chance-truth), weight*chance*(1-chance)
		total += weight * (max(score, 0) - truth*score - math.Log(max(chance, 1-chance)))
	}
	return total
}

// pickOne is the softmax loss: any right row should have the best score.
// A sample with no right row teaches nothing.
func pickOne(s *sample, scores, slopes, curves []float64) float64 {
	if !slices.Contains(s.truth, 1) {
		clear(slopes)
		clear(curves)
		return 0
	}
	return softmax(s, scores, slopes, curves, math.Inf(-1))
}

// pickOneOrNone is pickOne with a further rival of score 0, which is right where no row is.
func pickOneOrNone(s *sample, scores, slopes, curves []float64) float64 {
	return softmax(s, scores, slopes, curves, 0)
}

func softmax(s *sample, scores, slopes, curves []float64, none float64) float64 {
	if len(scores) == 0 {
		return 0
	}
	top := max(slices.Max(scores), none)
	odds := func(score float64) float64 { return math.Exp(score-top) + 1e-300 }
	all, right := odds(none), 0.0
	for i, score := range scores {
		all += odds(score)
		right += odds(score) * float64(s.truth[i])
	}
	if right == 0 {
		right = odds(none)
	}
	weight := s.weight(0)
	for i, score := range scores {
		chance := odds(score) / all
		slopes[i] = weight * (chance - odds(score)*float64(s.truth[i])/right)
		curves[i] = weight * chance * (1 - chance)
	}
	return weight * math.Log(all/right)
}

// best returns the row with the highest score, and that score; -1 if there is no row.
func (s *sample) best(score func([]float32) float32) (row int, top float32) {
	row = -1
	for i, values := range s.rows {
		if got := score(values); row < 0 || got > top {
			row, top = i, got
		}
	}
	return row, top
}

// foldsOf yields the items to fit to and the items to judge, once a fold. A
// site is never on both sides, and its fold depends on its name alone.
func foldsOf[T any](folds int, items []T, site func(T) string) iter.Seq2[[]T, []T] {
	return func(yield func(train, test []T) bool) {
		for fold := range folds {
			var train, test []T
			for _, item := range items {
				if foldOf(site(item), folds) == fold {
					test = append(test, item)
				} else {
					train = append(train, item)
				}
			}
			if len(test) > 0 && !yield(train, test) {
				return
			}
		}
	}
}

func foldOf(site string, folds int) int { return int(crc32.ChecksumIEEE([]byte(site)) % uint32(folds)) }

func sampleSite(s *sample) string { return s.site }

// siteOf returns the registered domain of an address, or else the address.
func siteOf(address string) string {
	if u, err := url.Parse(address); err == nil {
		if site, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil {
			return site
		}
	}
	return address
}
