package main

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/diffexp"
	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/evaluate"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/stats"
)

// The truths of a module and a trait of the patients: how its genes go together, and where an effect lies.
const (
	together    truth = iota // the genes correlate at 0.5, and their common factor follows the trait
	apart                    // they are independent, and one follows it
	departure                // they correlate at 0.9, and one's departure from the rest follows it
	oldBatch                 // as together, but a twentieth of the samples stand apart and were followed for longer
	rareClass                // as together, with a class of a tenth of the samples, and at least three
	variedClass              // as rareClass, but its samples vary twice as much
	firstApart               // as together, but every module follows the first class at r = 0.8, and only the other two are alike
	twoClasses               // as together, with two equal classes
	paired                   // as twoClasses, but each patient is in both, and accounts for half of the variance
)

func patientTests() []test {
	usual := scenario{size: 20}
	common := slices.Concat([]scenario{{name: "co-expressed genes", size: 20}}, usual.under(heavyTails, zeroInflated, shuffled))
	rare := scenario{name: "a rare class", truth: rareClass, size: 20}
	batch, prognostic := scenario{name: "an old batch with longer follow-up", truth: oldBatch, size: 20}, scenario{name: "module follows the risk, r = 0.6", size: 20, effect: 0.6}
	ofRiskGroups := slices.Concat(common, []scenario{batch, prognostic})
	ofSurvival := slices.Concat(common, usual.under(covariate, confounder), []scenario{
		{name: "60 independent genes", truth: apart, size: 60},
		batch,
		{name: "module follows the risk, r = 0.3", size: 20, effect: 0.3},
		prognostic,
		{name: "one of 20 independent genes, r = 0.6", truth: apart, size: 20, effect: 0.6},
		{name: "one gene's departure from a tight module, r = 0.6", truth: departure, size: 20, effect: 0.6},
	})
	equal := scenario{name: "two equal classes", truth: twoClasses, size: 20}
	ofLabels := slices.Concat(common, []scenario{equal, rare}, rare.under(zeroInflated), []scenario{
		{name: "module follows a class, r = 0.4", size: 20, effect: 0.4},
		{name: "module follows a class, r = 0.8", size: 20, effect: 0.8},
	})
	ofMeans := append(slices.Clone(ofLabels),
		scenario{name: "a rare class that varies more", truth: variedClass, size: 20, effort: effort{samples: negativeSamples, trials: 25, items: 20, published: 8}}, // which a classifier can tell
		scenario{name: "two classes alike, and a third apart", truth: firstApart, size: 20},
		scenario{name: "module follows a rare class, r = 0.4", truth: rareClass, size: 20, effect: 0.4})
	large := equal
	large.name, large.effort = "two equal classes, in a large cohort", effort{samples: []int{1000}, trials: 20, items: 4, published: 1}
	ofForests := slices.Concat(common[:1], []scenario{equal}, usual.under(shuffled), []scenario{
		{name: "two of six modules follow a class, r = 0.4", truth: twoClasses, size: 20, effect: 0.4, effort: effort{samples: positiveSamples[1:4]}},
		{name: "two of six modules follow a class, r = 0.6", truth: twoClasses, size: 20, effect: 0.6},
	})
	ofCollections := slices.Concat(ofForests[:2], []scenario{{name: "one of three modules follows a class, r = 0.8", truth: twoClasses, size: 20, effect: 0.8}})
	gene, rareGene := scenario{truth: twoClasses, size: 1}, scenario{name: "a rare class", truth: rareClass, size: 1}
	pairs := scenario{name: "pairs", truth: paired, size: 1}
	ofGenes := slices.Concat([]scenario{{name: "two equal classes", truth: twoClasses, size: 1}, rareGene, {name: "a rare class that varies more", truth: variedClass, size: 1}},
		gene.under(heavyTails, zeroInflated, shuffled), rareGene.under(heavyTails, zeroInflated, shuffled),
		[]scenario{pairs}, pairs.under(heavyTails, zeroInflated), []scenario{
			{name: "gene follows a class, r = 0.3", truth: twoClasses, size: 1, effect: 0.3},
			{name: "gene follows a class, r = 0.3, in pairs", truth: paired, size: 1, effect: 0.3},
			{name: "gene follows a class, r = 0.6", truth: twoClasses, size: 1, effect: 0.6},
			{name: "gene follows a rare class, r = 0.3", truth: rareClass, size: 1, effect: 0.3},
		})
	few := []int{20, 100, 300} // for tests whose time grows faster than the samples
	return []test{
		{"survival", "modules", effort{negativeSamples, 60, 10, 20}, effort{positiveSamples, 30, 20, 0}, ofSurvival, eachTrial(drawSurvival(false))},
		{"risk-groups", "modules", effort{negativeSamples, 40, 10, 10}, effort{positiveSamples, 15, 20, 0}, ofRiskGroups, eachTrial(drawSurvival(true))},
		{"specificity", "modules", effort{few, 50, 10, 15}, effort{positiveSamples[:4], 50, 20, 0}, ofMeans, eachTrial(drawLabelled(judgeSpecificity))},
		{"classification", "modules", effort{few, 20, 10, 3}, effort{positiveSamples[:4], 10, 20, 0}, append(ofLabels, large), eachTrial(drawLabelled(judgeClassifiers))},
		{"mean-accuracy", "cohorts", effort{few[:2], 100, 4, 20}, effort{positiveSamples[:3], 80, 4, 0}, ofCollections, eachTrial(drawLabelled(judgeMeanAccuracy))},
		{"classify", "cohorts", effort{negativeSamples, 80, 8, 15}, effort{positiveSamples[:3], 60, 8, 0}, ofForests, eachTrial(drawLabelled(judgeForest)).sparing()},
		{"diffexp", "genes", effort{negativeSamples, 100, 100, 0}, effort{positiveSamples, 20, 200, 0}, ofGenes, eachTrial(drawLabelled(judgeGenes))},
	}
}

// patients is a cohort whose planted modules follow a trait.
type patients struct {
	*expr.Cohort
	modules    []geneset.Set
	confounder []float64
}

// direction is that of a module's effect: 1 and -1 in turn.
func direction(module int) float64 { return float64(1 - module/plantedEvery%2*2) }

// drawPatients draws modules, half lncRNAs. The planted ones follow a standardised trait.
func (t trial) drawPatients(ctx context.Context, trait []float64) (p patients, err error) {
	p.Cohort = t.newCohort(t.effort.items, (t.size+1)/2, t.size/2, 0)
	p.modules = modulesOf(p.Genes, t.size)
	for k := range p.modules {
		genes, r := p.Genes.Values.SliceRows(k*t.size, (k+1)*t.size), t.effectOn(k)*direction(k)
		if t.truth == firstApart {
			r = -0.8 * direction(k)
		}
		switch {
		case t.truth == paired:
			gene := genes.Row(0)
			blend(gene[t.samples/2:], 0.5, gene[:t.samples/2])
			blend(gene, r, trait)
		case t.truth == apart, t.size == 1:
			blend(genes.Row(0), r, trait)
		case t.truth == departure:
			blend(genes.Row(0), r, trait)
			follow(genes, math.Sqrt(0.9), t.factor())
		default:
			follow(genes, math.Sqrt(0.5), blend(t.factor(), r, trait))
		}
	}
	if t.truth == variedClass {
		if t.size > 1 {
			p.modules = p.modules[:len(p.modules)/2] // a score ranks a sample's genes, and would undo a change to them all
		}
		for g := range len(p.modules) * t.size {
			floats.Scale(2, p.Genes.Values.Row(g)[:slices.Index(trait, slices.Min(trait))])
		}
	}
	t.useRealValues(p.Cohort, t.size)
	p.confounder, err = t.distort(ctx, p.Cohort)
	return p, err
}

func (t trial) evaluation(asPublished bool) evaluate.Options {
	o := evaluate.DefaultOptions()
	o.AsPublished, o.Seed = asPublished, t.seed
	return o
}

// drawSurvival tests the modules themselves, or else the risk groups that they give.
func drawSurvival(riskGroups bool) func(context.Context, trial) (judge, error) {
	return func(ctx context.Context, t trial) (judge, error) {
		risk := random.Normal(t.rng, make([]float64, t.samples))
		p, err := t.drawPatients(ctx, risk)
		if err != nil {
			return nil, err
		}
		floats.Add(risk, p.confounder)
		f := t.followUp(p.Genes, risk)
		return func(asPublished bool) (verdicts []verdict, err error) {
			rows, err := evaluate.Survival(ctx, p.Genes, p.modules, f, t.evaluation(asPublished))
			for k, row := range rows {
				if riskGroups {
					row.P, row.Significant = row.PLogRank, row.Biomarker
				}
				verdicts = append(verdicts, t.verdict(k, row.P, row.Significant))
			}
			return verdicts, err
		}, nil
	}
}

// followUp draws survival from log hazards. About half of the patients have an event.
func (t trial) followUp(genes *expr.Matrix, risk []float64) evaluate.FollowUp {
	f, batch := evaluate.FollowUp{Samples: stats.Indices(t.samples)}, 0
	if t.noise.real {
		for _, i := range t.rng.Perm(len(t.data.time))[:t.samples] {
			f.Time, f.Event = append(f.Time, t.data.time[i]), append(f.Event, t.data.event[i] == 1)
		}
		return f
	}
	if t.truth == oldBatch {
		batch = t.samples / 20
		for g := range genes.Genes {
			floats.AddConst(2, genes.Values.Row(g)[:batch])
		}
	}
	for i, r := range risk {
		death, lost := t.rng.ExpFloat64()/math.Exp(r), 1.7*t.rng.Float64()
		if i < batch {
			lost *= 6
		}
		f.Time, f.Event = append(f.Time, min(death, lost)), append(f.Event, death < lost)
	}
	return f
}

// labels returns the samples' classes, and the standardised trait of being in the
// first. Unless the truth says otherwise they hold 30%, 45% and 25% of the samples.
func (t trial) labels() (labels expr.Groups, trait []float64) {
	n := t.samples
	starts := []int{3 * n / 10, 3 * n / 4}
	switch t.truth {
	case twoClasses, paired:
		starts = []int{n / 2}
	case rareClass, variedClass:
		starts = []int{max(3, n/10)}
	}
	cells, trait := make([]string, n), make([]float64, n)
	for i := range cells {
		class, _ := slices.BinarySearch(starts, i+1)
		if cells[i] = strconv.Itoa(class); class == 0 {
			trait[i] = 1
		}
	}
	if t.noise.real && t.truth == together {
		cells = stats.Pick(t.data.subtypes, t.rng.Perm(len(t.data.subtypes))[:n])
	}
	stats.Standardise(trait)
	return expr.Column{Cells: cells}.Groups(), trait
}

func drawLabelled(test func(context.Context, trial, patients, expr.Groups, bool) ([]verdict, error)) func(context.Context, trial) (judge, error) {
	return func(ctx context.Context, t trial) (judge, error) {
		labels, trait := t.labels()
		p, err := t.drawPatients(ctx, trait)
		return func(asPublished bool) ([]verdict, error) { return test(ctx, t, p, labels, asPublished) }, err
	}
}

// judgeSpecificity takes each module's marker in the direction that an effect would have.
func judgeSpecificity(ctx context.Context, t trial, p patients, labels expr.Groups, asPublished bool) (verdicts []verdict, err error) {
	s, err := evaluate.Specific(ctx, p.Genes, p.modules, labels, t.evaluation(asPublished))
	if err != nil {
		return nil, err
	}
	for k, markers := range slices.Collect(slices.Chunk(s.Markers, len(labels.Names))) {
		v, wanted := t.verdict(k, math.NaN(), false), evaluate.Up
		if direction(k) < 0 {
			wanted = evaluate.Down
		}
		if t.truth == firstApart { // whose true calls count towards the false discovery rate
			verdicts, markers = append(verdicts, verdict{planted: true, called: markers[0].Significant}), markers[1:]
		}
		for class, m := range markers {
			if m.Direction == wanted && (class == 0 || !v.planted) {
				v = t.verdict(k, m.P, m.Significant)
			}
		}
		v.called = v.called || !v.planted && slices.ContainsFunc(markers, func(m evaluate.Marker) bool { return m.Significant })
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

func judgeClassifiers(ctx context.Context, t trial, p patients, labels expr.Groups, asPublished bool) (verdicts []verdict, err error) {
	c, err := evaluate.Classify(ctx, p.Genes, p.modules, labels, nil, t.evaluation(asPublished))
	if err != nil {
		return nil, err
	}
	for k, m := range c.Modules {
		verdicts = append(verdicts, t.verdict(k, m.P, m.Significant))
	}
	return verdicts, nil
}

// collection returns three quarters of the modules, for a test whose one item is
// the whole cohort. They include planted ones only if the first module is one.
func (t trial) collection(p patients) (modules []geneset.Set) {
	for k, module := range p.modules {
		if t.planted(0) || !t.planted(k) {
			modules = append(modules, module)
		}
	}
	return modules[:len(p.modules)*(plantedEvery-1)/plantedEvery]
}

// judgeMeanAccuracy takes the lesser of p_accuracy and p_hamming_loss.
func judgeMeanAccuracy(ctx context.Context, t trial, p patients, labels expr.Groups, asPublished bool) ([]verdict, error) {
	c, err := evaluate.Classify(ctx, p.Genes, t.collection(p), labels, nil, t.evaluation(asPublished))
	if err != nil {
		return nil, err
	}
	mean := c.Mean(t.evaluation(asPublished))
	least := min(mean.PAccuracy, mean.PHammingLoss)
	return []verdict{t.verdict(0, least, least < level)}, nil
}

// judgeForest asks whether a spongEffects model leads the largest class by two standard errors. It has a fifth of the usual trees.
func judgeForest(ctx context.Context, t trial, p patients, labels expr.Groups, asPublished bool) ([]verdict, error) {
	o := effects.DefaultClassifyOptions()
	o.Trees, o.ModuleCounts, o.AsPublished, o.Seed = o.Trees/5, []int{}, asPublished, t.seed
	c, err := effects.Classify(ctx, &effects.Labelled{Genes: p.Genes, Classes: labels}, nil, t.collection(p), o)
	if err != nil {
		return nil, err
	}
	lead, stdErr := c.Find(effects.CrossValidation, effects.Modules).Lead(c.Find(effects.CrossValidation, effects.Majority))
	return []verdict{t.verdict(0, dist.NormalUpper(lead/stdErr), lead > 2*stdErr)}, nil
}

func judgeGenes(ctx context.Context, t trial, p patients, labels expr.Groups, asPublished bool) (verdicts []verdict, err error) {
	test, cases, controls := diffexp.GuardedTest, labels.Members(0), labels.Members(1)
	if asPublished {
		test = diffexp.Test
	} else if t.truth == paired {
		test, controls = diffexp.PairedTest, controls[:len(cases)]
	}
	genes, err := test(ctx, p.Genes, cases, controls)
	for k, g := range genes {
		verdicts = append(verdicts, t.verdict(k, g.P, g.Differs(level, 0)))
	}
	return verdicts, err
}
