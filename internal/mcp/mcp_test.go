package mcp_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/websift/websift/internal/cli"
)

// With this variable the test's own binary is the program that the client starts.
const asProgram = "WEBSIFT_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main())
	}
	m.Run()
}

func TestWithTheTypeScriptClient(t *testing.T) {
	_, noSDK := os.Stat("../../node_modules/@modelcontextprotocol/sdk")
	if _, noNode := exec.LookPath("node"); noNode != nil || noSDK != nil {
		if os.Getenv("CI") != "" {
			t.Fatal("Node.js or the packages of npm ci are missing")
		}
		t.Skip("needs Node.js, and npm ci in the repository's root")
	}
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	client := exec.CommandContext(t.Context(), "node", "client_test.mjs")
	client.Env = append(os.Environ(), asProgram+"=1", "WEBSIFT="+program, "EXAMPLES=../../examples")
	if output, err := client.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
