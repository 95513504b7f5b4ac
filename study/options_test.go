package study_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/coexpr"
	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/evaluate"
	"github.com/spicule-bio/spicule/graph/cluster"
	"github.com/spicule-bio/spicule/lmsm"
	"github.com/spicule-bio/spicule/lncpath"
	"github.com/spicule-bio/spicule/subtype"
)

type options interface{ Check() error }

// checkWith checks some options once the field of a flag has been given a value.
func checkWith(defaults options, flag string, value any) error {
	changed := reflect.New(reflect.TypeOf(defaults)).Elem()
	changed.Set(reflect.ValueOf(defaults))
	field := changed.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, strings.ReplaceAll(flag, "-", "")) })
	field.Set(reflect.ValueOf(value).Convert(field.Type()))
	return changed.Interface().(options).Check()
}

func TestOptionsAreTakenUpToTheirLimits(t *testing.T) {
	type limits struct{ taken, refused []any }
	nan, inf := math.NaN(), math.Inf(1)
	from := func(least int) limits { return limits{[]any{least, least + 1}, []any{least - 1}} }
	between := func(low, high float64) limits { return limits{[]any{low, high}, []any{low - 0.01, high + 0.01, nan}} }
	oneOf := func(names ...any) limits { return limits{names, []any{"", "other"}} }
	probability, positive := limits{[]any{1e-9, 1}, []any{0, 1.01, nan}}, limits{[]any{1e-9, 1e9}, []any{0, inf, nan}}
	hybrid := coexpr.DefaultWGCNAOptions()
	hybrid.Cut = coexpr.HybridCut

	for _, c := range []struct {
		defaults options
		flags    map[string]limits
	}{
		{cerna.DefaultOptions(cerna.Sponge), map[string]limits{
			"method": oneOf("sponge", "hermes"), "min-cor": between(-1, 1), "max-padj": probability, "min-mscor": between(-2, 1),
			"min-score": between(0, 1), "min-shared": from(1), "max-sharing-p": probability,
		}},
		{coexpr.DefaultFactorOptions(), map[string]limits{
			"factors": from(0), "chains": from(1), "sweeps": {[]any{0, 20}, []any{-1, 19}}, "min-loading": between(0, 1), "min-size": from(2),
		}},
		{coexpr.DefaultWGCNAOptions(), map[string]limits{
			"power": {[]any{0, 1, 50}, []any{-1, 51}}, "cut": oneOf("tree", "hybrid"), "min-size": from(2),
			"deep-split": {[]any{0, 1}, []any{2}}, "merge-height": between(0, 1),
		}},
		{hybrid, map[string]limits{"deep-split": {[]any{0, 4}, []any{5}}}},
		{effects.DefaultClassifyOptions(), map[string]limits{
			"trees": from(1), "repeats": from(1), "folds": from(2), "module-counts": {[]any{[]int{1, 5}}, []any{[]int{5, 0}}},
		}},
		{effects.DefaultHubOptions(), map[string]limits{"top": from(1), "min-size": from(1), "max-size": from(effects.DefaultHubOptions().MinSize)}},
		{effects.DefaultPredictOptions(), map[string]limits{"standardise": oneOf("model", "cohort"), "min-coverage": probability}},
		{enrich.DefaultOptions(), map[string]limits{
			"method": oneOf("oe", "gsva", "ssgsea"), "gsva-score": oneOf("maxdiff", "maxdev"), "min-size": from(1), "max-size": {[]any{0, 2}, []any{-1, 1}},
		}},
		{evaluate.DefaultOptions(), map[string]limits{
			"max-padj": {[]any{1e-9, 0.99}, []any{0, 1, nan}}, "min-hr": {[]any{1, 10}, []any{0.99, nan}},
			"folds": from(2), "ridge": positive, "permutations": from(1),
		}},
		{cluster.DefaultOptions(), map[string]limits{"method": oneOf("mcl", "louvain", "leiden"), "inflation": between(1.1, 30), "resolution": positive}},
		{lmsm.DefaultOptions(), map[string]limits{
			"measure": oneOf("cca", "distance", "rv"), "max-sharing-p": probability, "max-padj": probability,
			"min-cc": between(-1, 1), "min-scc": between(-1, 1), "shuffles": from(1),
		}},
		{lncpath.DefaultOptions(), map[string]limits{
			"restart": between(0.05, 0.95), "min-size": from(1), "max-size": from(lncpath.DefaultOptions().MinSize),
			"permutations": from(1), "max-padj": probability, "top": from(0),
		}},
		{subtype.DefaultOptions(), map[string]limits{"standardise": oneOf("robust", "scale", "none")}},
	} {
		for flag, values := range c.flags {
			for _, value := range values.taken {
				if err := checkWith(c.defaults, flag, value); err != nil {
					t.Errorf("%T refuses a %s of %v: %v", c.defaults, flag, value, err)
				}
			}
			for _, value := range values.refused {
				if err := checkWith(c.defaults, flag, value); err == nil || !strings.Contains(err.Error(), flag) {
					t.Errorf("%T with a %s of %v: the error is %v", c.defaults, flag, value, err)
				}
			}
		}
	}
}
