package memory

import (
	"fmt"
	"math"
	"runtime/debug"
	"testing"
)

// pretend sets the machine's memory and GOMEMLIMIT for one test.
func pretend(t *testing.T, machine uint64, limit int64) {
	realMachine, realLimit := machineLimit, debug.SetMemoryLimit(limit)
	machineLimit = func() uint64 { return machine }
	t.Cleanup(func() {
		machineLimit = realMachine
		debug.SetMemoryLimit(realLimit)
	})
}

func TestTheLowerLimitHolds(t *testing.T) {
	for _, limits := range [][2]int64{{1.5e9, 2e9}, {2e9, 1.5e9}} {
		pretend(t, uint64(limits[0]), limits[1])
		if err := Check(1.5e9, "a job", "do less"); err != nil {
			t.Errorf("%v: %v", limits, err)
		}
		const want = "a job needs about 1.8 GB of memory, and the limit here is 1.5 GB: do less, or use a larger machine"
		if got := fmt.Sprint(Check(1.8e9, "a job", "do less")); got != want {
			t.Errorf("%v: got %s", limits, got)
		}
	}
}

func TestGuardLeavesATenthUnlessTheUserSetALimit(t *testing.T) {
	for set, want := range map[int64]int64{math.MaxInt64: 9e9, 2e10: 2e10} {
		pretend(t, 1e10, set)
		if Guard(); debug.SetMemoryLimit(-1) != want {
			t.Errorf("a limit of %d became %d, want %d", set, debug.SetMemoryLimit(-1), want)
		}
	}
}
