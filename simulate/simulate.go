// Package simulate makes a study of any size in which the truth is known.
//
// In a sponge module, a few miRNAs that move together repress every gene, and
// that is why the genes are correlated. A decoy module is as strongly correlated
// and shares as many predicted miRNAs, but those have no effect on it. Subtypes
// shift the miRNAs of the sponge modules, and the first module drives survival.
// In the network, the lncRNAs of each sponge module neighbour one pathway; decoy
// pathways are merely well connected, and so lie close to every lncRNA.
package simulate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/target"
)

// Options sets the size of a study and of what is planted in it.
type Options struct {
	Samples                int
	LncRNAs, MRNAs, MiRNAs int
	Modules, Decoys        int     // sponge modules, and decoy modules
	ModuleSize             int     // mean number of genes
	Strength               float64 // mean correlation of two genes of a module
	Candidates             int     // predicted miRNAs per gene that have no effect
	Subtypes               int
	Pathways               int // fewer are made if the mRNAs do not suffice
	Seed                   uint64
}

// DefaultOptions returns the size of the demo.
func DefaultOptions() Options {
	return Options{
		Samples: 300, LncRNAs: 300, MRNAs: 900, MiRNAs: 120,
		Modules: 5, Decoys: 5, ModuleSize: 40, Strength: 0.68, Candidates: 6,
		Subtypes: 4, Pathways: 25, Seed: 1,
	}
}

// Study is a simulated study. Its sample table has the columns subtype, time and event.
type Study struct {
	Cohort       *expr.Cohort
	Targets      target.Table
	Network      *graph.Graph
	Pathways     []geneset.Set
	Centroids    *expr.Matrix // genes by subtypes
	DiseaseGenes []string     // enriched in the first module
	Validated    [][2]string  // some lncRNA-mRNA pairs of the sponge modules
	Truth        Truth
}

// Truth is what was planted.
type Truth struct {
	Modules       []Module // every pair of genes within one is a ceRNA edge
	Decoys        []Module
	DecoyPathways []string
}

// Module is a planted module.
type Module struct {
	Name                   string
	LncRNAs, MRNAs, MiRNAs []string
	Subtype                string // in which a sponge module is high
	Pathway                string // that the lncRNAs of a sponge module neighbour, if any
}

// Genes returns the lncRNAs and the mRNAs.
func (m Module) Genes() []string { return slices.Concat(m.LncRNAs, m.MRNAs) }

const (
	miRNAsPerModule = 4
	lncRNAShare     = 0.3 // of a module's genes
	smallestModule  = 10
)

// New simulates a study.
func New(ctx context.Context, o Options) (*Study, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if err := memory.Check(2*8*o.Samples*(o.LncRNAs+o.MRNAs+o.MiRNAs), "a study of that size", "simulate fewer genes or samples"); err != nil {
		return nil, err
	}
	w := &world{
		Options: o,
		samples: names("sample", o.Samples), subtypes: names("subtype", o.Subtypes),
		lncRNAs: names("SIMLNC", o.LncRNAs), mRNAs: names("SIMGENE", o.MRNAs), miRNAs: names("sim-miR-", o.MiRNAs),
	}
	w.plantModules()
	if err := w.drawExpression(ctx); err != nil {
		return nil, err
	}
	for _, draw := range []func(){w.drawTargets, w.drawPatients, w.drawKnowledge, w.drawNetwork} {
		if draw(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return &w.Study, nil
}

// Check reports options that cannot be met.
func (o Options) Check() error {
	switch {
	case o.Samples < 4 || o.Subtypes < 1 || o.LncRNAs < 1 || o.MRNAs < 1 || o.MiRNAs < 1:
		return errors.New("samples must be at least 4, and subtypes, lncrnas, mrnas and mirnas at least 1")
	case min(o.Modules, o.Decoys, o.Candidates, o.Pathways) < 0:
		return errors.New("modules, decoys, candidates and pathways cannot be negative")
	case o.ModuleSize < smallestModule:
		return fmt.Errorf("module-size is %d: it must be %d or more", o.ModuleSize, smallestModule)
	case !(o.Strength >= 0 && o.Strength <= 0.85):
		return fmt.Errorf("strength is %g: it must be from 0 to 0.85", o.Strength)
	}
	var lncRNAs, mRNAs int
	for k := range o.Modules + o.Decoys {
		l, m := o.moduleSize(k)
		lncRNAs, mRNAs = lncRNAs+l, mRNAs+m
	}
	miRNAs := (o.Modules+o.Decoys)*miRNAsPerModule + o.Candidates
	if lncRNAs > o.LncRNAs || mRNAs > o.MRNAs || miRNAs > o.MiRNAs {
		return fmt.Errorf("modules, decoys and candidates need %d lncRNAs, %d mRNAs and %d miRNAs: simulate at least so many, or plant less",
			lncRNAs, mRNAs, miRNAs)
	}
	return nil
}

// moduleSize varies the size of the kth module by up to a fifth.
func (o Options) moduleSize(k int) (lncRNAs, mRNAs int) {
	size := o.ModuleSize + o.ModuleSize*(2-k%5)/10
	lncRNAs = int(lncRNAShare*float64(size) + 0.5)
	return lncRNAs, size - lncRNAs
}

// world is a study in the making.
type world struct {
	Options
	Study
	samples, subtypes      []string
	lncRNAs, mRNAs, miRNAs []string
	subtypeOf              []int       // of each sample
	activity               [][]float64 // of each module, then each decoy, in each sample
}

// plantModules gives each module the next free genes and miRNAs.
func (w *world) plantModules() {
	lncRNAs, mRNAs, miRNAs := w.lncRNAs, w.mRNAs, w.miRNAs
	take := func(free *[]string, n int) []string {
		taken := (*free)[:n:n]
		*free = (*free)[n:]
		return taken
	}
	for k, name := range append(names("sponge", w.Modules), names("decoy", w.Decoys)...) {
		l, m := w.moduleSize(k)
		module := Module{Name: name, LncRNAs: take(&lncRNAs, l), MRNAs: take(&mRNAs, m), MiRNAs: take(&miRNAs, miRNAsPerModule)}
		if k < w.Modules {
			module.Subtype = w.subtypes[k%w.Subtypes]
			w.Truth.Modules = append(w.Truth.Modules, module)
		} else {
			w.Truth.Decoys = append(w.Truth.Decoys, module)
		}
	}
}

// names returns n numbered names, which sort in their own order.
func names(prefix string, n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprintf("%s%0*d", prefix, len(strconv.Itoa(n)), i+1)
	}
	return list
}
