package cli

import (
	"encoding/json"
	"testing"

	"github.com/spf13/pflag"

	"github.com/spicule-bio/spicule/study"
)

// A setting that JSON passes over, as it does two embedded fields of one name, is missing
// from the fingerprint and from a shard: a run would keep stale results, and a merge mix them.
func TestEveryFlagOfARunsStagesIsRecorded(t *testing.T) {
	run, flags := study.DefaultRun(), 0
	recorded := func() string {
		text, err := json.Marshal(run.Stages)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for stage, section := range sectionsOf(run.Stages) {
		section.VisitAll(func(f *pflag.Flag) {
			before := recorded()
			for _, value := range []string{"77", "true", "false"} {
				if f.Value.Set(value) == nil && recorded() != before {
					flags++
					return
				}
			}
			t.Errorf("%s.%s is not recorded", stage, f.Name)
		})
	}
	if flags == 0 {
		t.Error("there are no flags")
	}
}
