package product

import (
	"cmp"
	"math"
	"slices"

	"github.com/websift/websift/internal/layout"
)

// cull clusters the quotes by price likelihood and distance, and takes the
// price from those in a small, far and unlikely cluster. It returns them as
// they were. A quote that only a merge brought in is dropped whole.
func (f *finder) cull(quotes []quote, pricePath uint32) (kept, culled []quote) {
	const fewest = 6 // quotes; fewer have no "usual"
	points := make([]point, 0, len(quotes))
	for _, o := range quotes {
		if o.price != nil {
			points = append(points, observe(o))
		}
	}
	if len(points) < fewest || f.Without&StageCull != 0 {
		return quotes, nil
	}
	outlier, next, kept := outliers(points), 0, quotes[:0]
	for _, o := range quotes {
		if o.price != nil {
			next++
			if outlier[next-1] && !f.isLegitimate(o, pricePath) {
				culled = append(culled, o)
				if o.merged {
					continue
				}
				o = quote{item: o.item}
			}
		}
		kept = append(kept, o)
	}
	return kept, culled
}

// isLegitimate spares an unusual price that has other evidence for it.
func (f *finder) isLegitimate(o quote, pricePath uint32) bool {
	if p := f.declaredAs(o.name); p != nil && p.asks(o.price) {
		return true
	}
	return o.price.path == pricePath || o.listPrice != nil || o.price.marked && o.price.hints&layout.SaysPrice != 0 && o.price.role == rolePrice
}

type point struct{ likelihood, distance float64 }

func observe(o quote) point {
	const edgesPerUnit = 20 // brings distances to the scale of likelihoods
	return point{o.chance, float64(o.distance) / edgesPerUnit}
}

func (p point) from(q point) float64 {
	return math.Hypot(p.likelihood-q.likelihood, p.distance-q.distance)
}

// outliers marks the points of clusters that are small, far from the largest
// one, and less price-like than it.
func outliers(points []point) []bool {
	const k, smallShare, far, lessLikely = 3, 0.2, 0.2, 0.1
	centres, cluster := kMeans(points, k)
	sizes := make([]int, len(centres))
	for _, c := range cluster {
		sizes[c]++
	}
	usual := centres[slices.Index(sizes, slices.Max(sizes))]
	marks := make([]bool, len(points))
	for i, c := range cluster {
		marks[i] = float64(sizes[c]) <= smallShare*float64(len(points)) && centres[c].from(usual) > far &&
			centres[c].likelihood < usual.likelihood-lessLikely
	}
	return marks
}

// kMeans is Lloyd's algorithm. It seeds with the median point and then the
// farthest ones, so that the same input always gives the same clusters.
func kMeans(points []point, k int) (centres []point, cluster []int) {
	const mostRounds = 20
	sorted := slices.SortedFunc(slices.Values(points), func(a, b point) int {
		return cmp.Or(cmp.Compare(a.likelihood, b.likelihood), cmp.Compare(a.distance, b.distance))
	})
	centres = []point{sorted[len(sorted)/2]}
	for len(centres) < k {
		centres = append(centres, slices.MaxFunc(sorted, func(a, b point) int {
			return cmp.Compare(a.from(centres[nearest(centres, a)]), b.from(centres[nearest(centres, b)]))
		}))
	}
	cluster = make([]int, len(points))
	for round, moved := 0, true; moved && round < mostRounds; round++ {
		moved = round == 0
		sums, sizes := make([]point, k), make([]float64, k)
		for i, p := range points {
			c := nearest(centres, p)
			moved, cluster[i] = moved || c != cluster[i], c
			sums[c], sizes[c] = point{sums[c].likelihood + p.likelihood, sums[c].distance + p.distance}, sizes[c]+1
		}
		for c, size := range sizes {
			if size > 0 {
				centres[c] = point{sums[c].likelihood / size, sums[c].distance / size}
			}
		}
	}
	return centres, cluster
}

func nearest(centres []point, p point) (best int) {
	for c := 1; c < len(centres); c++ {
		if p.from(centres[c]) < p.from(centres[best]) {
			best = c
		}
	}
	return best
}
