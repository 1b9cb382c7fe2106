package search

import (
	"context"
	"strings"
)

// Counting a common term's products is slow, and a table of counts would make
// every crawler write the same rows. So one product in 32 is indexed a second
// time under marked terms, one in 32 of those a third time, and so on. A
// term's frequency is read from the smallest sample that holds enough of it.
const (
	sampleRatio  = 32
	sampleLevels = 3
	enoughSample = 12
	maxPostings  = 2048
)

func sampled(term string, level int) string { return strings.Repeat(sampleMarker, level) + term }

// A frequency is how many products have a term.
type frequency struct {
	count int
	// ids lists them all, or is nil where there are many.
	ids []int64
}

// A census measures terms against one index.
type census struct {
	index Index
	size  int
	// level is the sample to try first: larger ones hold hardly any product.
	level int
	terms map[string]frequency
}

func newCensus(ctx context.Context, index Index) (*census, error) {
	c := &census{index: index, level: sampleLevels, terms: map[string]frequency{}}
	err := c.measure(ctx, []string{everyProduct}, nil)
	c.size, c.level = c.terms[everyProduct].count, 0
	for rest := c.size; rest > maxPostings && c.level < sampleLevels; rest /= sampleRatio {
		c.level++
	}
	return c, err
}

// measure fills c.terms for the terms that it lacks. Unlikely terms are looked
// for among all products first, which spares most of them the samples.
func (c *census) measure(ctx context.Context, terms, unlikely []string) error {
	const few = enoughSample * sampleRatio
	open := c.unknown(terms)
	if unlikely = c.unknown(unlikely); len(unlikely) > 0 {
		postings, err := c.index.Postings(ctx, unlikely, few)
		if err != nil {
			return err
		}
		for i, ids := range postings {
			if c.terms[unlikely[i]] = (frequency{len(ids), ids}); len(ids) == few {
				open = append(open, unlikely[i])
			}
		}
	}
	for level := c.level; len(open) > 0; level-- {
		marked := make([]string, len(open))
		scale := 1
		for range level {
			scale *= sampleRatio
		}
		for i, term := range open {
			marked[i] = sampled(term, level)
		}
		postings, err := c.index.Postings(ctx, marked, maxPostings)
		if err != nil {
			return err
		}
		var rare []string
		for i, ids := range postings {
			switch {
			case level == 0 && len(ids) < maxPostings:
				c.terms[open[i]] = frequency{len(ids), ids}
			case level == 0 || len(ids) >= enoughSample:
				c.terms[open[i]] = frequency{count: len(ids) * scale}
			default:
				rare = append(rare, open[i])
			}
		}
		open = rare
	}
	return nil
}

// unknown returns, once each, the terms that have not been measured.
func (c *census) unknown(terms []string) (open []string) {
	for _, term := range terms {
		if _, known := c.terms[term]; !known {
			c.terms[term] = frequency{}
			open = append(open, term)
		}
	}
	return open
}
