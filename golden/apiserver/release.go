package apiserver

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/keyutil"

	"github.com/kindsmith/kindsmith/golden/standalone"
)

const (
	loopback = "127.0.0.1"
	// serviceAddresses are on the loopback interface too, so that the server's call to a Service stays on this machine.
	serviceAddresses = "127.0.1.0/24"
)

// StartRelease runs the kube-apiserver and etcd in a directory until the test ends. The flags are for kube-apiserver.
func StartRelease(tb testing.TB, programs string, flags ...string) *Server {
	tb.Helper()
	silenceLogs()
	dir, token := tb.TempDir(), rand.Text()
	key, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		tb.Fatal(err)
	}
	files := map[string]string{"key.pem": string(key), "tokens.csv": token + ",admin,0,system:masters"}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}

	etcd, peer, port := "http://"+loopback+":"+FreePort(tb), "http://"+loopback+":"+FreePort(tb), FreePort(tb)
	Run(tb, dir, filepath.Join(programs, "etcd"), "--unsafe-no-fsync",
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	Run(tb, dir, filepath.Join(programs, "kube-apiserver"), append(flags, "--etcd-servers", etcd,
		"--bind-address", loopback, "--advertise-address", loopback, "--secure-port", port, "--cert-dir", ".",
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", serviceAddresses,
		"--service-account-issuer", "https://"+loopback, "--service-account-key-file", "key.pem",
		"--service-account-signing-key-file", "key.pem", "--token-auth-file", "tokens.csv",
		"--authorization-mode", "RBAC",
		"--disable-admission-plugins", "NamespaceLifecycle", "--enable-priority-and-fairness=false")...)

	config := &rest.Config{Host: "https://" + loopback + ":" + port, BearerToken: token}
	// The server signs its own certificate.
	config.Insecure = true
	client := discovery.NewDiscoveryClientForConfigOrDie(config)
	Eventually(tb, "kube-apiserver", func() bool {
		return client.RESTClient().Get().AbsPath("/readyz").Do(tb.Context()).Error() == nil
	})
	version, err := client.ServerVersion()
	if err != nil {
		tb.Fatal(err)
	}
	server := connect(config)
	server.Release = version.Major + "." + version.Minor
	return server
}

// AggregateRoles runs, until the test ends, the controller that fills in aggregated ClusterRoles.
// programs is the directory that has kube-controller-manager.
func (s *Server) AggregateRoles(tb testing.TB, programs string) {
	tb.Helper()
	Run(tb, tb.TempDir(), filepath.Join(programs, "kube-controller-manager"), "--kubeconfig", s.Kubeconfig(tb),
		"--controllers", "clusterrole-aggregation", "--secure-port", "0", "--leader-elect=false")
}

// Run starts a program in dir, and shows the end of its output if it stops before the test does.
func Run(tb testing.TB, dir, program string, args ...string) {
	tb.Helper()
	ctx, stop := context.WithCancel(context.WithoutCancel(tb.Context()))
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = dir
	done := make(chan struct{})
	go func() {
		defer close(done)
		if output, err := command.CombinedOutput(); ctx.Err() == nil {
			tb.Errorf("%s stopped: %v\n%s", program, err, output[max(0, len(output)-2000):])
		}
	}()
	tb.Cleanup(func() {
		stop()
		<-done
	})
}

// FreePort returns a port of the loopback interface, for a server that takes a port and no listener.
func FreePort(tb testing.TB) string {
	tb.Helper()
	port, err := standalone.FreePort()
	if err != nil {
		tb.Fatal(err)
	}
	return port
}
