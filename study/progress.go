package study

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/spicule-bio/spicule/checkpoint"
	"github.com/spicule-bio/spicule/result"
)

// defaultSaveEvery leaves half of a minute for the item in hand and for the saving itself.
const defaultSaveEvery = 30 * time.Second

// store keeps a job's progress in its folder, and finds that of the shards before it.
type store struct {
	result.Parts
	every    time.Duration
	complete bool // whether to keep even quick work, as a shard must
	earlier  []result.Parts
	resumed  func()
}

// resumable returns a context whose loops save their progress, and pick up what was
// saved for the same settings and inputs. A stage calls it when it has read all
// that the method depends on, and calls each method only once with the context.
func (j *Job) resumable(ctx context.Context) (context.Context, error) {
	inputs := j.Load.Files()
	text, _ := json.Marshal([]any{j.Manifest.Fingerprint, inputs, j.sharing.Shard, j.sharing.FilterOnly, j.earlier != nil})
	s := &store{
		Parts: j.Progress(fmt.Sprintf("%.8x", sha256.Sum256(text))),
		every: cmp.Or(j.study.SaveEvery, defaultSaveEvery), complete: j.isShard(),
		resumed: sync.OnceFunc(func() { j.study.log("Resuming from saved progress.") }),
	}
	for _, shard := range j.earlier {
		if shard.Fingerprint != j.Manifest.Fingerprint {
			return nil, fmt.Errorf("%s and this run differ in %s: run every shard alike", shard.dir, settingThatDiffers(shard.Manifest, &j.Manifest))
		}
		if path := inputThatDiffers(inputs, shard.Inputs); path != "" {
			return nil, fmt.Errorf("%s is not the file that %s was made from: restore it, or run the shards again", path, shard.dir)
		}
		s.earlier = append(s.earlier, shard.parts())
	}
	j.saved = s.Parts
	return checkpoint.With(ctx, s), nil
}

// Due implements checkpoint.Store. The end of a loop is saved sooner, since many short loops add up.
func (s *store) Due(unsaved time.Duration, last bool) bool {
	return unsaved >= s.every || last && (s.complete || unsaved >= s.every/30)
}

// Load implements checkpoint.Store.
func (s *store) Load(name string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, parts := range append(slices.Clone(s.earlier), s.Parts) {
			for part, err := range parts.Load(name) {
				if parts == s.Parts {
					s.resumed()
				}
				if !yield(part, err) {
					return
				}
			}
		}
	}
}
