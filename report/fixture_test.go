package report_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/spicule-bio/spicule/internal/cli"
	"github.com/spicule-bio/spicule/report"
	"github.com/spicule-bio/spicule/result"
)

// Every name in the study begins with something that must stay text.
const (
	lncRNA  = `<img/src=x/onerror=alert(1)>L`
	gene    = `=G/'&lt`
	miRNA   = `</script>miR-`
	subtype = `../β<!--`
	pathway = `NF-κB</svg><b>p`
)

var awkward = strings.NewReplacer("SIMLNC", lncRNA, "SIMGENE", gene, "sim-miR-", miRNA, "pathway", pathway,
	"subtype1", subtype+"1", "subtype2", subtype+"2", "subtype3", subtype+"3")

var (
	scratch     string
	damageSeeds = flag.Int("damage", 8, "how many ways to damage the tables")
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "report"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// spicule runs a command line in which @ stands for the scratch folder.
func spicule(line string) error {
	args := strings.Fields(line)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "@", scratch+"/")
	}
	var messages bytes.Buffer
	if cli.Main(args, io.Discard, &messages) != 0 {
		return fmt.Errorf("spicule %s: %s", line, &messages)
	}
	return nil
}

const (
	genes     = " --lncrna @in/lncrna.tsv --mrna @in/mrna.tsv --samples @in/samples.tsv"
	miRNAs    = " --mirna @in/mirna.tsv --targets @in/targets.tsv"
	pathwayIn = " --gene-sets @in/pathways.gmt"
)

// extraStages are the commands, and their options, that a run leaves out.
var extraStages = [][2]string{
	{"coexpress-nmf", "coexpress --method nmf --min-size 10" + genes},
	{"cluster-leiden", "cluster --method leiden --network @study/network/edges.tsv"},
	{"consensus", "consensus --network @study/network/edges.tsv --network @study/network-sppc/edges.tsv"},
	{"targets", "targets --targets @in/targets.tsv --targets @study/network/candidates.tsv"},
	{"predict", "predict @study/classify/model.spicule --genes @in/lncrna.tsv --genes @in/mrna.tsv"},
	{"diffexp", "diffexp --label event" + genes},
	{"cnc", "cnc --top-partners 0.05" + genes},
	{"pathways-more", "pathways --query @in/query.txt --network @in/network.tsv --permutations 1000 --robustness --repeats 1 --diagram @in/map.kgml --label event" + pathwayIn + genes},
}

// makeStudy runs every command on a small simulated study, as the stages of one folder.
var makeStudy = sync.OnceValue(func() error {
	if err := spicule("simulate --samples 120 --lncrnas 60 --mrnas 240 --mirnas 40 --modules 3 --decoys 1 --module-size 24 --subtypes 3 --pathways 6 -o @in"); err != nil {
		return err
	}
	files, _ := filepath.Glob(filepath.Join(scratch, "in", "*.[tg]*"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(awkward.Replace(string(text))), 0o666); err != nil {
			return err
		}
	}
	diagram := `<pathway name="path:sim" title="A &lt;map&gt;"><entry id="1" name="g" type="gene">
		<graphics name="=G/'&amp;lt001" type="rectangle" x="50" y="50" width="90" height="17"/></entry></pathway>`
	if err := os.WriteFile(filepath.Join(scratch, "in", "map.kgml"), []byte(diagram), 0o666); err != nil {
		return err
	}
	err := spicule("run --label subtype --time time --event event --centroids @in/centroids.tsv --disease-genes @in/disease_genes.txt" +
		" --validated @in/validated.tsv --cnc-network @in/network.tsv --set coexpress.min-size=10 --set pathways.permutations=1000" +
		" --set classify.trees=20 --set classify.repeats=1 --set classify.folds=3 --set hubs.top=8 --set evaluate.permutations=200 -o @study" + genes + miRNAs + pathwayIn)
	if err != nil {
		return err
	}
	for _, stage := range extraStages {
		if err := spicule(stage[1] + " -o @study/" + stage[0]); err != nil {
			return err
		}
		added, err := result.ReadManifest(filepath.Join(scratch, "study", stage[0]))
		if err != nil {
			return err
		}
		if err := editManifest(filepath.Join(scratch, "study"), func(m *result.Manifest) { m.AddStage(stage[0], added) }); err != nil {
			return err
		}
	}
	return spicule("report @study")
})

func editManifest(dir string, edit func(*result.Manifest)) error {
	m, err := result.ReadManifest(dir)
	if err != nil {
		return err
	}
	edit(m)
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "manifest.json"), text, 0o666)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// study returns the folder of the study, with its report. Tests must not change it.
func study(t *testing.T) string {
	must(t, makeStudy())
	return filepath.Join(scratch, "study")
}

// copyOf returns a copy of a folder.
func copyOf(t *testing.T, dir string) string {
	copied := t.TempDir()
	must(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func readFile(tb testing.TB, path ...string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(tb, err)
	return string(text)
}

// draw writes the report of a folder, and returns the page without its styles and scripts.
func draw(t *testing.T, dir string, options report.Options) string {
	must(t, report.Write(t.Context(), dir, options))
	return mainOf(t, dir)
}

func mainOf(t *testing.T, dir string) string {
	_, page, _ := strings.Cut(readFile(t, dir, report.Page), "<main>")
	page, _, _ = strings.Cut(page, "</main>")
	return page
}
