package study

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/diagram"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/format/gpml"
	"github.com/spicule-bio/spicule/format/kgml"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/lncpath"
)

// pathwayDiagram is a user's diagram, matched with the network.
type pathwayDiagram struct {
	*diagram.Diagram
	lncpath.DiagramMatch
	name string // of its file
}

func (r *pathwaysRun) readDiagrams(ctx context.Context) ([]pathwayDiagram, error) {
	if r.Diagram == nil {
		return nil, nil
	}
	names, err := r.naming.Into(r.nodes(expr.MRNA)).Names(ctx)
	if err != nil {
		return nil, err
	}
	var diagrams []pathwayDiagram
	for _, path := range r.Diagram {
		d := pathwayDiagram{name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
		if slices.ContainsFunc(diagrams, func(other pathwayDiagram) bool { return other.name == d.name }) {
			return nil, usagef("two --diagram files are named %s: give each once, under its own name", d.name)
		}
		if d.Diagram, err = readDiagram(ctx, r.job, path); err != nil {
			return nil, err
		}
		d.DiagramMatch = r.analysis.MatchDiagram(d.Diagram, names.Find)
		if err := r.describeMatch(d, path, names); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		diagrams = append(diagrams, d)
	}
	return diagrams, nil
}

func readDiagram(ctx context.Context, job *Job, path string) (*diagram.Diagram, error) {
	file, err := job.Load.Open(ctx, path, "diagram")
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	read := kgml.Read
	if bytes.Contains(text, []byte("<Pathway")) {
		read = gpml.Read
	} else if !bytes.Contains(text, []byte("<pathway")) {
		return nil, fmt.Errorf("%s is no pathway diagram: give a KGML file from KEGG, or a GPML file from WikiPathways", path)
	}
	d, err := read(bytes.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("%s: the diagram is damaged: %w", path, err)
	}
	return d, nil
}

func (r *pathwaysRun) describeMatch(d pathwayDiagram, path string, names *annotation.Names) error {
	if len(d.Genes) == 0 {
		var labels []string
		for _, n := range d.Nodes {
			labels = append(labels, n.Symbols...)
		}
		return noMatch("the network", labels, names.IDs())
	}
	if d.Hidden > 0 {
		r.job.Notef("%s: boxes of several genes give %d of them by number only. An --annotation with Entrez IDs would find those too.", path, d.Hidden)
	}
	if genes := words.Count(len(d.Genes), "gene"); d.Pathway == nil {
		r.job.Notef("%s is like none of the tested pathways, so the core of its own %s is marked.", path, genes)
	} else {
		r.job.Notef("%s has %s of the network, and is taken to show %s.", path, genes, d.Pathway.Name)
	}
	return nil
}

// drawDiagrams writes each diagram as SVG, and as the JSON from which a report draws it again.
func (x *explainer) drawDiagrams(result lncpath.Result, ranking *lncpath.Ranking) {
	for _, d := range x.diagrams {
		verdict := "The diagram's own genes, not tested"
		if d.Pathway != nil {
			verdict = d.Pathway.Name + ", not significant"
			for _, e := range result.Significant() {
				if e.Pathway == d.Pathway.Name {
					verdict = listPathways([]lncpath.Enrichment{e})
				}
			}
		}
		drawing := figure.Diagram{Diagram: d.Marked(ranking), Notes: []string{"Query: " + result.Query.Name, verdict}}
		name := "diagrams/" + fileName(result.Query.Name, d.name)
		// The folder keeps any error.
		_ = json.NewEncoder(x.job.File(name + ".json")).Encode(drawing)
		_ = drawing.Draw().WriteSVG(x.job.File(name + ".svg"))
	}
}
