package source

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/store"
)

// keysAtOnce lets slow answers overlap. The delay between requests still holds.
const keysAtOnce = 4

// GetAll answers for many keys, and emits the outcomes one at a time in the
// keys' order. A key that fails stops no other; an error from emit does. Each
// answer is stored as it comes, so in Cached mode a second run resumes.
func (s *Source) GetAll(ctx context.Context, keys iter.Seq[string], policy Policy, emit func(key string, answer Answer, err error) error) error {
	type outcome struct {
		key    string
		answer Answer
		err    error
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var queue []chan outcome
	emitDownTo := func(length int) error {
		for ; len(queue) > length; queue = queue[1:] {
			next := <-queue[0]
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if errors.Is(next.err, errSettings) {
				return next.err // every key would fail alike
			}
			if err := emit(next.key, next.answer, next.err); err != nil {
				return err
			}
		}
		return nil
	}
	for key := range keys {
		done := make(chan outcome, 1)
		queue = append(queue, done)
		running.Go(func() {
			answer, err := s.Get(ctx, key, policy)
			done <- outcome{key, answer, err}
		})
		if err := emitDownTo(keysAtOnce - 1); err != nil {
			return err
		}
	}
	return emitDownTo(0)
}

// AllKeys returns the keys that the definition lists or, if it lists none,
// those in the database.
func (s *Source) AllKeys(ctx context.Context) (iter.Seq[string], error) {
	if listed, err := s.listedKeys(); listed != nil || err != nil {
		return listed, err
	}
	keys, err := store.Collect(store.Each(ctx, s.db, store.Column[string], "SELECT key FROM objects WHERE source = $1", s.Name))
	slices.SortFunc(keys, func(a, b string) int {
		return cmp.Or(cmp.Compare(numberLength(a), numberLength(b)), cmp.Compare(a, b))
	})
	return slices.Values(keys), err
}

// numberLength orders numbers by size, and puts words after them.
func numberLength(key string) int {
	if strings.Trim(key, "0123456789") != "" {
		return math.MaxInt
	}
	return len(key)
}
