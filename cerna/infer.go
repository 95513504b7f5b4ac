package cerna

import (
	"context"
	"errors"

	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/target"
)

// Infer returns the network of one method.
func Infer(ctx context.Context, data Data, opt Options) (*Network, error) {
	s, err := newSearch(ctx, data, opt)
	if err != nil {
		return nil, err
	}
	switch opt.Method {
	case Sponge:
		err = s.sponge(ctx)
	case PC, SPPC:
		err = s.positiveCorrelation(ctx)
	case Hermes, PPC:
		err = s.competition(ctx)
	case Homology:
		err = s.homology(ctx)
	case MuTaME, Cernia:
		err = s.scoreSites(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s.finish(), nil
}

// search is a network in the making, with what the methods read.
type search struct {
	Data
	Options
	*tally
	blocks  []block
	binders target.Binders
	targets target.Sets

	genes, regulators matrix.Dense // of the genes and the miRNAs: centred rows of length 1
	samples           int          // less one for each covariate

	// For the test of mscor:
	cors, fourths products // of the rows, and of their squares
	folds         []fold
	suspects      suspects
	hopeless      float64
}

func newSearch(ctx context.Context, data Data, opt Options) (*search, error) {
	if err := errors.Join(opt.Check(), data.check(opt.Method)); err != nil {
		return nil, err
	}
	if opt.LncRNAMRNA && (data.Cohort == nil || len(data.Cohort.Classes) == 0) {
		return nil, errors.New("pairs of a lncRNA and an mRNA need the class of each gene")
	}
	if opt.Method != Sponge {
		data.Selection, data.Regulators = nil, nil
	}
	s := &search{Data: data, Options: opt, tally: newTally(&Network{options: opt})}
	s.Genes, s.miRNAs = data.names()
	s.binders = data.binders(s.Genes, s.miRNAs)
	used := renumber(s.binders)
	s.miRNAs = stats.Pick(s.miRNAs, used)
	s.targets = s.binders.Sets(len(used))
	switch {
	case opt.Method != Sponge:
		s.basis = s.targets
	case data.Selection != nil:
		s.basis = s.setsOf(data.Selection.where(func(c *Choice) bool { return c.Kept }))
	default:
		s.basis = s.setsOf(data.Regulators)
	}
	chosen := data.chosen(s.Genes, s.binders)
	s.Counts.Genes, s.blocks = len(chosen), s.cut(chosen)

	if c := data.Cohort; c != nil {
		s.genes, s.samples = corr.Unit(c.Genes.Values), c.Genes.FreeSamples()
	}
	if opt.Method.UsesMiRNAs() {
		s.regulators = corr.Unit(data.Cohort.MiRNAs.Values.PickRows(used))
	}
	if opt.Method.HasMScor() {
		return s, s.prepareMScor(ctx)
	}
	return s, nil
}

func (s *search) prepareMScor(ctx context.Context) (err error) {
	s.hopeless = s.hopelessT()
	s.arrangeFolds()
	if s.cors, err = newProducts(ctx, s.genes, s.regulators); err == nil && s.Method == SPPC {
		s.fourths, err = newProducts(ctx, squared(s.genes), squared(s.regulators))
	}
	return err
}

func (s *search) setsOf(pairs target.Table) target.Sets {
	return pairs.Binders(s.Genes, s.miRNAs).Sets(len(s.miRNAs))
}

func (s *search) gene(g int32) []float64 { return s.genes.Row(int(g)) }

func (s *search) miRNA(m int32) []float64 { return s.regulators.Row(int(m)) }
