package cerna

import (
	"slices"

	"github.com/spicule-bio/spicule/target"
)

// suspects are the miRNAs that may bind a gene and fall as it rises, but that the filter did not keep for it.
type suspects struct {
	sets  target.Sets // each gene's regulators, and then each gene's suspects
	genes int32
}

func (s *search) findSuspects() suspects {
	genes := len(s.binders)
	lists := make(target.Binders, 2*genes)
	for g, candidates := range s.binders {
		lists[g] = s.basis.Shared(nil, int32(g), int32(g))
		for _, m := range candidates {
			if _, kept := slices.BinarySearch(lists[g], m); !kept && s.cors.genes.At(g, int(m)) < 0 {
				lists[genes+g] = append(lists[genes+g], m)
			}
		}
	}
	return suspects{lists.Sets(len(s.miRNAs)), int32(genes)}
}

// of appends the miRNAs that are regulators of one gene of a pair, and suspects of the other.
func (s suspects) of(list []int32, e Edge) []int32 {
	return s.sets.Shared(s.sets.Shared(list, e.A, s.genes+e.B), s.genes+e.A, e.B)
}
