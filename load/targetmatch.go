package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/internal/intern"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/target"
)

// targetMatcher translates the IDs of target files.
type targetMatcher struct {
	known    *annotation.Table
	genes    *annotation.Names
	geneName func(ids []string) string // of the gene with these IDs
	measured []string                  // miRNAs; nil if there is no such expression
	miRNAs   *annotation.MiRNANames
	species  species // the chosen one, else that of the measured miRNAs, else human
	// strict says that the user chose the species, so that it holds for plain pairs too.
	strict bool
}

func (l *Loader) targetMatcher(ctx context.Context) (m *targetMatcher, err error) {
	m = &targetMatcher{strict: l.Inputs.Species != ""}
	if m.known, err = l.Annotation(ctx); err != nil {
		return nil, err
	}
	if m.genes, err = l.Names(ctx); err != nil {
		return nil, err
	}
	if l.Inputs.HasGenes() && l.Inputs.MiRNA != "" {
		cohort, err := l.Cohort(ctx)
		if err != nil {
			return nil, err
		}
		m.measured = cohort.MiRNAs.Genes
	}
	m.miRNAs = m.known.MiRNANames(m.measured)
	m.species = speciesNamed(cmp.Or(l.Inputs.Species, m.known.Species(m.measured), "hsa"))
	m.geneName = m.measuredName
	return m, nil
}

// measuredName returns the name in the cohort of the gene with these IDs, or else its first ID.
func (m *targetMatcher) measuredName(ids []string) string {
	for _, id := range ids {
		if name, ok := m.genes.Find(id); ok {
			return name
		}
	}
	return ids[0]
}

func (m *targetMatcher) isMiRNA(id string) bool {
	return annotation.IsMiRNA(id) || m.miRNAs.Find(id) != nil
}

// check fails for a file that gives no pairs.
func (m *targetMatcher) check(f *targetFile) error {
	if len(f.pairs) == 0 {
		return fmt.Errorf("it has no pair of a miRNA and a gene%s: check the file", f.skipped)
	}
	if f.families && !slices.ContainsFunc(f.miRNAs.firsts(), func(id string) bool { return m.known.Family(id) != nil }) {
		return errors.New("it names TargetScan's families of miRNAs: give their members, TargetScan's miR_Family_Info.txt, with --annotation")
	}
	return nil
}

// agreeOnGenes names genes by their Ensembl IDs if every file has those, and otherwise by
// their symbols, as far as the annotation and the files themselves know them.
func (m *targetMatcher) agreeOnGenes(files []*targetFile) {
	if len(files) == 1 {
		return
	}
	var described []annotation.Gene
	ensembl := true
	for _, f := range files {
		with := 0
		for _, ids := range f.genes.ids {
			if slices.ContainsFunc(ids, annotation.IsEnsembl) {
				with++
			}
			if i := slices.IndexFunc(ids, annotation.IsSymbol); i >= 0 && len(ids) > 1 {
				described = append(described, annotation.Gene{IDs: ids, Symbol: ids[i]})
			}
		}
		ensembl = ensembl && 2*with > len(f.genes.ids)
	}
	known := m.known.With(described)
	m.geneName = func(ids []string) string {
		if i := slices.IndexFunc(ids, annotation.IsEnsembl); ensembl && i >= 0 {
			return annotation.Unversioned(ids[i])
		}
		for _, id := range ids {
			if symbol := known.Symbol(id); symbol != "" {
				return symbol
			}
		}
		return annotation.Unversioned(ids[0])
	}
}

// miRNANames returns the names of one miRNA with several IDs, or of the members of a
// family or a joined name. Each is as the cohort has it, or else as miRBase does.
func (m *targetMatcher) miRNANames(ids []string, family bool) (names []string) {
	members := m.known.Family(ids[0])
	if !family {
		for _, id := range ids {
			if found := m.miRNAs.Find(id); found != nil {
				return found
			}
		}
		if members = annotation.SplitMiRNAs(ids[0]); !slices.ContainsFunc(members, annotation.IsMiRNA) {
			members = ids[:1]
		}
	}
	for _, member := range members {
		name := m.known.MiRNAName(member)
		prefix := annotation.Species(name)
		if found := m.miRNAs.Find(member); found != nil {
			names = append(names, found...)
		} else if !family && !m.strict || prefix == "" || m.species.allows(prefix) {
			names = append(names, name)
		}
	}
	return names
}

// translate returns a file's distinct pairs, grouped by miRNA.
func (m *targetMatcher) translate(ctx context.Context, f *targetFile) (target.Table, error) {
	var miRNAs, genes intern.Table
	geneOf := make([]int32, len(f.genes.ids))
	for i, ids := range f.genes.ids {
		geneOf[i] = genes.Number(m.geneName(ids))
	}
	miRNAsOf := make([][]int32, len(f.miRNAs.ids))
	for i, ids := range f.miRNAs.ids {
		for _, name := range m.miRNANames(ids, f.families) {
			if isID(name) {
				miRNAsOf[i] = append(miRNAsOf[i], miRNAs.Number(name))
			}
		}
	}
	bound := make([][]int32, len(miRNAs.Names))
	for _, pair := range f.pairs {
		if miRNAsOf[pair[0]] == nil {
			f.skipped[otherSpecies]++
		}
		for _, n := range miRNAsOf[pair[0]] {
			bound[n] = append(bound[n], geneOf[pair[1]])
		}
	}
	err := parallel.For(ctx, len(bound), func(n int) error {
		slices.Sort(bound[n])
		bound[n] = slices.Compact(bound[n])
		return nil
	})
	starts := make([]int, len(bound)+1)
	for n, list := range bound {
		starts[n+1] = starts[n] + len(list)
	}
	pairs := make(target.Table, starts[len(bound)])
	return pairs, cmp.Or(err, parallel.For(ctx, len(bound), func(n int) error {
		for k, g := range bound[n] {
			pairs[starts[n]+k] = target.Pair{MiRNA: miRNAs.Names[n], Gene: genes.Names[g]}
		}
		return nil
	}))
}
