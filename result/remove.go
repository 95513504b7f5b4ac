package result

import "os"

// Remove deletes the results of a command in dir, if it holds any, and leaves all other files there.
func Remove(dir, command string) error {
	if m, _ := ReadManifest(dir); m == nil || m.Command != command {
		return nil
	}
	f, err := empty(dir, command)
	if err != nil {
		return err
	}
	defer f.Close()
	f.created = true // so that Close takes the folder away, if it is empty
	return os.Remove(f.path(manifestName))
}

// empty replaces the results in dir by a manifest that lists none, and returns the open folder.
func empty(dir, command string) (*Folder, error) {
	f, err := Create(dir, command)
	if err != nil {
		return nil, err
	}
	f.Manifest.InRun = f.previous.InRun // so that a run may replace what a kill leaves
	if err := f.Commit(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}
