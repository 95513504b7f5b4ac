// Package gmt reads and writes gene sets in the GMT format: on each line a name,
// a description and the genes, separated by tabs.
package gmt

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/geneset"
)

const longestLine = 64 << 20

// Read reads gene sets. A gene that a line repeats counts once. Markdown's fences are passed over.
func Read(in io.Reader) ([]geneset.Set, error) {
	var sets []geneset.Set
	lineOf, lastLineOf := map[string]int{}, map[string]int{} // each set; each gene
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, longestLine)
	for line := 1; lines.Scan(); line++ {
		text := lines.Text()
		if strings.TrimSpace(text) == "" || strings.HasPrefix(text, "```") {
			continue
		}
		cells := strings.Split(text, "\t")
		if len(cells) < 2 {
			return nil, fmt.Errorf("line %d has no tab: a GMT line is a name, a description and the genes, separated by tabs", line)
		}
		for i, cell := range cells {
			cells[i] = tsv.Unescape(strings.TrimSpace(cell))
		}
		if cells[0] == "" {
			return nil, fmt.Errorf("line %d has no name: begin it with the name of its set", line)
		}
		if first, repeated := lineOf[cells[0]]; repeated {
			return nil, fmt.Errorf("line %d repeats the name %q of line %d: give each set its own name", line, cells[0], first)
		}
		lineOf[cells[0]] = line
		members := slices.DeleteFunc(cells[2:], func(gene string) bool {
			repeated := lastLineOf[gene] == line
			lastLineOf[gene] = line
			return repeated || gene == "" || gene == tsv.Missing // R pads short sets with NA
		})
		sets = append(sets, geneset.Set{Name: cells[0], Description: cells[1], Genes: members})
	}
	return sets, lines.Err()
}

// Write writes gene sets.
func Write(out io.Writer, sets []geneset.Set) error {
	for _, set := range sets {
		if set.Description == "" {
			set.Description = "na"
		}
		cells := append([]string{set.Name, set.Description}, set.Genes...)
		for i, cell := range cells {
			cells[i] = tsv.Escape(cell)
		}
		if _, err := io.WriteString(out, strings.Join(cells, "\t")+"\n"); err != nil {
			return err
		}
	}
	return nil
}
