package page

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Pages that wait for their turn to be emitted are bounded in number and in
// bytes. One that is larger than the budget goes through alone.
const (
	pagesPerWorker = 8
	bytesInFlight  = 128 << 20
)

type job[T any] struct {
	entry
	done   chan struct{}
	buffer *[]byte
	page   Page
	result T
}

// Each reads, decodes and works on the pages on all cores, and emits the
// outcomes one at a time in input order. A page that fails is emitted with its
// error and at least its Source. Only an error from emit, or the end of ctx,
// stops the others.
func Each[T any](ctx context.Context, in *Inputs, work func(Page) (T, error), emit func(Page, T, error) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	workers := runtime.GOMAXPROCS(0)
	ordered := make(chan *job[T], workers*pagesPerWorker)
	waiting := make(chan *job[T], cap(ordered))
	budget := semaphore.NewWeighted(bytesInFlight)
	buffers := sync.Pool{New: func() any { return new([]byte) }}

	// Nobody waits for this goroutine, which may be stuck on standard input.
	go func() {
		defer close(ordered)
		for e := range in.entries() {
			e.size = min(e.size, bytesInFlight)
			j := &job[T]{entry: e, done: make(chan struct{})}
			if budget.Acquire(ctx, e.size) != nil || !send(ctx, ordered, j) || !send(ctx, waiting, j) {
				return
			}
		}
	}()
	for range workers {
		running.Go(func() {
			for j, ok := receive(ctx, waiting); ok; j, ok = receive(ctx, waiting) {
				j.buffer = buffers.Get().(*[]byte)
				j.run(ctx, work)
				// Let the page be emitted now, so that the next one gets the same
				// buffer, which is mapped and in the cache, and not a new one.
				runtime.Gosched()
			}
		})
	}
	gaveAny := false
	for j, ok := receive(ctx, ordered); ok; j, ok = receive(ctx, ordered) {
		if receive(ctx, j.done); ctx.Err() != nil {
			break
		}
		if !errors.Is(j.err, errNoPage) {
			gaveAny = true
			if err := emit(j.page, j.result, j.err); err != nil {
				return err
			}
		}
		if in.ReuseBuffers {
			buffers.Put(j.buffer)
		}
		budget.Release(j.size)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return in.conclude(gaveAny)
}

func (j *job[T]) run(ctx context.Context, work func(Page) (T, error)) {
	defer close(j.done)
	defer func() {
		if fault := recover(); fault != nil {
			j.err = fmt.Errorf("internal error, please report it: %v\n%s", fault, debug.Stack())
		}
	}()
	if j.err == nil {
		j.page, j.err = j.load(ctx, j.buffer)
	}
	if j.err != nil {
		j.page = Page{Source: j.source}
		return
	}
	j.result, j.err = work(j.page)
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive[T any](ctx context.Context, from <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-from:
	case <-ctx.Done():
	}
	return value, ok
}
