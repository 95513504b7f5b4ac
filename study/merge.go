package study

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/result"
)

// Merge finishes a stage from the folders of all its shards, and writes to dir what
// the stage would have written on its own. It takes the inputs and the settings
// from the shards. A folder that holds only shards stands for them.
func (s *Study) Merge(ctx context.Context, folders []string, dir string) (*result.Manifest, error) {
	shards, err := readShards(folders, dir)
	if err != nil {
		return nil, err
	}
	if len(shards) == 0 {
		return nil, usagef("no shards were given: name their folders")
	}
	first := shards[0]
	if first.recipe.FilterOnly {
		s.log("These shards hold only the filter, so all pairs are tested now.")
	}
	stage := shardable[first.recipe.Command]()
	if err := json.Unmarshal(first.recipe.Stage, stage); err != nil {
		return nil, err
	}
	whole := s.with(first.recipe.Inputs)
	whole.Seed, whole.AsPublished = first.Seed, first.AsPublished
	return whole.write(ctx, stage, dir, division{earlier: shards})
}

// shardFolder is a finished shard.
type shardFolder struct {
	*result.Manifest
	recipe recipe
	dir    string
}

func (f shardFolder) parts() result.Parts { return result.Parts{Dir: filepath.Join(f.dir, partsName)} }

// readShards returns a whole set of shards, or none for no folders. Output is where the caller will write.
func readShards(folders []string, output string) (shards []shardFolder, err error) {
	for _, folder := range folders {
		for _, dir := range shardsIn(folder, output) {
			shard, err := readShard(dir)
			if err != nil {
				return nil, err
			}
			shards = append(shards, shard)
		}
	}
	if len(shards) == 0 {
		return nil, nil
	}
	return shards, checkSet(shards)
}

// shardsIn returns the subfolders of a folder of shards, or else the folder itself.
func shardsIn(folder, output string) (dirs []string) {
	entries, _ := os.ReadDir(folder) // an error shows when it is read as a shard
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case entry.Name() == "manifest.json":
			return []string{folder}
		case entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !sameFile(path, output):
			dirs = append(dirs, path)
		}
	}
	if dirs == nil {
		return []string{folder}
	}
	return dirs
}

func readShard(dir string) (f shardFolder, err error) {
	f.dir = dir
	if f.Manifest, err = result.ReadManifest(dir); err != nil {
		return f, fmt.Errorf("%w; if it is a shard, run it to its end", err)
	}
	switch {
	case f.Command != result.ShardCommand:
		return f, fmt.Errorf("%s holds the results of %q, not a shard: give only folders that were made with --shard", dir, f.Command)
	case f.Version != Version():
		return f, fmt.Errorf("%s was made by Spicule %s, and this is %s: use one version throughout", dir, f.Version, Version())
	}
	if path := damagedOutput(dir, f.Manifest); path != "" {
		return f, fmt.Errorf("%s is missing or damaged: remove %s and run that shard again", path, dir)
	}
	text, err := os.ReadFile(filepath.Join(dir, recipeName))
	if err != nil || json.Unmarshal(text, &f.recipe) != nil || shardable[f.recipe.Command] == nil || f.recipe.Shard.Count == 0 || f.recipe.Shard.Check() != nil {
		return f, fmt.Errorf("%s is damaged: remove it and run that shard again", dir)
	}
	return f, nil
}

// checkSet refuses shards that are mismatched, repeated or missing.
func checkSet(shards []shardFolder) error {
	first := shards[0]
	dirs := make([]string, first.recipe.Shard.Count)
	for _, f := range shards {
		if cause := f.differenceFrom(first); cause != "" {
			return fmt.Errorf("%s and %s are not shards of one job, as they differ in %s: run every shard alike", first.dir, f.dir, cause)
		}
		dir := &dirs[f.recipe.Shard.Index-1]
		if *dir != "" {
			return fmt.Errorf("%s and %s are both shard %s: give each shard once", *dir, f.dir, f.recipe.Shard)
		}
		*dir = f.dir
	}
	var missing []string
	for i, dir := range dirs {
		if dir == "" {
			missing = append(missing, strconv.Itoa(i+1))
		}
	}
	if missing != nil {
		return fmt.Errorf("missing %d of %d shards (%s): give the folder of each", len(missing), len(dirs), words.List(missing, 10))
	}
	return nil
}

// differenceFrom names what keeps two shards from being of one job, if anything.
func (f shardFolder) differenceFrom(other shardFolder) string {
	switch {
	case f.recipe.Command != other.recipe.Command:
		return "their command"
	case f.recipe.FilterOnly != other.recipe.FilterOnly:
		return "--filter-only"
	case f.recipe.Shard.Count != other.recipe.Shard.Count:
		return "the number of shards"
	case f.Fingerprint != other.Fingerprint:
		return settingThatDiffers(f.Manifest, other.Manifest)
	}
	if path := inputThatDiffers(f.Inputs, other.Inputs); path != "" {
		return "the content of " + path
	}
	return ""
}

// inputThatDiffers returns the path of a file that only one of two jobs read, or not with the same content.
func inputThatDiffers(a, b []result.Input) string {
	for _, in := range slices.Concat(a, b) {
		if !slices.Contains(a, in) || !slices.Contains(b, in) {
			return in.Path
		}
	}
	return ""
}
