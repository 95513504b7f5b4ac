// Package parallel runs loops on every processor that the program may use.
//
// Items are handed out in no fixed order. A loop gives the same result on any
// number of threads if each item writes only its own output and draws only from
// its own random stream.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Workers returns the greatest number of goroutines that a loop uses.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls do(i) for each i in [0, n). It stops at the first error, or when ctx ends.
func For(ctx context.Context, n int, do func(i int) error) error {
	return With(ctx, n, func() struct{} { return struct{}{} }, func(_ struct{}, i int) error { return do(i) })
}

// With is For with scratch space, which each worker makes once.
func With[S any](ctx context.Context, n int, scratch func() S, do func(scratch S, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n, Workers()) {
		group.Go(func() error {
			s := scratch()
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(s, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Blocks calls do on consecutive ranges of at most size items that cover [0, n).
func Blocks(ctx context.Context, n, size int, do func(from, to int) error) error {
	return For(ctx, (n+size-1)/size, func(i int) error { return do(i*size, min((i+1)*size, n)) })
}

// Map returns do(i) for each i in [0, n), in order.
func Map[R any](ctx context.Context, n int, do func(i int) (R, error)) ([]R, error) {
	results := make([]R, n)
	err := For(ctx, n, func(i int) (err error) {
		results[i], err = do(i)
		return err
	})
	return results, err
}

// Briefly is Blocks for a loop that cannot fail, and is too brief to need stopping.
func Briefly(n, size int, do func(from, to int)) {
	_ = Blocks(context.Background(), n, size, func(from, to int) error {
		do(from, to)
		return nil
	})
}
