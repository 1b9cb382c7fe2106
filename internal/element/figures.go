package element

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const digits = "0123456789"

// Figures is Visible for reading a number or a date. Digits that only markup parts do not
// run together, as a page sets them apart by style: 10<sup>6</sup> is "10⁶".
// In a price, two such digits are the cents, and are raised too.
func (d *Doc) Figures(from, to int, price bool) string {
	if omit := d.concealedIn(from, to); omit != nil {
		if text := d.FiguresBut(from, to, price, omit); text != "" {
			return text
		}
	}
	return d.FiguresBut(from, to, price, nil)
}

// FiguresBut is Figures with the caller's choice of what to leave out.
func (d *Doc) FiguresBut(from, to int, price bool, omit Omit) string {
	textOf := func(i int) string {
		switch e := d.Elements[i]; {
		case e.flags&joined != 0: // the ignored tags still part its digits
			from, to := d.parts(e)
			return d.origin.FiguresBut(from, to, price, omit)
		case omit != nil && omit(int(e.Start)):
			return ""
		}
		return d.readerText(i)
	}
	if to == from+1 && d.Elements[from].IsText() {
		return textOf(from)
	}
	var b strings.Builder
	next, raised, parted, spaced, previous := from, false, false, false, ""
	d.eachVisible(from, to, func(i int, space bool) {
		for ; next < i; next++ {
			if e := d.Elements[next]; !e.IsText() && e.Code != Comment {
				parted = true
				if d.HasName(next, "sup") || d.HasName(next, "/sup") {
					raised = e.IsStart()
				}
			}
		}
		text, before := textOf(i), b.String()
		if spaced = spaced || space; text == "" {
			return
		}
		digitByDigit := len(previous) == 1 && len(text) == 1 && !raised // as a counter shows them
		previous = text
		if spaced {
			b.WriteByte(' ')
		} else if parted && !digitByDigit && before != "" && before[len(before)-1]-'0' < 10 {
			text = setApart(before, text, price, raised)
		}
		b.WriteString(text)
		parted, spaced = false, false
	})
	return strings.TrimSpace(b.String())
}

// setApart keeps the digits that start text from extending the number before it.
func setApart(before, text string, price, raised bool) string {
	rest := strings.TrimLeft(text, digits)
	lead := text[:len(text)-len(rest)]
	goesOn := len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && rest[1]-'0' < 10
	end := len(before)
	hasCents := end > 2 && (before[end-3] == '.' || before[end-3] == ',')
	switch {
	case lead == "", !raised && end > 1 && (before[end-2] == '.' || before[end-2] == ',') && price:
		return text
	case raised && !goesOn, price && len(lead) == 2 && !goesOn && !hasCents:
		superscripts := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")
		return strings.Map(func(r rune) rune { return superscripts[r-'0'] }, lead) + rest
	case price && !hasCents && len(lead) == 1:
		return text
	}
	return " " + text
}

// PartDigits takes a text that was cut from Visible(from, to), and sets apart
// again, as Figures does, the digits that only markup parted. A run of digits
// that the cut has already changed stays as it is.
func (d *Doc) PartDigits(cut string, from, to int, price bool) string {
	plain, figures := d.Visible(from, to), []rune(d.Figures(from, to, price))
	if plain == string(figures) {
		return cut
	}
	// Both texts have the same digits in the same order, so counting pairs them up.
	var places []int
	for i, r := range figures {
		if unicode.IsNumber(r) {
			places = append(places, i)
		}
	}
	parted := map[string]string{}
	for _, run := range strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsNumber(r) }) {
		length := utf8.RuneCountInString(run)
		if length > len(places) {
			return cut
		}
		// A number that also stands whole on the page may be the one that was cut.
		if form := string(figures[places[0] : places[length-1]+1]); parted[run] != run {
			parted[run] = form
		}
		places = places[length:]
	}
	return numberRun().ReplaceAllStringFunc(cut, func(run string) string { return cmp.Or(parted[run], run) })
}

var numberRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pN+`) })
