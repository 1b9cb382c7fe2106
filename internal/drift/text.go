package drift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// String returns the report for people.
func (r Report) String() string {
	text := r.figures()
	for _, linked := range r.Linked {
		text += "\n\n" + linked.Template + ": " + linked.figures()
	}
	if text += onlyLinks(r.Unchecked); !r.Drift {
		return text + "\n\nNo drift.\n"
	}
	return text + "\n\nDrift:\n" + listFindings(r.Findings) + "\n"
}

func (r Report) figures() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Matched %d of %s (%.0f%%).", r.Matched, plural(r.Pages, "page"), 100*share(r.Matched, r.Pages))
	if r.Earlier > 0 {
		fmt.Fprintf(&b, " Earlier records: %s, %d of them among these.", plural(r.Earlier, "page"), min(r.Paired, r.Earlier))
	}
	rows := [][]string{{"field", "filled", "earlier", "", "sample"}}
	for _, f := range r.Fields {
		row := []string{f.Name, fraction(f.Filled, f.Of), fraction(f.EarlierFilled, f.EarlierOf), "", f.Sample}
		if f.Drift {
			row[3] = "drift"
		}
		rows = append(rows, row)
	}
	if r.Earlier == 0 {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 2, 3)
		}
	}
	if r.Matched > 0 && len(r.Fields) > 0 {
		b.WriteString("\n\n" + table(rows))
	}
	if len(r.Failures) > 0 {
		b.WriteString("\n\nWhere pages fail:")
	}
	for _, group := range r.Failures {
		const named = 3
		what, more := "no match", ""
		if len(group.Fields) > 0 {
			what = "no " + strings.Join(group.Fields, ", ")
		}
		if group.Pages > named {
			more = fmt.Sprintf(" and %d more", group.Pages-named)
		}
		fmt.Fprintf(&b, "\n  line %d, %s: %s\n    %s%s", group.Line, what, group.Message, strings.Join(group.Sources[:min(named, len(group.Sources))], ", "), more)
	}
	return b.String()
}

// onlyLinks says that a command has not looked at the pages that follow= leads to.
func onlyLinks(followed []string) string {
	if len(followed) == 0 {
		return ""
	}
	return fmt.Sprintf("\n\nOf %s, only the link was looked at.", strings.Join(followed, ", "))
}

func listFindings(findings []Finding) string {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, "  "+finding.String())
	}
	return strings.Join(lines, "\n")
}

// String returns the table of what became of each field.
func (r Repair) String() string {
	const longestSample = 32
	rows := [][]string{{"field", "outcome", "pages", "was", "now"}}
	for _, m := range r.Fields {
		rows = append(rows, []string{
			m.Name, string(m.Outcome), fraction(m.Found, r.Pages),
			runewidth.Truncate(m.Was, longestSample, "…"), runewidth.Truncate(m.Now, longestSample, "…"),
		})
	}
	text := fmt.Sprintf("Earlier records are about %d of %s.\n\n%s%s\n", r.Paired, plural(r.Pages, "page"), table(rows), onlyLinks(r.Unchecked))
	if len(r.Remaining) > 0 {
		text += "\nStill unlike the earlier records:\n" + listFindings(r.Remaining) + "\n"
	}
	return text
}

func fraction(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d", part, whole)
}

// table aligns the columns, and leaves out those that are empty.
func table(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	var lines []string
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			if widths[i] > 0 {
				line += runewidth.FillRight(cell, widths[i]+2)
			}
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return strings.Join(lines, "\n")
}
