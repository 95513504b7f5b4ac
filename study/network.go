package study

import (
	"cmp"
	"context"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/internal/words"
)

// Network infers a ceRNA network. A limit that is nil takes the method's own value.
type Network struct {
	Method cerna.Method
	// Rules says whose SPPC it is: "lmsm", "mirsponger", or "auto" for the first if classes are known.
	Rules string
	// Filter is "coefficient" or "f-test".
	Filter string

	Candidates, Sites, Pairs, Only, Validated string // files

	MinCor, MaxPAdj, MinMScor, MinScore *float64
	MaxSharingP, MaxCoefficient         *float64
	MinShared                           *int
	All, Triplets, LncRNAMRNA           bool
}

// DefaultNetwork returns the stage with its defaults.
func DefaultNetwork() *Network {
	return &Network{Method: cerna.Sponge, Rules: "auto", Filter: "coefficient"}
}

// Name returns "network".
func (*Network) Name() string { return "network" }

// Run implements Stage.
func (s *Network) Run(ctx context.Context, job *Job) error {
	data, err := s.read(ctx, job)
	if err != nil {
		return err
	}
	var validated [][2]string
	if s.Validated != "" {
		if validated, err = job.Load.GenePairs(ctx, s.Validated); err != nil {
			return err
		}
	}
	classified := data.Cohort != nil && data.Cohort.HasBothClasses()
	opt := s.options(job, classified)
	if opt.LncRNAMRNA && !classified {
		return usagef("pairs of a lncRNA and an mRNA need genes of both classes: give --lncrna and --mrna, or --annotation")
	}
	if ctx, err = job.resumable(ctx); err != nil {
		return err
	}
	if s.filters() {
		if err := s.filter(ctx, job, &data); err != nil || job.sharing.FilterOnly {
			return err
		}
	}
	network, err := cerna.Infer(ctx, data, opt)
	if err != nil || job.isShard() {
		return err
	}
	found := foundNetwork{Network: network, opt: opt, job: job}
	if classified {
		found.classes = data.Cohort.Classes
	}
	if err := found.write(ctx); err != nil {
		return err
	}
	found.describe()
	if s.Validated != "" {
		found.validate(validated)
	}
	return nil
}

func (s *Network) filters() bool { return s.Method == cerna.Sponge && s.Candidates == "" }

func (s *Network) check(job *Job) error {
	m, in, c := s.Method, job.Load.Inputs, changesFrom(DefaultNetwork(), s)
	if err := oneOf("method", m, cerna.Methods()...); err != nil {
		return err
	}
	onMethod := "on --method " + string(m)
	return cmp.Or(
		oneOf("rules", s.Rules, "auto", "lmsm", "mirsponger"),
		oneOf("filter", s.Filter, "coefficient", "f-test"),
		c.idleIf(m != cerna.Sponge, onMethod, "candidates", "triplets", "filter", "max-coefficient"),
		c.idleIf(m == cerna.Sponge, onMethod, "min-shared", "max-sharing-p"),
		c.idleIf(m != cerna.SPPC, onMethod, "rules"),
		c.idleIf(!m.UsesSites(), onMethod, "sites", "min-score"),
		c.idleIf(!m.HasMScor(), onMethod, "min-mscor"),
		c.idleIf(s.Candidates != "", "with --candidates", "filter", "max-coefficient"),
		c.idleIf(s.Filter == "f-test", "on --filter f-test", "max-coefficient"),
		c.idleIf(!in.HasGenes(), "without the expression of genes", "min-cor"),
		require(in.MiRNA != "" || !m.UsesMiRNAs(), "--method %s needs the expression of miRNAs: give --mirna, or use --method pc, which does without", m),
		require(len(in.Targets) > 0 || s.Candidates != "", "a network needs to know which miRNAs may bind which genes: give --targets"),
		require(s.Sites != "" || !m.UsesSites(), "--method %s scores binding sites: give --sites", m),
		asFlag(s.options(job, false).Check()),
		checkInputs(in, m.UsesGenes()))
}

// options returns the method's own settings, overruled by those given, and records them.
func (s *Network) options(job *Job, classified bool) cerna.Options {
	opt, settings := cerna.DefaultOptions(s.Method), job.Manifest.Settings
	if job.AsPublished {
		opt = cerna.PublishedOptions(s.Method)
	}
	if settings["rules"] = nil; s.Method == cerna.SPPC {
		if settings["rules"] = "mirsponger"; s.Rules == "lmsm" || s.Rules == "auto" && classified {
			opt, settings["rules"] = cerna.BaselineOptions(job.AsPublished), "lmsm"
		}
	}
	opt.Seed, opt.All, opt.Triplets, opt.LncRNAMRNA = job.Seed, s.All, s.Triplets, opt.LncRNAMRNA || s.LncRNAMRNA
	opt.Shard = job.sharing.Shard
	settings["lncrna-mrna"] = opt.LncRNAMRNA
	settings["min-cor"], settings["max-padj"] = overrule(&opt.MinCor, s.MinCor), overrule(&opt.MaxPAdj, s.MaxPAdj)
	if s.Method != cerna.Sponge {
		settings["min-shared"], settings["max-sharing-p"] = overrule(&opt.MinShared, s.MinShared), overrule(&opt.MaxSharingP, s.MaxSharingP)
	}
	if s.Method.HasMScor() {
		settings["min-mscor"] = overrule(&opt.MinMScor, s.MinMScor)
	}
	if filter := s.filterOptions(job); s.filters() && !filter.FTest {
		settings["max-coefficient"] = filter.MaxCoefficient
	}
	if s.Method.UsesSites() {
		settings["min-score"] = overrule(&opt.MinScore, s.MinScore)
	}
	return opt
}

func (s *Network) filterOptions(job *Job) cerna.FilterOptions {
	opt := cerna.DefaultFilterOptions()
	opt.Seed, opt.FTest = job.Seed, s.Filter == "f-test"
	overrule(&opt.MaxCoefficient, s.MaxCoefficient)
	return opt
}

// overrule changes a setting if another value was given, and returns it as a manifest holds it.
func overrule[T int | float64](setting, given *T) float64 {
	if given != nil {
		*setting = *given
	}
	return float64(*setting)
}

// read loads the inputs that were given.
func (s *Network) read(ctx context.Context, job *Job) (data cerna.Data, err error) {
	l := job.Load
	if s.Method.UsesGenes() || l.Inputs.HasGenes() {
		data.Cohort, err = l.AdjustedCohort(ctx)
	}
	if err == nil && len(l.Inputs.Targets) > 0 {
		data.Targets, err = l.Targets(ctx)
	}
	if err == nil && s.Candidates != "" {
		data.Regulators, err = l.TargetPairs(ctx, s.Candidates)
	}
	if err == nil && s.Sites != "" {
		data.Sites, err = l.Sites(ctx, s.Sites)
	}
	if err == nil && s.Only != "" {
		data.Only, err = l.GeneList(ctx, s.Only)
		data.Only = append([]string{}, data.Only...) // nil would choose every gene
	}
	if err == nil && s.Pairs != "" {
		data.Pairs, err = l.GenePairs(ctx, s.Pairs)
		data.Pairs = append([][2]string{}, data.Pairs...)
	}
	if err != nil {
		return data, err
	}
	if unusable := data.Unusable(); len(unusable) > 0 {
		job.Drop("gene", cmp.Or(s.Only, s.Pairs), "chosen, but not measured or without a miRNA", unusable...)
		job.Notef("Left out %s, not measured or without a miRNA: %s.", words.Count(len(unusable), "chosen gene"), words.List(unusable, 5))
	}
	if s.Candidates != "" && !job.AsPublished {
		job.Notef("The test takes the candidates as given. If these same samples chose them, give --targets alone, and it will allow for that choice.")
	}
	if s.Method.UsesMiRNAs() {
		if n := len(data.Cohort.Genes.Samples); n >= cerna.MinSamples && n < 100 {
			job.Warnf("With %d samples only very strong edges can be told from chance; most need 100 samples or more.", n)
		}
	}
	return data, nil
}

// filter finds the regulators of each gene, and writes them.
func (s *Network) filter(ctx context.Context, job *Job, data *cerna.Data) (err error) {
	opt := s.filterOptions(job)
	switch {
	case job.sharing.FilterOnly:
		opt.Shard = job.sharing.Shard
	case job.sharing.Shard.Count > 1 && job.earlier == nil:
		job.Notef("Each shard needs the whole filter, and runs it itself. To divide that too, see --filter-only.")
	}
	if data.Selection, err = cerna.Filter(ctx, *data, opt); err != nil || job.isShard() {
		return err
	}
	table, genes, kept := job.Table("candidates.tsv", "gene", "mirna", "coefficient"), map[string]bool{}, 0
	for _, c := range data.Selection.Choices {
		if c.Kept {
			table.Row(c.Gene, c.MiRNA, c.Coefficient)
			genes[c.Gene], kept = true, kept+1
		}
	}
	job.Value("regulators", float64(kept))
	job.Notef("The filter kept %s of a miRNA and a gene, for %s.", words.Count(kept, "pair"), words.Count(len(genes), "gene"))
	return nil
}
