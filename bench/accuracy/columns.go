package main

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/bench/overlap"
	"github.com/websift/websift/internal/record"
)

// A table has the values of a list by column, without the empty ones.
type table struct {
	names  []string
	values map[string][]string
}

func tableOf(items any) table {
	t := table{values: map[string][]string{}}
	list, _ := items.([]any)
	for _, item := range list {
		object, _ := item.(record.Object)
		for _, field := range object {
			if cell := leaves(field.Value); cell != nil {
				if t.values[field.Name] == nil {
					t.names = append(t.names, field.Name)
				}
				t.values[field.Name] = append(t.values[field.Name], strings.Join(cell, " "))
			}
		}
	}
	return t
}

func leaves(value any) (all []string) {
	eachValue("", value, func(_, text string) {
		if text != "" {
			all = append(all, text)
		}
	})
	return all
}

// columnF1 pairs values with labels in any order, equal ones before those that only agree.
func columnF1(field string, values, labels []string) float64 {
	unpaired := slices.Clone(labels)
	for _, value := range values {
		i := slices.Index(unpaired, value)
		if i < 0 {
			i = slices.IndexFunc(unpaired, func(label string) bool { return agrees(field, value, label) })
		}
		if i >= 0 {
			unpaired = slices.Delete(unpaired, i, i+1)
		}
	}
	return tally{right: len(labels) - len(unpaired), given: len(values), wanted: len(labels)}.f1()
}

var (
	isoDate = regexp.MustCompile(`^(\d{4})-\d\d-0?(\d\d?)`)
	digits  = regexp.MustCompile(`\d+`)
)

// agrees allows for what labels leave open: a link that was resolved, a date that
// was converted, words at the edges, and a tenth of a long text.
func agrees(field, value, label string) bool {
	if field == "url" {
		return strings.HasSuffix(unescaped(value), strings.TrimLeft(unescaped(label), "./"))
	}
	if date := isoDate.FindStringSubmatch(value); date != nil && field == "date" {
		var numbers []string
		hasYear := false
		for _, text := range digits.FindAllString(label, -1) {
			n, _ := strconv.Atoi(text) // too large a number is no day
			numbers, hasYear = append(numbers, strconv.Itoa(n)), hasYear || n > 1900
		}
		return !hasYear || slices.Contains(numbers, date[1]) && slices.Contains(numbers, date[2])
	}
	const longText = 100
	return nearly(value, label) || len(label) > longText && overlap.WordF1(value, label) >= 0.9
}

func unescaped(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}
