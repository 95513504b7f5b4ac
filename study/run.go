package study

import (
	"cmp"
	"context"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/report"
)

// Run is the whole analysis, as far as its inputs allow. Each stage writes a
// subfolder, and is skipped if that holds the results of the same inputs,
// settings and version.
type Run struct {
	Label, Time, Event string // columns of the sample table

	// Files, each optional.
	Centroids, DiseaseGenes, Validated string
	CernaNetwork                       string // takes the place of the network stage
	TestGenes                          []string
	TestSamples                        string
	GeneSets, Query, Coding            string
	CncNetwork                         string // takes the place of the cnc stage
	PPI                                []string

	Figures []string // formats besides SVG
	Stages  Stages   `json:"-"` // each has its own manifest
	// Tuned names the stages whose settings were changed, and which therefore must not be left out.
	Tuned []string `json:"-"`
	// Reword, if set, rewrites a message of the stage in a folder, so that the flags it names are ones that a run takes.
	Reword func(folder, message string) string `json:"-"`
}

// Stages holds the settings of a run's stages. The run fills in the files that
// pass between them, and those that it was given.
type Stages struct {
	Coexpress *Coexpress
	LMSM      *LMSM
	Baseline  *Network // LMSM's comparison: a network by sppc, for Cluster
	Cluster   *Cluster
	Network   *Network
	Hubs      *Hubs
	Score     *Score
	Subtype   *Subtype
	Classify  *Classify
	Evaluate  *Evaluate
	CNC       *CNC
	Pathways  *Pathways
}

// DefaultRun returns a run whose stages have their defaults.
func DefaultRun() *Run {
	baseline := DefaultNetwork()
	baseline.Method = cerna.SPPC
	return &Run{Stages: Stages{
		DefaultCoexpress(), DefaultLMSM(), baseline, DefaultCluster(), DefaultNetwork(), DefaultHubs(),
		DefaultScore(), DefaultSubtype(), DefaultClassify(), DefaultEvaluate(), DefaultCNC(), DefaultPathways(),
	}}
}

// Name returns "run".
func (*Run) Name() string { return "run" }

func (s *Run) check(job *Job) error {
	in, c := job.Load.Inputs, changesFrom(DefaultRun(), s)
	return cmp.Or(
		require(in.HasGenes(), "run needs gene expression: give --lncrna and --mrna, or --genes; or try 'spicule demo'"),
		require((s.Time == "") == (s.Event == ""), "survival needs both --time and --event"),
		c.idleIf(s.CncNetwork != "", "with --cnc-network, which is used as it is", "ppi"),
		c.idleIf(s.GeneSets == "", "without --gene-sets", "query", "coding", "cnc-network", "ppi"),
		c.idleIf(s.Label == "", "without --label", "test-genes", "test-samples"),
		asFlag(report.Options{Formats: s.Figures}.Check()),
		checkInputs(in, false))
}

// Run implements Stage.
func (s *Run) Run(ctx context.Context, job *Job) error {
	p := &pipeline{Run: s, job: job}
	if err := p.open(ctx); err != nil {
		return err
	}
	steps := p.steps()
	if err := p.checkAll(steps); err != nil {
		return err
	}
	for _, step := range steps {
		if err := p.take(ctx, step); err != nil {
			return err
		}
	}
	if job.Manifest.Findings == nil {
		job.Manifest.Findings = p.background
	}
	return nil
}

func (s *Run) finish(ctx context.Context, dir string, warn func(string)) error {
	return report.Write(ctx, dir, report.Options{Formats: s.Figures, Warn: warn})
}
