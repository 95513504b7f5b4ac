package study

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/coexpr"
	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/lmsm"
	"github.com/spicule-bio/spicule/lncpath"
)

// step is a stage of a run.
type step struct {
	folder string
	stage  Stage
	// lacks says what the inputs lack for it, if anything.
	lacks string
	// ready, if set, is asked when its turn comes. It chooses among what the earlier
	// steps found, and says what is lacking if they found nothing.
	ready func() (lacks string)
	// derived steps work on what the run itself made, so it is no fault of the user's if that is too little.
	derived bool
	// minor steps are left out without a word.
	minor bool
	// serves marks a step that prepares for others. The run's summary passes over it.
	serves bool
	uses   uses
}

// uses is a set of the shared inputs that only some stages depend on.
type uses uint8

const (
	usesTargets uses = 1 << iota
	usesCovariates
)

// need returns lacks unless a condition is met.
func need(met bool, lacks string) string {
	if met {
		return ""
	}
	return lacks
}

// steps lists the stages in order, each with its files filled in.
func (p *pipeline) steps() []step {
	return slices.Concat(p.moduleSteps(), p.networkSteps(), p.patientSteps(), p.pathwaySteps())
}

func (p *pipeline) moduleSteps() []step {
	sponges, clusters := *p.Stages.LMSM, *p.Stages.Cluster
	sponges.Modules, sponges.Coexpress, sponges.Validated = p.file("coexpress/modules.gmt"), nil, p.Validated
	clusters.Network = p.file("network-sppc/edges.tsv")
	lacks := cmp.Or(p.needMiRNAs(), p.needClasses(), p.needSamples(lmsm.MinSamples))
	compared := cmp.Or(lacks, p.needEvidence())
	return []step{
		{folder: "coexpress", serves: true, stage: p.Stages.Coexpress, lacks: p.needSamples(coexpr.MinSamples), uses: usesCovariates},
		{folder: "lmsm", stage: &sponges, lacks: lacks, uses: usesTargets | usesCovariates},
		{folder: "network-sppc", serves: true, stage: p.Stages.Baseline, lacks: compared, minor: true, uses: usesTargets | usesCovariates},
		{folder: "cluster", serves: true, stage: &clusters, lacks: compared, minor: true},
	}
}

func (p *pipeline) networkSteps() []step {
	network, hubs := *p.Stages.Network, *p.Stages.Hubs
	network.Validated, hubs.Network = p.Validated, cmp.Or(p.CernaNetwork, p.file("network/edges.tsv"))
	in, given := p.job.Load.Inputs, p.CernaNetwork != ""
	if in.MiRNA != "" {
		hubs.Label = p.Label
	}
	lacks := cmp.Or(
		need(!given, "--cerna-network takes its place"),
		need(in.MiRNA != "" || !network.Method.UsesMiRNAs(), "it needs --mirna and --targets"),
		need(in.Targets != nil || network.Candidates != "", "it needs --targets"),
		p.needSamples(cerna.MinSamples))
	return []step{
		{folder: "network", stage: &network, lacks: lacks, minor: given, uses: usesTargets | usesCovariates},
		{folder: "hubs", stage: &hubs, lacks: need(lacks == "" || given, "it needs the network, or --cerna-network")},
	}
}

func (p *pipeline) patientSteps() []step {
	score, subtype, classify, evaluate := *p.Stages.Score, *p.Stages.Subtype, *p.Stages.Classify, *p.Stages.Evaluate
	subtype.Centroids = p.Centroids
	classify.Label, classify.TestGenes, classify.TestSamples = p.Label, p.TestGenes, p.TestSamples
	evaluate.Label, evaluate.Time, evaluate.Event = p.Label, p.Time, p.Event
	evaluate.DiseaseGenes, evaluate.GeneSets, evaluate.Validated = p.DiseaseGenes, p.GeneSets, p.Validated
	if p.Label == "" && p.Centroids != "" {
		evaluate.Subtypes = p.file("subtype/subtypes.tsv")
	}
	evaluate.Modules = []string{p.file("lmsm/modules.gmt")}

	// Patients are scored on the hub modules, as in spongEffects, or else on the sponge modules.
	// Without either kind, the co-expression modules take their place.
	orCoexpression := func(folder string, modules []string) ([]string, string) {
		if modules == nil {
			if modules = p.found("coexpress/modules.gmt"); modules != nil {
				p.job.Notef("As there is no hub module and no sponge module, %s uses the co-expression modules.", folder)
			}
		}
		return modules, need(modules != nil, "there is no module of any kind")
	}
	best := func(folder string, file *string) func() string {
		return func() string {
			modules, lacks := orCoexpression(folder, p.found("hubs/modules.gmt", "lmsm/modules.gmt"))
			*file = cmp.Or(modules...)
			return lacks
		}
	}
	all := func() (lacks string) {
		evaluate.Modules = p.found("lmsm/modules.gmt", "hubs/modules.gmt")
		if p.found("lmsm/modules.gmt") != nil { // which the clusters are a baseline for
			evaluate.Modules = append(evaluate.Modules, p.found("cluster/modules.gmt")...)
		}
		evaluate.Modules, lacks = orCoexpression("evaluate", evaluate.Modules)
		return lacks
	}
	var adjusted uses
	if p.Time != "" {
		adjusted = usesCovariates
	}
	return []step{
		{folder: "score", serves: true, stage: &score, ready: best("score", &score.Modules), derived: p.CernaNetwork == ""},
		{folder: "subtype", stage: &subtype, lacks: need(p.Centroids != "", "it needs --centroids")},
		{folder: "classify", stage: &classify, lacks: cmp.Or(need(p.Label != "", "it needs --label"), p.needSamples(effects.LeastCohort)), ready: best("classify", &classify.Modules)},
		{folder: "evaluate", stage: &evaluate, lacks: p.needEvidence(), ready: all, uses: adjusted},
	}
}

func (p *pipeline) pathwaySteps() []step {
	cnc, pathways := *p.Stages.CNC, *p.Stages.Pathways
	cnc.PPI = p.PPI
	pathways.Network, pathways.GeneSets, pathways.Coding = cmp.Or(p.CncNetwork, p.file("cnc/network.tsv")), p.GeneSets, p.Coding
	pathways.Query = cmp.Or(p.Query, p.file("lmsm/lncrnas.gmt"))

	lacks := need(p.GeneSets != "", "it needs --gene-sets")
	if p.Coding == "" {
		lacks = cmp.Or(lacks, p.needClasses())
	}
	if p.CncNetwork == "" {
		lacks = cmp.Or(lacks, p.needSamples(lncpath.LeastSamples))
	}
	hasQuery := func() string {
		// With interactions, the network has coding genes that the cohort lacks.
		pathways.Coding = cmp.Or(append([]string{p.Coding}, p.found("cnc/coding_genes.tsv")...)...)
		return need(p.Query != "" || p.found("lmsm/lncrnas.gmt") != nil, "there is no sponge module whose lncRNAs to start from, and no --query")
	}
	return []step{
		{folder: "cnc", serves: true, stage: &cnc, lacks: cmp.Or(lacks, need(p.CncNetwork == "", "--cnc-network takes its place")), minor: true, uses: usesCovariates},
		{folder: "pathways", stage: &pathways, lacks: lacks, ready: hasQuery, derived: p.Query == "" || p.CncNetwork == ""},
	}
}

func (p *pipeline) needMiRNAs() string {
	return need(p.job.Load.Inputs.MiRNA != "" && p.job.Load.Inputs.Targets != nil, "it needs --mirna and --targets")
}

func (p *pipeline) needClasses() string {
	return need(p.classes, "it needs both lncRNAs and mRNAs, from --lncrna and --mrna or from --annotation")
}

func (p *pipeline) needSamples(least int) string {
	return need(p.samples >= least, words.Sprintf("it needs %d samples beyond the covariates, and there are %d", least, p.samples))
}

func (p *pipeline) needEvidence() string {
	return need(cmp.Or(p.Label, p.Time, p.Centroids, p.DiseaseGenes, p.GeneSets, p.Validated) != "",
		"it needs --time and --event, --label, --centroids, --disease-genes, --gene-sets or --validated")
}

func (p *pipeline) file(name string) string {
	return filepath.Join(p.job.Dir, filepath.FromSlash(name))
}

// found returns the paths of those files of earlier steps that are not empty.
func (p *pipeline) found(names ...string) (paths []string) {
	for _, name := range names {
		if info, err := os.Stat(p.file(name)); err == nil && info.Size() > 0 && slices.Contains(p.job.Manifest.Stages, path.Dir(name)) {
			paths = append(paths, p.file(name))
		}
	}
	return paths
}
