package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/syntax"
)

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
	v, err := w.judge(ctx, b, whole)
	for file, batch := range b.linked {
		if err != nil || v.Superseded {
			break
		}
		// A repair of the linked template is one of the whole.
		if v.linked[file], err = w.linked[file].judge(ctx, batch, false); v.linked[file].Superseded {
			v.Superseded = true
		}
	}
	if err == nil && v.Superseded {
		err = w.enforceAfresh(ctx)
	}
	return v, err
}

// enforceAfresh joins the latest editions of all the templates.
func (w *Watch) enforceAfresh(ctx context.Context) error {
	e := w.Edition()
	joined, err := w.newEdition(ctx, e.Version, e.Templates.Bundle())
	if err != nil {
		return err
	}
	return w.enforce(ctx, joined)
}

// standIns returns the digests of the batch's records that stand on several pages, in place of unlike ones.
func (w *Watch) standIns(b *Batch) map[uint64]bool {
	const mostRemembered = 10_000
	if len(w.strangers) > mostRemembered {
		clear(w.strangers)
	}
	found := map[uint64]bool{}
	for _, s := range b.estranged {
		digest := s.digest()
		if w.strangers[digest] == nil {
			w.strangers[digest] = map[string]bool{}
		}
		if pages := w.strangers[digest]; len(pages) < 2 {
			pages[s.Source] = true
		}
		if len(w.strangers[digest]) > 1 {
			found[digest] = true
		}
	}
	return found
}

// judge is Review for one template.
func (w *Watch) judge(ctx context.Context, b *Batch, whole bool) (Verdict, error) {
	v := Verdict{Findings: b.checker.Report().Findings, standIns: w.standIns(b), closes: b.closed > b.unclosed, linked: map[string]Verdict{}}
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
	status := store.Drift{Template: version.Name, Site: w.options.Site, Status: store.DriftDrifting, Report: describe(findings)}
	advice := "No repair is ready: " + objection + "."
	if repair.Changed {
		status.Suggestion, status.Report = syntax.Print(repair.Template), status.Report+"\n\n"+repair.String()
		advice = "A repaired template is ready: --auto-repair applies it, and websift repair TEMPLATE --db DB prints it."
		if w.options.Manual {
			advice = "A repaired template is ready: websift repair TEMPLATE --db DB prints it."
		}
		if objection != "" {
			advice = "A repaired template is ready, but " + objection + ". websift repair TEMPLATE --db DB prints it."
		}
	}
	for _, finding := range findings {
		w.told[finding.Field] = true
	}
	w.warn(fmt.Sprintf("drift: the template %s no longer fits %s", version.Name, w.siteName()), indent(describe(findings)), "Stored values are kept. "+advice)
	return w.setStatus(ctx, status)
}

func (w *Watch) apply(ctx context.Context, old store.Template, findings []drift.Finding, repair drift.Repair) error {
	status := store.Drift{Template: old.Name, Site: w.options.Site, Status: store.DriftRepaired, Report: describe(findings) + "\n\n" + repair.String()}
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
			version, err = tx.SaveTemplate(ctx, store.Template{Name: old.Name, Text: text, Shape: old.Shape, RepairOf: old.ID, Site: w.options.Site})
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
	w.warn(fmt.Sprintf("drift: the template %s no longer fitted %s", old.Name, w.siteName()), indent(describe(findings)),
		fmt.Sprintf("It is repaired, as version %d in the database. %s", version.Version, strings.TrimSpace(repair.String())))
	return w.adopt(ctx, version)
}

func (w *Watch) siteName() string { return cmp.Or(w.options.Site, "its site") }

// adopt puts a version in force, with the records that its forerunner was held to.
func (w *Watch) adopt(ctx context.Context, version store.Template) error {
	edition, err := w.newEdition(ctx, version, w.Edition().Templates.Bundle())
	if err != nil {
		return err
	}
	clear(w.told)
	w.install(edition, w.Edition().records)
	return nil
}

// AllClear notes that the template fits, though earlier drift stays on record
// unless that is sure. A repaired template goes on saying that it is one.
func (w *Watch) AllClear(ctx context.Context, sure bool) error {
	w.reviewing.Lock()
	defer w.reviewing.Unlock()
	for _, linked := range w.linked {
		if err := linked.AllClear(ctx, sure); err != nil {
			return err
		}
	}
	e := w.Edition()
	was, err := w.db.Drift(ctx, e.Version.Name, w.options.Site)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if w.options.Off && was.Status != "" { // nothing is known any more
		return w.setStatus(ctx, store.Drift{Template: e.Version.Name, Site: w.options.Site})
	}
	if was.Status == "" && !e.IsWatched() || was.Status == store.DriftDrifting && !sure {
		return nil
	}
	status := store.Drift{Template: e.Version.Name, Site: w.options.Site, Status: store.DriftOK}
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
// Of several sites' it is the latest.
func Suggestion(ctx context.Context, db *store.DB, text string) (suggestion, report string, err error) {
	versions, err := db.Templates(ctx, "")
	if err != nil {
		return "", "", err
	}
	statuses, err := db.Drifts(ctx)
	if err != nil {
		return "", "", err
	}
	slices.SortStableFunc(statuses, func(a, b store.Drift) int { return b.CheckedAt.Compare(a.CheckedAt) })
	for _, status := range statuses {
		for _, version := range versions {
			if version.Text != text || version.Name != status.Template {
				continue
			}
			latest, err := db.Repaired(ctx, version, status.Site)
			switch {
			case err != nil || status.Suggestion != "":
				return status.Suggestion, status.Report, err
			case latest.ID != version.ID:
				return latest.Text, status.Report, nil
			}
		}
	}
	return "", "", nil
}
