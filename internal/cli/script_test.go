package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/spicule-bio/spicule/internal/cli"
	"github.com/spicule-bio/spicule/internal/sharedtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"spicule":        func() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) },
		"doomed-spicule": doomedMain,
	})
}

// TestScripts runs the program as users do. In a script, "status N command ..."
// requires that exit status, and $SHARED is the folder of real data, which
// is there if the condition [shared] holds. $EXAMPLES is the folder of examples.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SHARED", sharedtest.Dir())
			examples, err := filepath.Abs("../../examples")
			env.Setenv("EXAMPLES", examples)
			return err
		},
		Condition: func(name string) (bool, error) {
			if name != "shared" {
				return false, errors.New("unknown condition " + name)
			}
			return sharedtest.Dir() != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"same-tables": sameTables, "status": requireStatus},
	})
}

func requireStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
