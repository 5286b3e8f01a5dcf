package apiserver

import (
	"sync"
	"testing"

	"github.com/spf13/cobra"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/golden/standalone"
)

// StartAggregated runs the command of a generated server, which has the kinds of some CRDs, without a cluster.
// The server stops when the test ends, or when stop is called.
func StartAggregated(
	tb testing.TB, command *cobra.Command, crds []*apiextensionsv1.CustomResourceDefinition, flags ...string,
) (server *Server, stop func()) {
	tb.Helper()
	silenceLogs()
	startLock.Lock()
	defer startLock.Unlock()
	config, stopServer, err := standalone.Start(command, tb.TempDir(), flags...)
	if err != nil {
		tb.Fatalf("starting the aggregated server: %v", err)
	}
	stop = sync.OnceFunc(func() {
		if err := stopServer(); err != nil {
			tb.Errorf("stopping the aggregated server: %v", err)
		}
	})
	tb.Cleanup(stop)
	server = connect(config)
	for _, crd := range crds {
		server.installed[groupKind(crd)] = crd
	}
	return server, stop
}
