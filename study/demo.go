package study

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spicule-bio/spicule/format/gmt"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/simulate"
)

// Demo simulates a study, runs the whole analysis on its files, and compares the findings with the truth.
type Demo struct{}

// Name returns "demo".
func (*Demo) Name() string { return "demo" }

// Run implements Stage.
func (*Demo) Run(ctx context.Context, job *Job) error {
	simulation, dir := DefaultSimulate(), filepath.Join(job.Dir, "simulate")
	simulated, err := job.study.Do(ctx, simulation, dir)
	if err != nil {
		return err
	}
	job.Notef("%s The files are in %s.", simulated.Findings[0], dir)
	file := func(name string) string { return filepath.Join(dir, name) }
	job.study = job.study.with(load.Inputs{
		LncRNA: file("lncrna.tsv"), MRNA: file("mrna.tsv"), MiRNA: file("mirna.tsv"),
		Targets: []string{file("targets.tsv")}, Samples: file("samples.tsv"),
	})
	job.Load = job.study.load()
	run := DefaultRun()
	run.Label, run.Time, run.Event = "subtype", "time", "event"
	run.Centroids, run.DiseaseGenes, run.Validated = file("centroids.tsv"), file("disease_genes.txt"), file("validated.tsv")
	run.GeneSets, run.CncNetwork = file("pathways.gmt"), file("network.tsv")
	if err := run.Run(ctx, job); err != nil {
		return err
	}

	made, err := simulation.make(ctx, job.Seed)
	if err != nil {
		return err
	}
	calls, err := readCalls(job.Dir)
	if err != nil {
		return err
	}
	stateScore(job, made.Truth.Score(calls))
	return nil
}

func (*Demo) finish(ctx context.Context, dir string, warn func(string)) error {
	return DefaultRun().finish(ctx, dir, warn)
}

// readCalls reads what a run reported from its tables.
func readCalls(dir string) (calls simulate.Calls, err error) {
	calls.Modules, err = parseFile(filepath.Join(dir, "lmsm", "modules.gmt"), gmt.Read)
	edges, edgesErr := parseFile(filepath.Join(dir, "network", "edges.tsv"), tsv.Read)
	pathways, pathwaysErr := parseFile(filepath.Join(dir, "pathways", "pathways.tsv"), tsv.Read)
	if err = errors.Join(err, edgesErr, pathwaysErr); err != nil {
		return calls, err
	}
	for _, row := range edges.Rows {
		calls.Edges = append(calls.Edges, [2]string(row))
	}
	calls.Pathways = map[string][]string{}
	for _, module := range calls.Modules {
		calls.Pathways[module.Name] = pathways.Where("significant", "true").Where("query", module.Name).Texts("pathway")
	}
	return calls, nil
}

func parseFile[T any](path string, parse func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	return parse(file)
}

func stateScore(job *Job, s simulate.Score) {
	table := job.Table("recovery.tsv", "kind", "planted", "found", "decoys_called", "other_calls")
	var found []string
	var decoys, others int
	for k, r := range []simulate.Recovery{s.Modules, s.Edges, s.Pathways} {
		kind := []string{"sponge modules", "ceRNA edges", "pathways"}[k]
		table.Row(kind, r.Planted, r.Found, r.Decoys, r.Others)
		found = append(found, words.Sprintf("%d of %d %s", r.Found, r.Planted, kind))
		decoys, others = decoys+r.Decoys, others+r.Others
	}
	called := "no decoy"
	if decoys > 0 {
		called = words.Count(decoys, "decoy")
	}
	job.Findf("Of what was planted, Spicule found %s. It called %s, and made %s.", words.List(found, 3), called, words.Count(others, "other call"))
}
