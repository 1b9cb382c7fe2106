package search

import "strconv"

// readQuantity reads a size, a count, a generation or a measure, and returns where it ends.
func (r *clauseReader) readQuantity(i int) int {
	if !r.isNumber(i) {
		return r.readLabelledNumber(i)
	}
	if end := r.readOrdinal(i); end > i {
		return end
	}
	if r.first && i == 0 && r.isTimes(1) && r.endsChunk(2) && !r.isNumber(2) { // "2 x Filter"
		r.addCount(r.word(0))
		return 2
	}
	return r.readMeasure(i)
}

func (r *clauseReader) isTimes(i int) bool { return i < len(r.atoms) && r.word(i) == "x" }

// readLabelledNumber reads "size 9", "pack of 4", "x4" or "gen 2".
func (r *clauseReader) readLabelledNumber(i int) int {
	if r.atoms[i].spaced && r.isTimes(i) && i > 0 && i+2 == len(r.atoms) && r.isNumber(i+1) && len(r.word(i+1)) <= 2 {
		r.addCount(r.word(i + 1))
		return i + 2
	}
	found, number := r.phraseAt(i)
	if !r.atoms[i].spaced || !r.isNumber(number) || !r.endsChunk(number+1) && !r.isNumber(number+1) {
		return i
	}
	end := number + 1
	switch {
	case hasSense(found, "size") && len(r.word(number)) < longCode:
		for !r.endsChunk(end) {
			end++
		}
		r.variant = append(r.variant, "size="+r.spell(span{number, end}))
	case hasSense(found, "count_before"):
		r.addCount(r.word(number))
	case hasSense(found, "generation"):
		r.addGeneration(r.word(number))
	default:
		return i
	}
	return end
}

// readOrdinal reads "2nd generation" or "2. Gen".
func (r *clauseReader) readOrdinal(i int) int {
	noun := i + 1
	if !r.endsChunk(noun) && len(r.word(noun)) <= len("eme") {
		noun++
	}
	if found, end := r.phraseAt(noun); hasSense(found, "generation") && (noun > i+1 || !r.isNumber(end)) {
		r.addGeneration(r.word(i))
		return end
	}
	return i
}

// readMeasure reads "4 pack", "1.5 l" or "6 x 330 ml".
func (r *clauseReader) readMeasure(i int) int {
	// A range or several sides share their unit: "18-55mm", "20x30 cm".
	unit := i + 1
	for unit < len(r.atoms) {
		if r.isNumber(unit) && !r.atoms[unit].spaced {
			unit++
		} else if r.isTimes(unit) && r.isNumber(unit+1) {
			unit += 2
		} else {
			break
		}
	}
	const longestAmount = 5
	found, end := r.phraseAt(unit)
	if found == nil || !r.endsChunk(end) && !r.isMeasure(end) || len(r.word(i)) > longestAmount {
		return i
	}
	if hasSense(found, "count_after") {
		r.addCount(r.word(unit - 1))
		return end
	}
	s, ok := senseOf(found, "unit-")
	if !ok {
		return i
	}
	if unit == i+3 && r.isTimes(i+1) && means(s.value, "content") {
		r.addCount(r.word(i))
		i += 2
	}
	for ; i < unit; i++ {
		if amount, err := strconv.ParseFloat(r.word(i), 64); err == nil {
			r.facts = append(r.facts, s.value+"="+strconv.FormatFloat(amount*s.factor, 'g', 6, 64))
		}
	}
	return end
}

// isMeasure recognises the second half of "8GB/128GB".
func (r *clauseReader) isMeasure(i int) bool {
	return r.isNumber(i) && i+1 < len(r.atoms) && means(r.word(i+1), "unit-") && r.endsChunk(i+2)
}

func (r *clauseReader) addCount(number string) {
	if number != "1" {
		r.variant = append(r.variant, "pieces="+number)
	}
}

// addGeneration lets the first go unsaid, as it did until there was a second.
func (r *clauseReader) addGeneration(number string) {
	if r.facts = append(r.facts, "generation="+number); number != "1" {
		r.editions = append(r.editions, "generation"+number)
	}
}
