package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// references are the works that a method may cite, by the words that cite them.
var references = map[string]string{
	"Barbie et al. 2009":          "Barbie DA, et al. (2009). Systematic RNA interference reveals that oncogenic KRAS-driven cancers require TBK1. Nature 462:108–112.",
	"Benjamini and Hochberg 1995": "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach to multiple testing. J R Stat Soc B 57:289–300.",
	"Blondel et al. 2008":         "Blondel VD, et al. (2008). Fast unfolding of communities in large networks. J Stat Mech 2008:P10008.",
	"Boniolo et al. 2023":         "Boniolo F, et al. (2023). spongEffects: ceRNA modules offer patient-specific insights into the miRNA regulatory landscape. Bioinformatics 39:btad276.",
	"Breiman 2001":                "Breiman L (2001). Random forests. Mach Learn 45:5–32.",
	"Bunte et al. 2016":           "Bunte K, et al. (2016). Sparse group factor analysis for biclustering of multiple data sources. Bioinformatics 32:2457–2463.",
	"Enright et al. 2002":         "Enright AJ, et al. (2002). An efficient algorithm for large-scale detection of protein families. Nucleic Acids Res 30:1575–1584.",
	"Goeman et al. 2005":          "Goeman JJ, et al. (2005). Testing association of a pathway with survival using gene expression data. Bioinformatics 21:1950–1957.",
	"Han et al. 2017":             "Han J, et al. (2017). LncRNAs2Pathways: identifying the pathways influenced by a set of lncRNAs of interest based on a global network propagation method. Sci Rep 7:46566.",
	"Hänzelmann et al. 2013":      "Hänzelmann S, et al. (2013). GSVA: gene set variation analysis for microarray and RNA-seq data. BMC Bioinformatics 14:7.",
	"Jerby-Arnon et al. 2018":     "Jerby-Arnon L, et al. (2018). A cancer cell program promotes T cell exclusion and resistance to checkpoint blockade. Cell 175:984–997.",
	"Langfelder and Horvath 2008": "Langfelder P, Horvath S (2008). WGCNA: an R package for weighted correlation network analysis. BMC Bioinformatics 9:559.",
	"Lee and Seung 1999":          "Lee DD, Seung HS (1999). Learning the parts of objects by non-negative matrix factorization. Nature 401:788–791.",
	"List et al. 2019":            "List M, et al. (2019). Large-scale inference of competing endogenous RNA networks with sparse partial correlation. Bioinformatics 35:i596–i604.",
	"Paci et al. 2014":            "Paci P, et al. (2014). Computational analysis identifies a sponge interaction network between long non-coding RNAs and messenger RNAs in human breast cancer. BMC Syst Biol 8:83.",
	"Sardina et al. 2017":         "Sardina DS, et al. (2017). A novel computational method for inferring competing endogenous interactions. Brief Bioinform 18:1071–1081.",
	"Sumazin et al. 2011":         "Sumazin P, et al. (2011). An extensive microRNA-mediated network of RNA-RNA interactions regulates established oncogenic pathways in glioblastoma. Cell 147:370–381.",
	"Tay et al. 2011":             "Tay Y, et al. (2011). Coding-independent regulation of the tumor suppressor PTEN by competing endogenous mRNAs. Cell 147:344–357.",
	"Traag et al. 2019":           "Traag VA, et al. (2019). From Louvain to Leiden: guaranteeing well-connected communities. Sci Rep 9:5233.",
	"Witten et al. 2009":          "Witten DM, et al. (2009). A penalized matrix decomposition, with applications to sparse principal components and canonical correlation analysis. Biostatistics 10:515–534.",
	"Zhang et al. 2019":           "Zhang J, et al. (2019). miRspongeR: an R/Bioconductor package for the identification and analysis of miRNA sponge interaction networks and modules. BMC Bioinformatics 20:235.",
	"Zhang et al. 2020":           "Zhang J, et al. (2020). LMSM: a modular approach for identifying lncRNA related miRNA sponge modules in breast cancer. PLoS Comput Biol 16:e1007851.",
}

// methods returns a paragraph on the data and one for each stage, and the works that they cite.
func (all *study) methods() (paragraphs, cited []string) {
	root := all.Root
	opening := fmt.Sprintf("Data were analysed with Spicule %s (random seed %d)", root.Version, root.Seed)
	if all.Published() {
		opening += ", using the tests of the original publications (--as-published)"
	}
	sentences := []string{opening + "."}
	for _, s := range all.Stages {
		if where := s.setting("where"); where != "" {
			sentences = appendNew(sentences, "Only samples with "+where+" were used.")
		}
		if covariates := s.Phrases["covariates"]; covariates != "" { // not the setting, since tissue is taken out unasked
			sentences = appendNew(sentences, "Expression was adjusted for "+covariates+" before correlations were computed.")
		}
		if covariates := s.Phrases["survival_covariates"]; covariates != "" {
			sentences = appendNew(sentences, "Expression was adjusted for "+covariates+" for the analysis of survival.")
		}
	}
	paragraphs = []string{strings.Join(sentences, " ")}
	for _, s := range all.Stages {
		if method := s.kind().method; method != nil {
			paragraphs = appendNew(paragraphs, s.fill(method(s)))
		}
	}
	text := strings.Join(paragraphs, " ")
	for citation, work := range references {
		if strings.Contains(text, citation) {
			cited = append(cited, work)
		}
	}
	slices.Sort(cited)
	return paragraphs, cited
}

// fill replaces each {name} in a text by the stage's value, or else setting, of that name.
func (s *stage) fill(text string) string {
	return regexp.MustCompile(`\{[a-z0-9_.-]+\}`).ReplaceAllStringFunc(text, func(slot string) string {
		name := strings.Trim(slot, "{}")
		if v, ok := s.Values[name]; ok {
			return spell(v)
		}
		if setting := s.setting(name); setting != "" {
			return setting
		}
		return "[not recorded]"
	})
}
