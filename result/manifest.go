// Package result writes and opens result folders: tables beside a manifest.json
// that says how they were made.
//
// A folder is replaced as a whole or not at all, one process writes it at a time,
// and only files that its manifest lists, unchanged, are ever replaced or deleted.
package result

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// FormatVersion is the version of the folder layout that this release writes.
const FormatVersion = 1

// ShardCommand is the command of a folder that holds a share of some work, and no results.
const ShardCommand = "shard"

// NamesTable lists the symbol or name of each gene and miRNA that a folder's tables give by another ID.
const NamesTable = "names.tsv"

const manifestName = "manifest.json"

// Manifest describes a result folder.
type Manifest struct {
	Format      int            `json:"format"`
	Version     string         `json:"version"`   // of Spicule
	Command     string         `json:"command"`   // such as "lmsm"
	Arguments   []string       `json:"arguments"` // as typed
	Settings    map[string]any `json:"settings"`
	Seed        uint64         `json:"seed"`
	AsPublished bool           `json:"as_published"`
	// Fingerprint sums up the version and all that was asked for, but not the inputs' content.
	Fingerprint string   `json:"fingerprint"`
	Inputs      []Input  `json:"inputs"`
	Outputs     []Output `json:"outputs"`
	// Stages are the subfolders of a run that hold results, in the order that they ran.
	Stages []string `json:"stages,omitempty"`
	// StageSums identifies the results that each of them held when the run ended.
	StageSums map[string]string `json:"stage_sums,omitempty"`
	// InRun marks a stage that a run wrote, and that a later run may therefore replace or remove.
	InRun bool `json:"in_run,omitempty"`

	Findings []string           `json:"findings"` // plain sentences; the first is the headline
	Notes    []string           `json:"notes"`    // what was read, matched, dropped and left out
	Warnings []string           `json:"warnings"`
	Values   map[string]float64 `json:"values,omitempty"`   // single numbers that no table holds
	Phrases  map[string]string  `json:"phrases,omitempty"`  // likewise, such as what was regressed out
	LeftOut  []string           `json:"left_out,omitempty"` // why a run lacks some stages, in a sentence each
	Seconds  map[string]float64 `json:"seconds"`            // timings, by task
}

// Input is a file that a result was made from.
type Input struct {
	Path   string `json:"path"`
	Kind   string `json:"kind"` // what it was read as
	SHA256 string `json:"sha256"`
}

// Output is a file of the folder.
type Output struct {
	Name   string `json:"name"` // relative to the folder, with forward slashes
	SHA256 string `json:"sha256"`
	// AddedBy names the command, such as "report", that added the file to a finished folder.
	AddedBy string `json:"added_by,omitempty"`
}

// ReadManifest returns the manifest of a folder. The error wraps fs.ErrNotExist if it has none.
func ReadManifest(dir string) (*Manifest, error) {
	path := filepath.Join(dir, manifestName)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not a result folder: %w", dir, err)
	}
	var m Manifest
	if err := json.Unmarshal(text, &m); err != nil || m.Format < 1 || m.Command == "" || !m.staysInside() {
		return nil, fmt.Errorf("%s is damaged, or Spicule did not write it: use another folder", path)
	}
	if m.Format > FormatVersion {
		return nil, fmt.Errorf("%s has format %d, and this release knows formats up to %d: upgrade Spicule", path, m.Format, FormatVersion)
	}
	return &m, nil
}

// staysInside reports whether everything that m lists lies within its folder.
func (m *Manifest) staysInside() bool {
	outside := func(name string) bool { return !filepath.IsLocal(name) || filepath.Clean(name) == "." }
	return !slices.ContainsFunc(m.Stages, outside) &&
		!slices.ContainsFunc(m.Outputs, func(o Output) bool { return outside(o.Name) })
}

// Has reports whether the folder holds a file of that name.
func (m *Manifest) Has(name string) bool {
	return slices.ContainsFunc(m.Outputs, func(o Output) bool { return o.Name == name })
}

// HashFile returns the SHA-256 of a file, as manifests spell it. That of a
// folder is of the names in it, at any depth.
func HashFile(path string) (string, error) {
	sum := sha256.New()
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		err := fs.WalkDir(os.DirFS(path), ".", func(name string, _ fs.DirEntry, err error) error {
			fmt.Fprintln(sum, name)
			return err
		})
		return hex.EncodeToString(sum.Sum(nil)), err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}
