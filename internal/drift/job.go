package drift

import (
	"maps"
	"slices"
	"strings"

	"github.com/websift/websift/internal/record"
)

// A job is the repair of one field of the record, with all fields inside it.
type job struct {
	*workshop
	field
	// parts are the field itself and, for rows, their fields.
	parts []field

	// suspect says that the old rule may have broken, and wrong that it surely
	// gives values that are not the field's.
	suspect, wrong bool
	// onlyGaps says that what it gives is right, so it stays in front.
	onlyGaps bool
	oldMerit float64
	best     *proposal
}

func (w *workshop) newJob(f field) *job {
	j := &job{workshop: w, field: f, parts: w.partsOf(f)}
	j.oldMerit = j.merit(w.old)
	differs := false
	for _, part := range j.parts {
		was, now := w.past[part.path], w.checker.now[part.path]
		for _, finding := range w.report.Findings {
			if finding.Field == part.path {
				j.suspect = true
				j.wrong = j.wrong || finding.Kind != KindEmpty && (finding.Kind != KindMissed || now.examples[missed].now != "")
			}
		}
		astray := now.byFate[displaced] + now.byFate[misshapen] + now.byFate[borrowed]
		if now.examples[missed].now != "" || j.Kind != record.Scalar {
			astray += now.byFate[missed]
		}
		if j.Kind != record.Scalar && !was.form.usual().isFigure() {
			astray += now.byFate[changed]
		}
		differs = differs || astray > 0 || now.values > 0 && now.fitting == 0
		hasGaps := now.byFate[emptied]+now.byFate[missed] > 0 || now.filled < now.owners && (now.filled == 0 || was.filled == was.owners)
		j.suspect = j.suspect || differs || hasGaps
		differs = differs || hasGaps && part.inRows()
	}
	j.onlyGaps = !j.wrong && !differs && w.checker.now[j.path].filled > 0
	return j
}

func (j *job) isSettled() bool { return !j.suspect || j.best != nil && j.best.isFirm }

// improves reports whether a proposal is worth giving up the old rule for.
func (j *job) improves(p *proposal) bool {
	const margin = 0.02
	return p != nil && p.trial.found(j.field) > 0 && (p.merit > j.oldMerit+margin || j.wrong || j.old.found(j.field) == 0) && !j.isConstant(p.trial)
}

// isConstant reports whether a field that used to vary has one value everywhere.
func (j *job) isConstant(t trial) bool {
	var leaves []leaf
	for _, page := range t {
		leaves = append(leaves, j.leaves(page.records)...)
	}
	was := j.past[j.path]
	return j.Kind == record.Scalar && len(leaves) >= fewPairs && len(keySet(leaves)) == 1 &&
		was.values >= fewPairs && was.byKey[leaves[0].key] <= 1 && classOf(leaves[0]) != classDate
}

// tryValues learns from the old values, as they were and as they now are.
func (j *job) tryValues() {
	if !j.suspect || j.ctx.Err() != nil {
		return
	}
	const leastAgreement, margin = 0.4, 0.01
	var tried [][]any
	for _, outcome := range []Outcome{ByValue, ByLikeness} {
		values := make([]any, len(j.pages))
		for i, pair := range j.pairs {
			if pair.isLikely() {
				values[i] = j.example(i, j.first(pair.records), outcome == ByLikeness)
			}
		}
		if slices.ContainsFunc(tried, func(other []any) bool { return sameExamples(other, values) }) {
			continue
		}
		tried = append(tried, values)
		p := j.teach(values, outcome)
		if !j.improves(p) || j.best != nil && p.merit < j.best.merit+margin {
			continue
		}
		if agreement, exact, pairs := j.agreement(p.trial); agreement >= leastAgreement {
			// A short value can stand on one page by chance, but not in one place on several.
			p.isFirm = j.Kind != record.Scalar || exact > 1 && 2*exact >= pairs || exact > 0 && pairs == 1 && j.past[j.path].commonest.isTelling()
			j.best = p
		}
	}
}

// tryPlaces learns from where the old labels, or values of the old shape, stand.
func (j *job) tryPlaces(byShape bool) {
	values, outcome := j.search(byShape)
	p := j.teach(values, outcome)
	if !byShape && j.best == nil && !j.improves(p) { // a key is the label of data
		p, outcome = j.teach(j.searchData(), ByLabel), ByLabel
	}
	if !j.improves(p) {
		return
	}
	// Only a label outweighs an old value that is still there.
	const tolerance = 0.3
	switch {
	case j.best == nil, p.merit > j.best.merit:
		j.best = p
	case outcome == ByLabel && p.merit > j.best.merit-tolerance && !j.givesTheSame(p.trial, j.best.trial):
		j.best = p
	}
	j.best.isFirm = true
}

func (j *job) givesTheSame(a, b trial) bool {
	return slices.EqualFunc(a, b, func(x, y pageTrial) bool { return maps.Equal(keySet(j.leaves(x.records)), keySet(j.leaves(y.records))) })
}

// claim marks the places of the field's values as taken.
func (j *job) claim() {
	t := j.old
	if j.best != nil {
		t = j.best.trial
	}
	for i, page := range t {
		value := j.first(page.records)
		for _, b := range page.bindings {
			isOutvoted := j.Kind == record.Scalar && b.Value != value
			if b.Value != nil && b.Datum == nil && !isOutvoted && (b.Path == j.path || strings.HasPrefix(b.Path, j.path+".")) {
				j.claims[i] = append(j.claims[i], place{from: b.From, to: max(b.To, b.From+1), attr: b.Attr})
			}
		}
	}
}

func (j *job) outcome() Outcome {
	switch {
	case j.best != nil:
		return j.best.outcome
	case j.wrong && (j.Kind != record.Objects || j.checker.now[j.path].filled == 0):
		return Lost
	case j.old.found(j.field) > 0:
		return Kept
	case j.isExpected(j.field):
		return Lost
	}
	return Unseen
}

// isExpected reports whether the pages ought to have a field.
func (j *job) isExpected(f field) bool {
	was, unpaired := j.past[f.path], 0
	for _, pair := range j.pairs {
		if !pair.isLikely() {
			unpaired++
		} else if f.first(pair.records) != nil {
			return true
		}
	}
	if was.owners == 0 { // nothing is known of it but that the site has changed
		return j.report.Drift
	}
	const likely = 0.5
	return was.filled > 0 && unpaired > 0 && oddsOfAtMost(0, unpaired, was.filled, was.owners) < likely
}

// strayParts returns the fields of rows whose old rule stays but gives the wrong thing.
func (j *job) strayParts() (paths []string) {
	for _, finding := range j.report.Findings {
		if j.best == nil && strings.HasPrefix(finding.Field, j.path+".") {
			paths = append(paths, finding.Field)
		}
	}
	return paths
}

func (j *job) describe(final trial) Mend {
	m := Mend{Name: j.Name, Outcome: j.outcome(), Found: final.found(j.field), Was: summary(j.past[j.path].sample)}
	for i, page := range final {
		now := j.first(page.records)
		if m.Now == "" {
			m.Now = summary(now)
		}
		if pair := j.pairs[i]; now != nil && pair.isLikely() && j.first(pair.records) != nil {
			m.Was, m.Now = summary(j.first(pair.records)), summary(now)
			break
		}
	}
	if m.Outcome == Lost {
		m.Lost = []string{j.Name}
		return m
	}
	for _, part := range j.parts[1:] {
		if m.Found > 0 && final.found(part) == 0 && j.isExpected(part) {
			m.Lost = append(m.Lost, part.path)
		}
	}
	return m
}
