// Package drift notices that a template no longer fits its site, and mends it.
//
// Earlier records make a Baseline (baseline.go), which knows what each field's
// values look like (form.go) and which page a record is about (pair.go). A page
// is compared with its record (observe.go), and a Checker sums that up
// (check.go) and decides what is more than chance (signals.go).
//
// Repair (repair.go) hands package learn the old values that survive
// (examples.go), or else the places that have the old labels and forms
// (labels.go, slots.go). It judges each rule by running it (trial.go), and
// splices the best into the old template (splice.go).
package drift
