package study

import (
	"context"
	"fmt"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/catalogue"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/lncpath"
	"github.com/spicule-bio/spicule/load"
)

func fetched(reference string) bool {
	entry, _ := catalogue.Find(reference)
	return entry.Fetched()
}

// coding returns the list of coding genes, if there is one. The paper's network brings its own.
func (s *Pathways) coding() string {
	if s.Coding == "" && strings.TrimSuffix(s.Network, ":network") == paperFile {
		return paperFile
	}
	return s.Coding
}

// findSymbols lets a query name lncRNAs by symbol where the paper's network has Ensembl IDs.
func (r *pathwaysRun) findSymbols(ctx context.Context) (err error) {
	r.naming = r.job.Load
	if r.coding() == paperFile && r.naming.Inputs.Annotation == nil {
		if fetched(symbolsFile) {
			r.naming = r.naming.Other(load.Inputs{Annotation: []string{symbolsFile}})
		} else {
			r.job.Notef("This network names lncRNAs by Ensembl ID. To use symbols, run 'spicule data get %s' or give --annotation.", symbolsFile)
		}
	}
	r.known, err = r.naming.Annotation(ctx)
	return err
}

// prepare reads the network and the pathways.
func (r *pathwaysRun) prepare(ctx context.Context) (err error) {
	if err := r.findSymbols(ctx); err != nil {
		return err
	}
	if r.network, err = r.job.Load.Network(ctx, r.Network, nil); err != nil {
		return err
	}
	if err := r.classify(ctx); err != nil {
		return err
	}
	sets, err := r.job.Load.Into(r.network.Names).GeneSets(ctx, r.GeneSets)
	if err != nil {
		return err
	}
	if r.analysis, err = lncpath.New(r.network, r.classes, sets, r.options); err != nil {
		return err
	}
	reason := words.Sprintf("not %d to %d coding genes of the network", r.MinSize, r.MaxSize)
	r.job.Drop("set", r.GeneSets, reason, r.analysis.Skipped...)
	if len(r.analysis.Pathways) > 0 {
		r.job.Notef("Testing the %d of %s that have %d to %d coding genes in the network.", len(r.analysis.Pathways), words.Count(len(sets), "pathway"), r.MinSize, r.MaxSize)
		return nil
	}
	var genes []string
	for _, set := range sets {
		genes = append(genes, set.Genes...)
	}
	if found, _ := expr.NewIndex(r.network.Names).Find(genes); found == nil {
		return fmt.Errorf("%s: %w", r.GeneSets, noMatch("the network", genes, r.nodes(expr.MRNA)))
	}
	return scantf("%s: no pathway has %d to %d coding genes in the network: lower --min-size, or use a larger network", r.GeneSets, r.MinSize, r.MaxSize)
}

func (r *pathwaysRun) classify(ctx context.Context) error {
	names := r.network.Names
	if len(names) == 0 {
		return scantf("%s has no edges: give another network", r.Network)
	}
	var err error
	if r.coding() == "" {
		r.classes, err = r.job.Load.Classes(ctx, names)
	} else {
		var coding []string
		coding, err = r.job.Load.Into(names).GeneList(ctx, r.coding())
		var overruled lncpath.Overruled
		if r.classes, overruled = lncpath.ClassesByList(names, coding); err == nil && overruled != (lncpath.Overruled{}) {
			r.job.Notef("The network names lncRNAs by Ensembl ID and coding genes by symbol. So every Ensembl ID is a lncRNA (--coding lists %d), and no symbol is (--coding lacks %d).",
				overruled.Listed, overruled.Unlisted)
		}
	}
	if err != nil {
		return err
	}
	lncRNAs, coding := len(r.nodes(expr.LncRNA)), len(r.nodes(expr.MRNA))
	counts := words.Sprintf("%s and %s", words.Count(lncRNAs, "lncRNA"), words.Count(coding, "coding gene"))
	if lncRNAs == 0 || coding == 0 {
		return scantf("%s has %s, and needs both: check that --coding, --annotation or the expression names its genes, which are %s", r.Network, counts, annotation.Kind(names))
	}
	r.job.Notef("The network has %s among %d nodes; any others only pass the walk on.", counts, len(names))
	return nil
}

// nodes returns the names of the nodes of a class.
func (r *pathwaysRun) nodes(class expr.Class) (names []string) {
	for node, c := range r.classes {
		if c == class {
			names = append(names, r.network.Names[node])
		}
	}
	return names
}

// noMatch says why none of a file's genes is among those of something else.
func noMatch(other string, genes, others []string) error {
	if len(genes) == 0 {
		return fmt.Errorf("it names no gene: give a file that shares genes with %s", other)
	}
	return fmt.Errorf("none of its genes is in %s: it has %s, against %s: check the file, or give --annotation to translate between kinds of ID",
		other, annotation.Kind(genes), annotation.Kind(others))
}
