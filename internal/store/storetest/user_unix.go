//go:build unix

package storetest

import (
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// unprivileged returns the account that stands in for root, as which
// PostgreSQL refuses to run, or nil for any other user.
func unprivileged() *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	account, err := user.Lookup("nobody")
	if err != nil {
		return nil // PostgreSQL will explain
	}
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func dropRoot(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Credential: unprivileged()} }

func handOver(folder string) error {
	if account := unprivileged(); account != nil {
		return os.Chown(folder, int(account.Uid), int(account.Gid))
	}
	return nil
}
