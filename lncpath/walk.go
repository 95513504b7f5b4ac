package lncpath

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
)

// source is a row of the walk, with its share of the restarts. The row of a lncRNA is its position in walk.lncRNAs.
type source struct {
	row    int32
	weight float64
}

// sources are the starting points of one walk. They are kept in order, so that
// equal sets round alike.
type sources []source

func (s sources) sort() {
	slices.SortFunc(s, func(x, y source) int { return cmp.Compare(x.row, y.row) })
}

// alone returns a walk from each of some rows.
func alone(rows []int32) []sources {
	walks := make([]sources, len(rows))
	for i, row := range rows {
		walks[i] = sources{{row, 1}}
	}
	return walks
}

func (s sources) normalised() sources {
	s.sort()
	var total float64
	for _, one := range s {
		total += one.weight
	}
	for i := range s {
		s[i].weight /= total
	}
	return s
}

// walk is the random walk with restart, whose steady state solves
//
//	p = (1-r)·M·p + r·p0
//
// for the column-normalised adjacency matrix M. In terms of x = p/degree, that is
//
//	x[i] = (1-r)/degree[i] · (sum of x over i's neighbours + r/(1-r)·p0[i])
//
// which needs only additions. A node has a row of x with a lane for each of
// several walks, so that they share each pass over the edges. The rows hold the
// lncRNAs, the coding genes and the other nodes, each by falling degree, and last
// the restart term of each of those.
type walk struct {
	lncRNAs, genes []int32 // nodes
	row            []int32 // of each node
	degrees        []int   // of each row
	counts, terms  []int32 // what each row adds up
	restart        float64

	exact solver[float64]
	rough solver[float32]
}

// The errors at which walks end. The exact one is the paper's.
const (
	exactTolerance = 1e-10
	roughTolerance = 1e-6
)

func newWalk(network *graph.Graph, classes []expr.Class, restart float64) *walk {
	byClass := map[expr.Class][]int32{}
	for node, class := range classes {
		byClass[class] = append(byClass[class], int32(node))
	}
	for _, nodes := range byClass {
		slices.SortStableFunc(nodes, func(a, b int32) int { return network.Degree(int(b)) - network.Degree(int(a)) })
	}
	w := &walk{lncRNAs: byClass[expr.LncRNA], genes: byClass[expr.MRNA], row: make([]int32, len(classes)), restart: restart}
	nodes := slices.Concat(w.lncRNAs, w.genes, byClass[expr.Unclassified])
	for row, node := range nodes {
		w.row[node] = int32(row)
	}
	w.terms = make([]int32, 0, len(network.Adjacent)+len(nodes))
	for row, node := range nodes {
		for _, neighbour := range network.Neighbours(int(node)) {
			w.terms = append(w.terms, w.row[neighbour])
		}
		degree := network.Degree(int(node))
		w.terms, w.counts, w.degrees = append(w.terms, int32(len(nodes)+row)), append(w.counts, int32(degree+1)), append(w.degrees, degree)
	}
	// A pass shrinks the error by 1-r at worst, and as a rule by (1-r)/(1+r),
	// because half of a node's neighbours have moved before it does.
	w.exact.init(w, math.Log(exactTolerance)/math.Log(1-restart))
	w.rough.init(w, max(5, math.Log(roughTolerance)/math.Log((1-restart)/(1+restart))))
	return w
}

// gene returns the position of a coding node in w.genes.
func (w *walk) gene(node int) int32 { return w.row[node] - int32(len(w.lncRNAs)) }

// bytes returns the memory that one worker walks in, with both solvers.
func (w *walk) bytes() int { return 2 * kernel.RowBytes * (2*len(w.row) + len(w.genes)) }

// solver finds steady states in one precision. It makes a fixed number of
// passes, so that no walk depends on those beside it.
type solver[T kernel.Float] struct {
	*walk
	scale  []T
	passes int
	rooms  sync.Pool
}

// room is the memory of one batch of walks.
type room[T kernel.Float] struct{ x, p matrix.Of[T] }

func (s *solver[T]) init(w *walk, passes float64) {
	s.walk, s.passes = w, int(math.Ceil(passes))
	for _, degree := range w.degrees {
		s.scale = append(s.scale, T((1-w.restart)/float64(max(degree, 1))))
	}
	s.rooms.New = func() any {
		lanes := kernel.Lanes[T]()
		return &room[T]{matrix.NewOf[T](2*len(w.row), lanes), matrix.NewOf[T](lanes, len(w.genes))}
	}
}

// solve runs up to kernel.Lanes walks, in a room that the caller puts back.
func (s *solver[T]) solve(walks []sources) *room[T] {
	r := s.rooms.Get().(*room[T])
	clear(r.x.Data)
	for lane, from := range walks {
		for _, one := range from {
			r.x.Set(len(s.row)+int(one.row), lane, T(one.weight*s.restart/(1-s.restart)))
		}
	}
	for range s.passes {
		kernel.Sweep(r.x.Data, s.scale, s.counts, s.terms)
	}
	return r
}

// batch runs up to kernel.Lanes walks, and shows visit each one's steady state
// at the coding genes.
func (s *solver[T]) batch(walks []sources, visit func(i int, p []T)) {
	r := s.solve(walks)
	defer s.rooms.Put(r)
	for gene := range s.genes {
		row := len(s.lncRNAs) + gene
		degree, at := T(s.degrees[row]), gene
		for _, x := range r.x.Row(row)[:len(walks)] {
			r.p.Data[at] = x * degree
			at += r.p.Stride
		}
	}
	for lane := range walks {
		visit(lane, r.p.Row(lane))
	}
}

// all is batch for any number of walks. It calls visit concurrently.
func (s *solver[T]) all(ctx context.Context, walks []sources, visit func(i int, p []T) error) error {
	return parallel.Blocks(ctx, len(walks), kernel.Lanes[T](), func(from, to int) (err error) {
		s.batch(walks[from:to], func(i int, p []T) {
			if err == nil {
				err = visit(from+i, p)
			}
		})
		return err
	})
}
