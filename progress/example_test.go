package progress_test

import (
	"context"
	"fmt"

	"github.com/spicule-bio/spicule/progress"
)

type printer string

func (p printer) Add(steps int) { fmt.Println(p, "did", steps) }
func (p printer) Done()         { fmt.Println(p, "is done") }

func ExampleWatch() {
	work := func(ctx context.Context, name string) {
		task := progress.Start(ctx, name, 3)
		defer task.Done()
		task.Add(2)
	}
	watched := progress.Watch(context.Background(), func(name string, steps int) progress.Task {
		fmt.Println(name, "has", steps, "steps")
		return printer(name)
	})
	work(watched, "Counting")
	work(progress.Watch(watched, nil), "Hidden")
	work(context.Background(), "Unwatched")
	// Output:
	// Counting has 3 steps
	// Counting did 2
	// Counting is done
}
