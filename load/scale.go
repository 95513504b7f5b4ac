package load

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
)

var scaleWords = map[expr.Scale]string{expr.Counts: "counts", expr.Linear: "linear values", expr.Logged: "values on a log scale"}

// part is some neighbouring sources of a library that are treated alike.
type part struct {
	paths           []string
	from, to        int
	least, greatest float64 // in those files
	expr.Transform
}

// putOnLogScale transforms a library. Files that hold the same kind of values,
// such as the lncRNA and mRNA counts of one experiment, get the same size factors.
func (l *Loader) putOnLogScale(ctx context.Context, lib *library, sources []*source) error {
	chosen, trained := l.Inputs.Transform, l.Inputs.Trained
	if sources[0].role == miRNARole {
		chosen, trained = cmp.Or(l.Inputs.MiRNATransform, chosen), nil
	}
	var parts []*part
	at := 0
	for _, s := range sources {
		found := s.Scale
		if len(parts) == 0 || parts[len(parts)-1].Found != found {
			parts = append(parts, &part{from: at, least: s.Least, greatest: s.Greatest, Transform: expr.Transform{Found: found, Method: method(chosen, found, trained)}})
		}
		at += len(s.rows)
		last := parts[len(parts)-1]
		last.paths, last.to = append(last.paths, s.path), at
		last.least, last.greatest = min(last.least, s.Least), max(last.greatest, s.Greatest)
	}
	for _, p := range parts {
		m := &expr.Matrix{Genes: lib.Genes[p.from:p.to], Samples: lib.Samples, Values: lib.Values.SliceRows(p.from, p.to)}
		if err := l.transform(ctx, p, m, trained); err != nil {
			return err
		}
	}
	largest := slices.MaxFunc(parts, func(p, q *part) int { return (p.to - p.from) - (q.to - q.from) })
	lib.transform = largest.Transform
	for _, p := range parts {
		if p.Method != largest.Method {
			l.warnf("%s seems to hold %s, but %s %s. If they are on one scale, say what to do with --transform.",
				p.paths[0], scaleWords[p.Found], largest.paths[0], scaleWords[largest.Found])
		}
	}
	return nil
}

func method(chosen expr.Method, found expr.Scale, trained *expr.Transform) expr.Method {
	switch {
	case chosen != "" && chosen != expr.Auto:
		return chosen
	case trained != nil && (trained.Found == expr.Logged) == (found == expr.Logged):
		return trained.Method
	case found == expr.Logged:
		return expr.None
	}
	return expr.Normalise
}

func (l *Loader) transform(ctx context.Context, p *part, m *expr.Matrix, trained *expr.Transform) (err error) {
	files, found := words.List(p.paths, 3), scaleWords[p.Found]
	least, greatest := p.least, p.greatest
	found += fmt.Sprintf(" (%.4g to %.4g)", least, greatest)
	switch {
	case p.Method == expr.None && p.Found == expr.Logged:
		l.notef("%s: %s, used as they are.", files, found)
		return nil
	case p.Method == expr.None:
		l.warnf("%s: %s are used without a log, so the largest will dominate every correlation.", files, found)
		return nil
	case p.Found == expr.Logged && least < 0:
		return fmt.Errorf("%s: %s cannot be logged again: leave out --transform, or give --mirna-transform too", files, found)
	case p.Found == expr.Logged:
		l.warnf("%s: the values (up to %.4g) look logged already, and are logged again as was asked.", files, greatest)
	case least < 0:
		l.warnf("%s: negative values among %s count as 0.", files, found)
	}
	var factors []float64
	if p.Method == expr.Normalise {
		if factors, err = l.sizeFactors(ctx, p, m, trained); err != nil {
			return err
		}
	}
	switch {
	case len(factors) == 1 && (trained == nil || trained.Reference == nil):
		l.notef("%s: %s, logged as log2(x+1); one sample has no other to be normalised against.", files, found)
	case len(factors) == 1:
		l.notef("%s: %s, divided by a size factor of %.2g and logged as log2(x+1).", files, found, factors[0])
	case factors != nil:
		l.notef("%s: %s, divided by size factors (%.2g to %.2g) and logged as log2(x+1).", files, found, slices.Min(factors), slices.Max(factors))
	case p.Method == expr.Normalise && p.Found == expr.Counts:
		l.warnf("%s: %s are logged as log2(x+1) but not normalised, as under %d rows are seen in most samples. Sequencing depth may pass for correlation: give normalised values.",
			files, found, expr.LeastReference)
	default:
		l.notef("%s: %s, logged as log2(x+1).", files, found)
	}
	if factors == nil {
		p.Method, p.Reference = expr.Log, nil
	}
	return expr.LogInPlace(ctx, m.Values, factors)
}

// sizeFactors measures samples against the training data's reference, if there is one, or else against their own.
func (l *Loader) sizeFactors(ctx context.Context, p *part, m *expr.Matrix, trained *expr.Transform) (factors []float64, err error) {
	if trained != nil && trained.Reference != nil {
		known, err := l.Annotation(ctx)
		if err != nil {
			return nil, err
		}
		names := known.Names(m.Genes)
		p.Reference = map[string]float64{}
		for _, gene := range slices.Sorted(maps.Keys(trained.Reference)) {
			name, _ := names.Find(gene)
			p.Reference[name] = trained.Reference[gene]
		}
	} else if p.Reference, err = expr.NewReference(ctx, m); err != nil {
		return nil, err
	}
	return m.SizeFactors(ctx, p.Reference)
}
