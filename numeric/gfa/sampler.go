package gfa

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// The shapes and rates of the gamma priors.
const (
	slabShape, slabRate   = 10, 1
	noiseShape, noiseRate = 10, 10
)

// sampler is the state of one chain.
type sampler struct {
	*data
	Factors
	wPriors   [][]slab // by view and component
	xPriors   []slab
	noise     []float64 // the precision of each view
	explained float64

	rng                      *rand.Rand
	variableRNGs, sampleRNGs []*rand.Rand // by block
	sources                  []*rand.PCG  // of all those

	// What the last sweep left, from which the priors and the noise are drawn.
	wUsed, xUsed [][]usage      // by block and component
	blockGrams   []matrix.Dense // W·Wᵀ, by block
	wGrams       []matrix.Dense // by view
	wy           []matrix.Dense // W·y, by view
	xGram        matrix.Dense
	singleW      matrix.Of[float32]
}

func newSampler(d *data, components int, seed uint64, chain int) *sampler {
	var sources []*rand.PCG
	stream := func(n int, identity ...string) *rand.Rand {
		source := random.Source(seed, n, identity...)
		sources = append(sources, source)
		return rand.New(source)
	}
	streams := func(purpose string, n int) (rngs []*rand.Rand) {
		for block := range n {
			rngs = append(rngs, stream(block, "gfa", strconv.Itoa(chain), purpose))
		}
		return rngs
	}
	vague := slices.Repeat([]slab{{Share: 0.5, Precision: 1}}, components)
	s := &sampler{
		data: d, xPriors: vague, noise: make([]float64, len(d.views)), rng: stream(chain, "gfa"),
		variableRNGs: streams("variables", len(d.variableBlocks)), sampleRNGs: streams("samples", len(d.sampleBlocks)),
	}
	for range d.views {
		s.wPriors = append(s.wPriors, slices.Clone(vague))
	}
	s.sources = sources
	s.makeRoom(components)
	return s
}

func (s *sampler) makeRoom(k int) {
	s.wUsed, s.xUsed, s.blockGrams, s.wGrams, s.wy = nil, nil, nil, nil, nil
	s.singleW = matrix.NewOf[float32](k, s.y.Rows)
	for range s.variableBlocks {
		s.wUsed, s.blockGrams = append(s.wUsed, make([]usage, k)), append(s.blockGrams, matrix.New(k, k))
	}
	for range s.sampleBlocks {
		s.xUsed = append(s.xUsed, make([]usage, k))
	}
	for range s.views {
		s.wGrams, s.wy = append(s.wGrams, matrix.New(k, k)), append(s.wy, matrix.New(k, s.y.Cols))
	}
}

// sweep draws every unknown once.
func (s *sampler) sweep(ctx context.Context) error {
	if err := s.drawW(ctx); err != nil {
		return err
	}
	if err := s.drawX(ctx); err != nil {
		return err
	}
	for g, v := range s.views {
		var used [][]usage
		for i, block := range s.variableBlocks {
			if block.view == g {
				used = append(used, s.wUsed[i])
			}
		}
		s.drawPriors(s.wPriors[g], used, v.size())
	}
	s.drawPriors(s.xPriors, s.xUsed, s.y.Cols)
	s.drawNoise()
	return nil
}

func (s *sampler) drawW(ctx context.Context) error {
	laws := make([]regression, len(s.views))
	for g := range laws {
		laws[g] = newRegression(s.xGram, s.noise[g], s.wPriors[g])
	}
	x := matrix.Convert[float32](s.X)
	return inRooms(ctx, len(s.variableBlocks), func(i int, room *room) {
		block := s.variableBlocks[i]
		w, target := block.of(s.W), room.matrix(s.W.Rows, block.size())
		room.mul(target, x, block.yT)
		laws[block.view].draw(w, target, s.wUsed[i], s.variableRNGs[i], room)
		matrix.ConvertInto(s.singleW.SliceCols(block.from, block.to), w)
		room.packed.SetT(w).Mul(s.blockGrams[i], w)
	})
}

func (s *sampler) drawX(ctx context.Context) error {
	k := s.W.Rows
	for _, gram := range s.wGrams {
		clear(gram.Data)
	}
	for i, block := range s.variableBlocks {
		matrix.Axpy(1, s.blockGrams[i].Data, s.wGrams[block.view].Data)
	}
	law := newRegression(s.weighViews(matrix.New(k, k), s.wGrams, span{0, k}), 1, s.xPriors)
	err := inRooms(ctx, len(s.sampleBlocks), func(i int, room *room) {
		block := s.sampleBlocks[i]
		for g, v := range s.views {
			room.mul(block.of(s.wy[g]), s.singleW.SliceCols(v.from, v.to), block.y[g])
		}
		target := s.weighViews(room.matrix(k, block.size()), s.wy, block.span)
		law.draw(block.of(s.X), target, s.xUsed[i], s.sampleRNGs[i], room)
	})
	s.xGram = matrix.MulT(s.X, s.X)
	return err
}

// weighViews sets dst to the sum of some columns of each view's matrix, weighted
// by the view's precision, and returns dst.
func (s *sampler) weighViews(dst matrix.Dense, byView []matrix.Dense, cols span) matrix.Dense {
	clear(dst.Data)
	for g, m := range byView {
		for k := range dst.Rows {
			matrix.Axpy(s.noise[g], cols.of(m).Row(k), dst.Row(k))
		}
	}
	return dst
}

func inRooms(ctx context.Context, n int, do func(i int, room *room)) error {
	return parallel.For(ctx, n, func(i int) error {
		room := rooms.Get().(*room)
		defer rooms.Put(room)
		do(i, room)
		return nil
	})
}

// drawPriors updates each component's slab from its usage in some blocks, which
// together hold size values.
func (s *sampler) drawPriors(priors []slab, blocks [][]usage, size int) {
	for k := range priors {
		var nonZero, squares float64
		for _, used := range blocks {
			nonZero, squares = nonZero+float64(used[k].nonZero), squares+used[k].squares
		}
		priors[k] = slab{(nonZero + 1) / float64(size+2), s.gamma(slabShape+nonZero/2, slabRate+squares/2)}
	}
}

// drawNoise gets each view's residual sum of squares from products that the sweep has made anyway.
func (s *sampler) drawNoise() {
	var residual, total float64
	for g, v := range s.views {
		squares := max(0, v.squares-2*matrix.Dot(s.wy[g].Data, s.X.Data)+matrix.Dot(s.wGrams[g].Data, s.xGram.Data))
		s.noise[g] = s.gamma(noiseShape+float64(v.size()*s.y.Cols)/2, noiseRate+squares/2)
		residual, total = residual+squares, total+v.squares
	}
	s.explained = 1 - residual/total
}

func (s *sampler) gamma(shape, rate float64) float64 {
	return distuv.Gamma{Alpha: shape, Beta: rate, Src: s.rng}.Rand()
}

// removeEmpty removes the components that hold no variable or no sample.
func (s *sampler) removeEmpty() {
	kept := slices.DeleteFunc(stats.Indices(s.W.Rows), func(k int) bool {
		inUse := func(used []usage) bool { return used[k].nonZero > 0 }
		return !slices.ContainsFunc(s.wUsed, inUse) || !slices.ContainsFunc(s.xUsed, inUse)
	})
	if len(kept) == s.W.Rows {
		return
	}
	s.Factors, s.xPriors = Factors{s.W.PickRows(kept), s.X.PickRows(kept)}, stats.Pick(s.xPriors, kept)
	for g, priors := range s.wPriors {
		s.wPriors[g] = stats.Pick(priors, kept)
	}
	s.xGram = s.xGram.PickRows(kept).PickCols(kept)
	s.makeRoom(len(kept))
}
