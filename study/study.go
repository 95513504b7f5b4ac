// Package study runs Spicule's commands: each is a Stage that loads files, calls
// a method and writes a result folder.
package study

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/result"
)

// Stage is one command with its settings. Its exported fields, which go into
// the manifest, are named as its flags are.
type Stage interface {
	// Name returns the name of the command.
	Name() string
	// Run does the work and writes its tables to the job.
	Run(ctx context.Context, job *Job) error
}

// Study holds what its stages share.
type Study struct {
	Inputs      load.Inputs
	Seed        uint64
	AsPublished bool
	Arguments   []string             // the command line, for manifests
	Log         func(message string) // hears notes and warnings as they arise; may be nil
	SaveEvery   time.Duration        // the time between checkpoints; 0 means 30 seconds

	loader *load.Loader
	inRun  bool
	reword func(message string) string // for a stage within a run; may be nil
}

// A checker is a stage that can find faults in its settings before any file is read.
type checker interface{ check(job *Job) error }

// A finisher is a stage that adds to its folder once that is committed.
type finisher interface {
	finish(ctx context.Context, dir string, warn func(message string)) error
}

// Do runs a stage and writes its results to dir.
func (s *Study) Do(ctx context.Context, stage Stage, dir string) (*result.Manifest, error) {
	m, err := s.write(ctx, stage, dir, division{})
	if last, ok := stage.(finisher); ok && err == nil {
		err = last.finish(ctx, dir, func(message string) { s.log("Warning: " + message) })
	}
	return m, err
}

func (s *Study) write(ctx context.Context, stage Stage, dir string, shared division) (*result.Manifest, error) {
	began, command := time.Now(), stage.Name()
	if shared.isShard() {
		command = result.ShardCommand
	}
	folder, err := result.Create(dir, command)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	job, err := s.newJob(stage, folder)
	if err != nil {
		return nil, err
	}
	if path := resultAmong(job.Manifest.Settings, dir); path != "" {
		return nil, usagef("%s is an input, and one of the results that this would replace: choose another folder with -o", path)
	}
	job.division = shared
	ctx, timings := timeTasks(ctx)
	if err := cmp.Or(stage.Run(ctx, job), ctx.Err()); err != nil {
		return nil, err
	}
	job.keep(job.Load.TakeRecord())
	job.writeDropped()
	job.writeNames()
	if job.isShard() {
		if err := job.sealShard(stage); err != nil {
			return nil, err
		}
	}
	maps.Copy(job.Manifest.Seconds, timings.seconds)
	job.Manifest.Seconds["total"] = time.Since(began).Seconds()
	return &job.Manifest, folder.Commit()
}

func (s *Study) newJob(stage Stage, folder *result.Folder) (job *Job, err error) {
	m := &folder.Manifest
	m.Version, m.Arguments, m.Seed, m.AsPublished, m.InRun = Version(), s.Arguments, s.Seed, s.AsPublished, s.inRun
	m.Values, m.Phrases, m.Seconds = map[string]float64{}, map[string]string{}, map[string]float64{}
	if m.Settings, err = settingsOf(s.Inputs, stage); err != nil {
		return nil, err
	}
	m.Fingerprint = fingerprint(m)
	job = &Job{Folder: folder, Load: s.load(), Seed: s.Seed, AsPublished: s.AsPublished, study: s}
	if stage, ok := stage.(checker); ok {
		err = stage.check(job)
	}
	return job, err
}

func (s *Study) load() *load.Loader {
	if s.loader == nil {
		s.loader = &load.Loader{Inputs: s.Inputs, AsPublished: s.AsPublished, Log: s.Log}
	}
	return s.loader
}

// with returns the study of other inputs.
func (s *Study) with(inputs load.Inputs) *Study {
	other := *s
	other.Inputs, other.loader = inputs, nil
	return &other
}

func (s *Study) log(message string) {
	if s.Log != nil {
		s.Log(message)
	}
}
