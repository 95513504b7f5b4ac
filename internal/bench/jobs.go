package main

// The sizes. The small one is the demo's, and the large one has about ten times the usual work.
const (
	small = iota
	usual
	large
)

var sizeNames = [...]string{"small", "usual", "large"}

// sizes holds an input for each size, or nil.
type sizes = [len(sizeNames)]input

// job is a command, which runs in the folder of each of its inputs.
type job struct {
	name    string
	command string
	then    step // timed next, on what command wrote, which it finds in the folder "result"
	inputs  sizes
	peers   []peer
}

type step struct{ name, command string }

var report = step{"report", "spicule report result"}

// peer is a script of the folder peers, with its arguments.
type peer struct {
	name      string
	command   string
	quickUpTo int // the largest size that it takes about a minute for, or less
}

var (
	demo        = cohort{genes: 1200, samples: 300, miRNAs: 120, candidates: 6, sets: 10, setSize: 40}
	demoNetwork = network{genes: 1200, edges: 5000}

	wholeGenome = cohort{genes: 31_055, samples: 500, miRNAs: 674, candidates: 30}
	coexpressed = sizes{demo, cohort{genes: 10_000, samples: 500, miRNAs: 674, candidates: 30}, wholeGenome}
	factored    = sizes{demo, cohort{genes: 5000, samples: 500}, cohort{genes: 25_000, samples: 1000}}
	fewSets     = sizes{demo, cohort{genes: 17_713, samples: 1000, sets: 50, setSize: 100}, cohort{genes: 17_713, samples: 10_000, sets: 50, setSize: 100}}
	manySets    = sizes{usual: cohort{genes: 17_713, samples: 1000, sets: 2865, setSize: 100}}
	patients    = sizes{demo, cohort{genes: 20_000, samples: 944, sets: 750, setSize: 100}, cohort{genes: 20_000, samples: 9440, sets: 750, setSize: 100}}
	features    = sizes{cohort{genes: 40, samples: 300}, cohort{genes: 750, samples: 944}, cohort{genes: 750, samples: 9440}}
	clustered   = sizes{demoNetwork, network{genes: 20_000, edges: 1_000_000}, network{genes: 200_000, edges: 10_000_000}}
	walked      = sizes{demoNetwork, network{genes: 28_592, edges: 295_698}, network{genes: 285_920, edges: 2_956_980}}
	paper       = sizes{usual: realData("cnc")}
)

const (
	genes    = " --genes genes.tsv --annotation annotation.tsv -o out"
	miRNAs   = " --mirna mirna.tsv --targets targets.tsv"
	modules  = genes + " --modules sets.gmt"
	labelled = " --samples samples.tsv --label subtype"
	edges    = " --network edges.tsv --annotation annotation.tsv -o out"
	kegg     = " --network data/network.tsv.gz --coding data/coding_genes.tsv.gz --gene-sets data/kegg.gmt -o out"
)

var jobs = []job{
	{
		name: "inspect", command: "spicule inspect genes.tsv",
		inputs: sizes{demo, wholeGenome, cohort{genes: 31_055, samples: 5000}},
		peers:  []peer{{"data.table fread", "read.R", large}},
	},
	{
		name: "coexpress", command: "spicule coexpress" + genes, inputs: coexpressed,
		peers: []peer{{"WGCNA, fastcluster", "wgcna.R", usual}, {"OpenBLAS ssyrk alone", "ssyrk.py", large}},
	},
	{name: "sgfa", command: "spicule coexpress --method sgfa" + genes, inputs: factored},
	{name: "nmf", command: "spicule coexpress --method nmf" + genes, inputs: factored},
	{name: "lmsm", command: "spicule lmsm" + genes + miRNAs, inputs: coexpressed, then: report},
	{
		name: "network", command: "spicule network" + genes + miRNAs, then: report,
		inputs: sizes{demo, cohort{genes: 4000, samples: 1000, miRNAs: 674, candidates: 100}, cohort{genes: 20_000, samples: 1000, miRNAs: 674, candidates: 100}},
		peers:  []peer{{"glmnet, filter alone, extrapolated", "filter.R", large}},
	},
	{
		name: "hermes", command: "spicule network --method hermes" + genes + miRNAs,
		inputs: sizes{demo, cohort{genes: 4000, samples: 1000, miRNAs: 674, candidates: 30}, cohort{genes: 12_000, samples: 1000, miRNAs: 674, candidates: 30}},
	},
	{
		name: "hubs", command: "spicule hubs" + edges,
		inputs: sizes{
			network{genes: 1200, edges: 5000, tested: 20_000},
			network{genes: 10_000, edges: 30_000, tested: 3_000_000},
			network{genes: 20_000, edges: 150_000, tested: 30_000_000},
		},
		peers: []peer{{"data.table, igraph", "hubs.R", large}},
	},
	{name: "mcl", command: "spicule cluster" + edges, inputs: clustered, peers: []peer{{"mcl", "mcl.sh", small}}},
	{name: "louvain", command: "spicule cluster --method louvain" + edges, inputs: clustered, peers: []peer{{"igraph", "cluster.R louvain", usual}}},
	{name: "leiden", command: "spicule cluster --method leiden" + edges, inputs: clustered, peers: []peer{{"igraph", "cluster.R leiden", usual}}},
	{name: "oe", command: "spicule score" + modules, inputs: patients},
	{name: "gsva", command: "spicule score --method gsva" + modules, inputs: fewSets, peers: []peer{{"GSVA", "gsva.R gsva", usual}}},
	{name: "gsva-many", command: "spicule score --method gsva" + modules, inputs: manySets, peers: []peer{{"GSVA, extrapolated", "gsva.R gsva", usual}}},
	{name: "ssgsea", command: "spicule score --method ssgsea" + modules, inputs: fewSets, peers: []peer{{"GSVA", "gsva.R ssgsea", usual}}},
	{name: "ssgsea-many", command: "spicule score --method ssgsea" + modules, inputs: manySets, peers: []peer{{"GSVA, extrapolated", "gsva.R ssgsea", usual}}},
	{
		name: "classify", command: "spicule classify" + modules + labelled, inputs: patients,
		then: step{"predict", "spicule predict result/model.spicule" + genes},
	},
	{name: "forest", command: "fit forest", inputs: features, peers: []peer{{"ranger", "fit.R forest", large}}},
	{name: "boost", command: "fit boost", inputs: features, peers: []peer{{"xgboost, the faster of exact and hist", "boost.py", usual}}},
	{name: "svm", command: "fit svm", inputs: features, peers: []peer{{"e1071", "fit.R svm", usual}}},
	{
		name: "evaluate", command: "spicule evaluate --time time --event event --disease-genes disease_genes.txt" + modules + labelled,
		inputs: sizes{demo, cohort{genes: 20_000, samples: 500, sets: 50, setSize: 700}, cohort{genes: 20_000, samples: 500, sets: 500, setSize: 700}},
		peers:  []peer{{"survival, Cox alone, extrapolated", "cox.R", large}},
	},
	{name: "subtype", command: "spicule subtype --centroids centroids.tsv" + genes, inputs: patients},
	{name: "diffexp", command: "spicule diffexp --case subtype1" + genes + labelled, inputs: patients},
	{
		name: "cnc", command: "spicule cnc --dataset=dataset*.tsv --annotation annotation.tsv -o out",
		inputs: sizes{datasets{3, 1200, 100}, datasets{28, 10_000, 30}, datasets{28, 30_000, 30}},
	},
	{name: "pathways", command: "spicule pathways --query query.txt --gene-sets sets.gmt" + edges, inputs: walked},
	{name: "kegg", command: "spicule pathways --query data/example_lncrnas.txt" + kegg, inputs: paper},
	{name: "kegg-1000", command: "spicule pathways --query data/example_lncrnas.txt --permutations 1000" + kegg, inputs: paper},
	{name: "kegg-each", command: "spicule pathways --each" + kegg, inputs: paper},
	{name: "targets", command: "spicule targets --targets targets.tsv -o out", inputs: sizes{demo, wholeGenome, cohort{genes: 100_000, samples: 20, miRNAs: 674, candidates: 100}}},
	{name: "consensus", command: "spicule consensus --network edges.tsv --network more_edges.tsv -o out", inputs: clustered},
	{name: "demo", command: "spicule demo -o out", inputs: sizes{demo}},
	{
		name: "run", inputs: sizes{usual: realData("tcga-brca-paired")},
		command: "spicule run --lncrna data/lncrna.tsv.gz --mrna data/mrna.tsv.gz --mirna data/mirna.tsv.gz" +
			" --targets data/targets.tsv.gz --samples data/samples.tsv.gz --covariates tissue -o out",
	},
}
