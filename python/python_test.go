// Package python_test installs the Python package in a new environment, and runs its tests there.
package python_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func TestPackage(t *testing.T) {
	python := cmp.Or(os.Getenv("WEBSIFT_PYTHON"), "python3")
	if err := exec.Command(python, "-c", "import pandas, pip, venv").Run(); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("%s lacks pandas, pip or venv: %v", python, err)
		}
		t.Skip("needs Python with pandas and pip; WEBSIFT_PYTHON names the interpreter")
	}
	run := func(dir, program string, args ...string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env = dir, append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1", "WEBSIFT_BINARY=")
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s %v: %v\n%s", program, args, err, output)
		}
	}
	environment := t.TempDir()
	run(".", python, "-m", "venv", "--system-site-packages", "--without-pip", environment)
	python = filepath.Join(environment, "bin", "python")
	if runtime.GOOS == "windows" {
		python = filepath.Join(environment, "Scripts", "python.exe")
	}
	run("..", python, "-m", "pip", "install", "--no-index", "--disable-pip-version-check", "./python")
	// From their own folder, the tests see only what was installed.
	run("tests", python, "-m", "unittest")
}
