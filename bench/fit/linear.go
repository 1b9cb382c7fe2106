package main

import (
	"slices"

	"github.com/websift/websift/internal/fitted"
)

// linear says how to fit one weight a feature.
type linear struct {
	loss loss
	// prior holds the weights to start from and to stay near; the others are 0.
	// The bias is nearly free, unless "bias" is among them.
	prior map[string]float32
	// pull is what it costs to leave the prior: a weight that moves by 1 must save pull/2 of loss.
	pull float64
}

func (l linear) fit(features []string, samples []*sample) *fitted.Weights {
	prior := make([]float64, len(features)+1) // the bias is last
	for i, name := range append(slices.Clip(features), "bias") {
		prior[i] = float64(l.prior[name])
	}
	found := minimize(slices.Clone(prior), func(weights, gradient []float64) float64 {
		return l.cost(samples, prior, weights, gradient)
	})
	w := &fitted.Weights{Bias: float32(found[len(features)]), Linear: map[string]float32{}}
	for i, name := range features {
		if found[i] > 1e-4 || found[i] < -1e-4 {
			w.Linear[name] = float32(found[i])
		}
	}
	return w
}

func (l linear) cost(samples []*sample, prior, weights, gradient []float64) (total float64) {
	bias := len(weights) - 1
	for i, weight := range weights {
		pull := l.pull
		if _, held := l.prior["bias"]; i == bias && !held {
			pull /= 100
		}
		gradient[i] = pull * (weight - prior[i])
		total += gradient[i] * (weight - prior[i]) / 2
	}
	var room []float64
	for _, s := range samples {
		n := len(s.rows)
		room = slices.Grow(room[:0], 3*n)[:3*n]
		scores, slopes := room[:n], room[n:2*n]
		for r, row := range s.rows {
			scores[r] = weights[bias]
			for i, value := range row {
				scores[r] += weights[i] * float64(value)
			}
		}
		total += l.loss(s, scores, slopes, room[2*n:])
		for r, row := range s.rows {
			gradient[bias] += slopes[r]
			for i, value := range row {
				gradient[i] += slopes[r] * float64(value)
			}
		}
	}
	return total
}

// minimize is L-BFGS with a backtracking line search.
func minimize(x []float64, cost func(x, gradient []float64) float64) []float64 {
	const rounds, memory = 300, 10
	var past []lesson
	gradient := make([]float64, len(x))
	now := cost(x, gradient)
	for range rounds {
		uphill := newtonStep(gradient, past)
		next, nextGradient, then := x, make([]float64, len(x)), now
		for step := 1.0; step > 1e-12; step /= 2 {
			next = plus(x, -step, uphill)
			if then = cost(next, nextGradient); then <= now-1e-4*step*dot(gradient, uphill) {
				break
			}
		}
		if !(now-then > 1e-8*now) {
			break
		}
		if l := (lesson{plus(next, -1, x), plus(nextGradient, -1, gradient)}); dot(l.moved, l.turned) > 1e-12 {
			past = append(past[max(len(past)-memory, 0):], l)
		}
		x, gradient, now = next, nextGradient, then
	}
	return x
}

// A lesson is a step, and how the gradient changed over it.
type lesson struct{ moved, turned []float64 }

func newtonStep(gradient []float64, past []lesson) []float64 {
	step, shares := gradient, make([]float64, len(past))
	for i, l := range slices.Backward(past) {
		shares[i] = dot(l.moved, step) / dot(l.moved, l.turned)
		step = plus(step, -shares[i], l.turned)
	}
	if len(past) > 0 {
		last := past[len(past)-1]
		step = plus(step, dot(last.moved, last.turned)/dot(last.turned, last.turned)-1, step)
	}
	for i, l := range past {
		step = plus(step, shares[i]-dot(l.turned, step)/dot(l.moved, l.turned), l.moved)
	}
	return step
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// plus returns a + times*b.
func plus(a []float64, times float64, b []float64) []float64 {
	sum := make([]float64, len(a))
	for i := range a {
		sum[i] = a[i] + times*b[i]
	}
	return sum
}
