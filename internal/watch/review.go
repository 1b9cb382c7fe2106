package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/syntax"
)

// A Verdict is the outcome of a review.
type Verdict struct {
	Findings []drift.Finding
	// Superseded says that another edition is in force, which should match the pages again.
	Superseded bool
}

// Spoilt returns the fields of a page that must not be stored.
func (v Verdict) Spoilt(s *Sighting) []string {
	return s.Edition.baseline.Spoilt(s.Observation, v.Findings)
}

// Add takes over the findings on fields that v has none on.
func (v *Verdict) Add(other Verdict) {
	for _, finding := range other.Findings {
		if !slices.ContainsFunc(v.Findings, func(f drift.Finding) bool { return f.Field == finding.Field }) {
			v.Findings = append(v.Findings, finding)
		}
	}
}

// mostRepairs keeps a template that cannot be mended from costing a repair at every review.
const mostRepairs = 5

// Review judges a batch. On drift it warns, notes it in the database with a
// repaired template and, if asked to, puts that in force. With whole, no other
// page of the run has matched, which makes pages that never did suspect too.
func (w *Watch) Review(ctx context.Context, b *Batch, whole bool) (Verdict, error) {
	w.reviewing.Lock()
	defer w.reviewing.Unlock()
	if b.Edition != w.Edition() {
		return Verdict{Superseded: true}, nil
	}
	v := Verdict{Findings: b.checker.Report().Findings}
	const fewSilent = 3
	if len(v.Findings) == 0 && whole && b.Matched == 0 && b.silent >= fewSilent {
		v.Findings = []drift.Finding{{Kind: drift.KindUnmatched, Message: fmt.Sprintf("the template finds nothing on any of %d pages", b.Pages)}}
	}
	wavering := b.checker.Wavering()
	isNews := func(f drift.Finding) bool { return !w.told[f.Field] }
	mayApply := w.options.AutoRepair && w.repairs < mostRepairs
	if len(v.Findings) == 0 && wavering == nil || len(v.Findings) > 0 && !slices.ContainsFunc(v.Findings, isNews) && !mayApply {
		return v, nil
	}
	// Another process may have mended it.
	if latest, err := w.db.Repaired(ctx, b.Edition.Version, w.options.Site); err != nil || latest.ID != b.Edition.Version.ID {
		if err == nil {
			err = w.adopt(ctx, latest)
		}
		return Verdict{Superseded: true}, err
	}
	repair, objection := w.repair(ctx, b)
	if len(v.Findings) == 0 {
		if v.Findings = repair.Moved(wavering); v.Findings == nil {
			return v, nil
		}
	}
	w.repairs++
	if v.Superseded = mayApply && objection == ""; v.Superseded {
		return v, w.apply(ctx, b.Edition.Version, v.Findings, repair)
	}
	if !slices.ContainsFunc(v.Findings, isNews) {
		return v, nil
	}
	return v, w.report(ctx, b.Edition.Version, v.Findings, repair, objection)
}

// repair also returns why the result cannot be put in force, or "".
func (w *Watch) repair(ctx context.Context, b *Batch) (repair drift.Repair, objection string) {
	records := b.records()
	baseline, err := drift.NewBaseline(b.Edition.Templates.Root(), records, w.options.All)
	if err == nil {
		repair, err = baseline.Repair(ctx, b.sample.Pages)
	}
	if err == nil && !repair.Changed {
		return repair, "the fields were not found again"
	}
	if err == nil {
		objection, err = drift.Verify(repair, records, w.options.All, b.sample.Pages)
	}
	if err != nil { // the drift is still to be reported
		return drift.Repair{}, err.Error()
	}
	return repair, objection
}

func describe(findings []drift.Finding) string {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, finding.String())
	}
	return strings.Join(lines, "\n")
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ")
}

func (w *Watch) report(ctx context.Context, version store.Template, findings []drift.Finding, repair drift.Repair, objection string) error {
	status := store.Drift{Template: version.Name, Status: store.DriftDrifting, Report: describe(findings)}
	advice := "No repair is ready: " + objection + "."
	if repair.Changed {
		status.Suggestion, status.Report = syntax.Print(repair.Template), status.Report+"\n\n"+repair.String()
		advice = "A repaired template is ready: --auto-repair applies it, and websift repair TEMPLATE --db DB prints it."
		if objection != "" {
			advice = "A repaired template is ready, but " + objection + ". websift repair TEMPLATE --db DB prints it."
		}
	}
	for _, finding := range findings {
		w.told[finding.Field] = true
	}
	w.warn(fmt.Sprintf("drift: the template %s no longer fits its site", version.Name), indent(describe(findings)), "Stored values are kept. "+advice)
	return w.setStatus(ctx, status)
}

func (w *Watch) apply(ctx context.Context, old store.Template, findings []drift.Finding, repair drift.Repair) error {
	status := store.Drift{Template: old.Name, Status: store.DriftRepaired, Report: describe(findings) + "\n\n" + repair.String()}
	var version store.Template
	isOurs := false
	err := w.db.Write(ctx, func(tx *store.Tx) (err error) {
		// Saving the old version again locks the name, so that of two processes one repairs.
		if _, err := tx.SaveTemplate(ctx, old); err != nil {
			return err
		}
		version, err = w.db.Repaired(ctx, old, w.options.Site)
		if isOurs = version.ID == old.ID; err != nil || !isOurs {
			return err
		}
		// A text that is stored already would keep its own place in the chain of repairs.
		for text := syntax.Print(repair.Template); err == nil && version.RepairOf != old.ID; text += "\n" {
			version, err = tx.SaveTemplate(ctx, store.Template{Name: old.Name, Text: text, Shape: old.Shape, RepairOf: old.ID})
		}
		if err != nil {
			return err
		}
		return tx.SetDrift(ctx, status)
	})
	if err != nil {
		return err
	}
	if !isOurs {
		return w.adopt(ctx, version)
	}
	w.warn(fmt.Sprintf("drift: the template %s no longer fitted its site", old.Name), indent(describe(findings)),
		fmt.Sprintf("It is repaired, as version %d in the database. %s", version.Version, strings.TrimSpace(repair.String())))
	return w.adopt(ctx, version)
}

func (w *Watch) adopt(ctx context.Context, version store.Template) error {
	edition, err := w.newEdition(ctx, version, w.Edition().Templates.Bundle())
	if err != nil {
		return err
	}
	clear(w.told)
	return w.enforce(ctx, edition)
}

// AllClear notes that the template fits, though earlier drift stays on record
// unless that is sure. A repaired template goes on saying that it is one.
func (w *Watch) AllClear(ctx context.Context, sure bool) error {
	w.reviewing.Lock()
	defer w.reviewing.Unlock()
	e := w.Edition()
	was, err := w.db.Drift(ctx, e.Version.Name, w.options.Site)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if w.options.Off && was.Status != "" { // nothing is known any more
		return w.setStatus(ctx, store.Drift{Template: e.Version.Name})
	}
	if was.Status == "" && !e.IsWatched() || was.Status == store.DriftDrifting && !sure {
		return nil
	}
	status := store.Drift{Template: e.Version.Name, Status: store.DriftOK}
	if e.Version.RepairOf != 0 {
		if status.Status = store.DriftRepaired; was.Status == store.DriftRepaired {
			status.Report = was.Report
		}
	}
	clear(w.told)
	w.repairs = 0
	return w.setStatus(ctx, status)
}

func (w *Watch) setStatus(ctx context.Context, status store.Drift) error {
	return w.db.Write(ctx, func(tx *store.Tx) error { return tx.SetDrift(ctx, status) })
}

// Suggestion returns the repaired text that the database has for a template's
// text: the one that waits, or else the one in force. It is "" if there is none.
func Suggestion(ctx context.Context, db *store.DB, text string) (suggestion, report string, err error) {
	versions, err := db.Templates(ctx, "")
	if err != nil {
		return "", "", err
	}
	for _, version := range slices.Backward(versions) {
		if version.Text != text {
			continue
		}
		status, err := db.Drift(ctx, version.Name, "")
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return "", "", err
		}
		latest, err := db.Repaired(ctx, version, "")
		switch {
		case err != nil || status.Suggestion != "":
			return status.Suggestion, status.Report, err
		case latest.ID != version.ID:
			return latest.Text, status.Report, nil
		}
	}
	return "", "", nil
}
