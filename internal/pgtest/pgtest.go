// Package pgtest runs a real PostgreSQL for darn's own tests and benchmarks.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/darn-ci/darn/internal/testenv"
)

// nobody is the user that the server runs as in place of root, which PostgreSQL refuses.
const nobody = 65534

// Server is a PostgreSQL on loopback, with its files in a temporary folder.
type Server struct {
	bin, dir, port, password string
	options                  []string
	process                  *exec.Cmd
}

// Start starts a server with some more options, such as "--fsync=off".
func Start(options ...string) (*Server, error) {
	s := &Server{password: rand.Text(), options: options}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is sound
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		return nil, errors.New("PostgreSQL's initdb is not on PATH: run `make frameworks`, or install PostgreSQL")
	}
	s.bin = filepath.Dir(found[len(found)-1])
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	_, s.port, _ = net.SplitHostPort(listener.Addr().String())
	if s.dir, err = os.MkdirTemp("", "pg"); err == nil && os.Geteuid() == 0 {
		err = os.Chown(s.dir, nobody, nobody)
	}
	err = errors.Join(err, listener.Close(), os.WriteFile(filepath.Join(s.dir, "password"), []byte(s.password), 0o644))
	if err != nil {
		return nil, err
	}
	initdb := s.command("initdb", "--username=darn", "--pwfile=password", "--auth=password", "--encoding=UTF8",
		"--no-locale", "--no-sync")
	if out, err := initdb.CombinedOutput(); err != nil {
		return nil, errors.Join(fmt.Errorf("initdb: %w: %s", err, out), os.RemoveAll(s.dir))
	}
	return s, s.Resume()
}

// New starts a server for the time of one test, which is skipped under -short.
func New(t testing.TB, options ...string) *Server {
	t.Helper()
	testenv.Slow(t)
	server, err := Start(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func (s *Server) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), filepath.Join(s.bin, name),
		append([]string{"-D", "data"}, args...)...)
	if cmd.Dir = s.dir; os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// Resume starts the server after Crash, and waits until it answers.
func (s *Server) Resume() error {
	s.process = s.command("postgres",
		append([]string{"-h", "127.0.0.1", "-p", s.port, "-k", "", "-N", "300"}, s.options...)...)
	if err := s.process.Start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if err := s.execute("SELECT 1"); err == nil {
			return nil
		} else if time.Now().After(deadline) {
			return errors.Join(fmt.Errorf("PostgreSQL did not start: %w", err), s.Close())
		}
	}
}

// Crash ends the server at once, with no checkpoint.
func (s *Server) Crash() {
	_ = s.process.Process.Signal(syscall.SIGQUIT) // fails if it has ended
	_ = s.process.Wait()                          // may report the signal
}

// Close ends the server and deletes its files.
func (s *Server) Close() error {
	s.Crash()
	return os.RemoveAll(s.dir)
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://darn:%s@127.0.0.1:%s/%s?sslmode=disable", s.password, s.port, database)
}

func (s *Server) execute(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

// Template returns the URL of the database that each new one is a copy of. Nothing may be connected to it then.
func (s *Server) Template() string { return s.url("template1") }

// Database returns the URL of a new database. For a nil server it returns the path of a new SQLite file.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	if s == nil {
		return filepath.Join(t.TempDir(), "darn.db")
	}
	name := "t" + strings.ToLower(rand.Text())
	if err := s.execute("CREATE DATABASE " + name); err != nil {
		t.Fatal(err)
	}
	return s.url(name)
}

// OnBoth runs a package's tests with *server nil and then, except under -short, with a PostgreSQL in it. It returns
// the exit code.
func OnBoth(m *testing.M, server **Server) int {
	code := m.Run()
	if code != 0 || testing.Short() {
		return code
	}
	var err error
	if *server, err = Start("--fsync=off"); err == nil {
		fmt.Println("The same, on PostgreSQL:")
		code = m.Run()
		err = (*server).Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}
