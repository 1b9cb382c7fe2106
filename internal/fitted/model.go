// Package fitted scores named features with weights that were fitted to
// labelled pages: a linear sum, plus small boosted trees.
//
// Each model is one text file in weights/, which bench/fit writes. Features
// are tied to weights by name, so a new feature counts for nothing until the
// next refit, and their order in the code is free.
package fitted

import (
	"embed"
	"fmt"
	"sync"
	"sync/atomic"
)

//go:embed weights
var files embed.FS

// A Model is a set of features and the weights that combine them. It is safe
// for concurrent use.
type Model struct {
	name     string
	features func() []string
	load     sync.Once
	scorer   atomic.Pointer[Scorer]
}

// New returns the model whose weights are in weights/NAME.txt. Nothing is read
// before the first score. A model with no file yet scores everything 0.
func New(name string, features func() []string) *Model {
	return &Model{name: name, features: sync.OnceValue(features)}
}

// Name returns the name of the model's file, without its extension.
func (m *Model) Name() string { return m.name }

// Features returns the names of the values that Score takes, in their order.
func (m *Model) Features() []string { return m.features() }

// Score returns the log-odds, or the rank among rivals, of one value for each feature.
func (m *Model) Score(values []float32) float32 { return m.Scorer().Score(values) }

// Scorer returns the weights in use.
func (m *Model) Scorer() *Scorer {
	m.load.Do(func() {
		text, _ := files.ReadFile("weights/" + m.name + ".txt")
		weights, err := Parse(string(text))
		if err != nil {
			panic(fmt.Sprintf("the embedded weights %s: %v", m.name, err))
		}
		m.scorer.Store(weights.Bind(m.Features()))
	})
	return m.scorer.Load()
}

// Use puts other weights in place of the embedded ones, so that
// cross-validation can run the real code.
func (m *Model) Use(w *Weights) {
	m.load.Do(func() {})
	m.scorer.Store(w.Bind(m.Features()))
}
