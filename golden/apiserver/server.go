// Package apiserver starts Kubernetes' own CRD API server on an embedded etcd, inside a test and on loopback.
//
// It serves no core API and does not list its groups at /apis, so clients need a RESTMapper, or Kubeconfig.
// Linking it is slow: keep the tests that use it in package e2e.
package apiserver

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	servertesting "k8s.io/apiextensions-apiserver/pkg/cmd/server/testing"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kindsmith/kindsmith/golden/standalone"
)

// Server is a running API server with an etcd of its own.
type Server struct {
	// Config has full access and no rate limit.
	Config  *rest.Config
	Dynamic dynamic.Interface
	CRDs    crdclient.CustomResourceDefinitionInterface
	// Release is that of a server from StartRelease, such as "1.30".
	Release string

	lock      sync.Mutex
	installed map[schema.GroupKind]*apiextensionsv1.CustomResourceDefinition
}

var (
	// Starting a server writes to global feature gates and metrics.
	startLock sync.Mutex

	silenceLogs = sync.OnceFunc(func() {
		klog.SetLogger(logr.Discard())
		ctrllog.SetLogger(logr.Discard())
	})
)

// Start starts a server, which stops when the test ends.
func Start(tb testing.TB) *Server {
	tb.Helper()
	silenceLogs()
	startLock.Lock()
	defer startLock.Unlock()

	// The server expects a core API server beside it, and does without one that has nothing.
	core := httptest.NewServer(http.NotFoundHandler())
	tb.Cleanup(core.Close)
	coreConfig := writeKubeconfig(tb, core.URL)

	started, err := servertesting.StartTestServer(quiet{tb}, nil, []string{
		"--etcd-servers", StartEtcd(tb),
		"--kubeconfig", coreConfig,
		"--authentication-kubeconfig", coreConfig,
		"--authorization-kubeconfig", coreConfig,
		"--authentication-skip-lookup",
		"--enable-priority-and-fairness=false",
		"--disable-admission-plugins",
		"NamespaceLifecycle,MutatingAdmissionWebhook,ValidatingAdmissionWebhook," +
			"ValidatingAdmissionPolicy,MutatingAdmissionPolicy",
	}, nil)
	if err != nil {
		tb.Fatalf("starting the API server: %v", err)
	}
	tb.Cleanup(started.TearDownFn)

	return connect(started.ClientConfig)
}

func connect(config *rest.Config) *Server {
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	return &Server{
		Config:    config,
		Dynamic:   dynamic.NewForConfigOrDie(config),
		CRDs:      crdclient.NewForConfigOrDie(config).CustomResourceDefinitions(),
		installed: map[schema.GroupKind]*apiextensionsv1.CustomResourceDefinition{},
	}
}

func writeKubeconfig(tb testing.TB, host string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "kubeconfig")
	if err := standalone.WriteKubeconfig(path, &rest.Config{Host: host}); err != nil {
		tb.Fatal(err)
	}
	return path
}

// StartEtcd returns the URL of a new etcd, which stops when the test ends.
func StartEtcd(tb testing.TB) string {
	tb.Helper()
	address, stop, err := standalone.StartEtcd(tb.TempDir())
	if err != nil {
		tb.Fatalf("starting etcd: %v", err)
	}
	tb.Cleanup(stop)
	return address
}

// quiet drops the server's progress messages.
type quiet struct{ testing.TB }

func (quiet) Logf(string, ...any) {}
