package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// Consensus keeps the edges that several networks share.
type Consensus struct {
	Network  []string // files
	MinVotes int
	OptionalLimits
}

// DefaultConsensus returns the stage with its defaults.
func DefaultConsensus() *Consensus { return &Consensus{MinVotes: 2} }

// Name returns "consensus".
func (*Consensus) Name() string { return "consensus" }

func (s *Consensus) check(*Job) error {
	n := len(s.Network)
	return cmp.Or(
		require(n >= 2 && n <= cerna.MaxVoters, "a consensus needs from 2 to %d networks: give --network for each", cerna.MaxVoters),
		require(!hasRepeats(s.Network), "a network is given twice, and would vote twice: give each once"),
		require(s.MinVotes >= 1 && s.MinVotes <= n, "--min-votes is %d: give a number from 1 to %d", s.MinVotes, n),
		s.inRange())
}

// Run implements Stage.
func (s *Consensus) Run(ctx context.Context, job *Job) error {
	names := shortNames(s.Network)
	var ballot cerna.Ballot
	for i := range s.Network {
		if err := s.vote(ctx, job, &ballot, i); err != nil {
			return err
		}
	}
	consensus, err := ballot.Count(ctx, s.MinVotes)
	if err != nil {
		return err
	}
	edges := consensus.Len()
	job.Table("edges.tsv", slices.Concat(edgeColumns, []string{"votes", "networks"})...).Rows(edges, func(table *tsv.Writer, i int) {
		e := consensus.Edge(i)
		votes := len(e.Networks)
		table.Row(e.A, e.B, nil, nil, nil, nil, nil, nil, e.MiRNAs, float64(votes)/float64(len(names)), votes, stats.Pick(names, e.Networks))
	})
	job.Value("edges", float64(edges))
	if edges == 0 {
		job.Findf("No edge is in %d or more of the %d networks (--min-votes).", s.MinVotes, len(names))
	} else {
		job.Findf("Found %s in at least %d of the %d networks.", words.Count(edges, "edge"), s.MinVotes, len(names))
	}
	writeAgreement(job, names, consensus.Overlaps)
	return nil
}

// vote reads one network, in the gene IDs of those before it.
func (s *Consensus) vote(ctx context.Context, job *Job, ballot *cerna.Ballot, network int) error {
	keep, tell := s.filter(job, s.Network[network])
	list, err := job.Load.Into(ballot.Genes()).Edges(ctx, s.Network[network], keep)
	if err != nil {
		return err
	}
	tell()
	ballot.Add(list.Genes, list.Edges, list.MiRNAs)
	return nil
}

// writeAgreement tabulates the edges of each combination of networks, and of each two.
func writeAgreement(job *Job, names []string, overlaps []cerna.Overlap) {
	table, both := job.Table("overlap.tsv", "networks", "votes", "edges"), matrix.New(len(names), len(names))
	for _, o := range overlaps {
		table.Row(stats.Pick(names, o.Networks), len(o.Networks), o.Edges)
		for _, i := range o.Networks {
			for _, j := range o.Networks {
				both.Row(i)[j] += float64(o.Edges)
			}
		}
	}
	table = job.Table("agreement.tsv", "network_a", "network_b", "edges_a", "edges_b", "shared", "jaccard")
	var best struct {
		a, b    string
		jaccard float64
	}
	for i, a := range names {
		if both.At(i, i) == 0 {
			job.Findf("%s has no edges.", a)
		}
		for j := i + 1; j < len(names); j++ {
			jaccard := both.At(i, j) / (both.At(i, i) + both.At(j, j) - both.At(i, j))
			table.Row(a, names[j], int(both.At(i, i)), int(both.At(j, j)), int(both.At(i, j)), jaccard)
			if jaccard > best.jaccard {
				best.a, best.b, best.jaccard = a, names[j], jaccard
			}
		}
	}
	if best.jaccard == 0 {
		job.Findf("No two networks share an edge. If their gene IDs are of different kinds, give --annotation.")
		return
	}
	job.Findf("The closest two, %s and %s, share %.3g%% of the edges that either has.", best.a, best.b, 100*best.jaccard)
}
