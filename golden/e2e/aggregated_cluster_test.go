package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	queueserver "github.com/kindsmith/kindsmith/golden/cases/aggregated/pkg/apiserver"
	"github.com/kindsmith/kindsmith/golden/standalone"
)

// aggregator is a real control plane in front of the generated server, as its administrator uses it.
type aggregator struct {
	*testing.T
	dir string
}

func (c aggregator) path(name string) string { return filepath.Join(c.dir, name) }

func (c aggregator) try(arguments string) (string, error) {
	command := exec.CommandContext(c.Context(), *kubectlProgram, strings.Fields(arguments)...)
	command.Env = []string{"HOME=" + c.dir, "KUBECONFIG=" + c.path("admin")}
	output, err := command.CombinedOutput()
	return string(output), err
}

// kubectl fails the test unless the command succeeds, and its output matches a pattern.
func (c aggregator) kubectl(arguments, pattern string) string {
	c.Helper()
	output, err := c.try(arguments)
	if err != nil || !regexp.MustCompile(pattern).MatchString(output) {
		c.Fatalf("kubectl %s: %v\n%s\nwant %s", arguments, err, output, pattern)
	}
	return output
}

// writeCertificates writes the server's certificate, and the one with which kube-apiserver calls it.
func (c aggregator) writeCertificates() string {
	serving, servingKey, caBundle := newCertificate(c.T, "queues-apiserver.queues-system.svc")
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "front-proxy"}, NotAfter: time.Now().Add(time.Hour), NotBefore: time.Unix(0, 0),
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}, IsCA: true, BasicConstraintsValid: true,
	}
	proxy, certErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	proxyKey, keyErr := x509.MarshalPKCS8PrivateKey(private)
	must(c.T, errors.Join(certErr, keyErr))
	for name, content := range map[string][]byte{
		"serving.crt": serving, "serving.key": servingKey,
		"proxy.crt": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy}),
		"proxy.key": pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: proxyKey}),
	} {
		must(c.T, os.WriteFile(c.path(name), content, 0o600))
	}
	return caBundle
}

// TestInstallAggregatedServer runs the server with its default options and its generated roles.
func TestInstallAggregatedServer(t *testing.T) {
	if *releasesDir == "" || *kubectlProgram == "" {
		t.Skip("needs real servers and kubectl: run `make test-install`")
	}
	programs := filepath.Join(*releasesDir, "1.34", "bin")
	c, port := aggregator{t, t.TempDir()}, apiserver.FreePort(t)
	caBundle := c.writeCertificates()
	front := apiserver.StartRelease(t, programs,
		"--proxy-client-cert-file", c.path("proxy.crt"), "--proxy-client-key-file", c.path("proxy.key"),
		"--requestheader-client-ca-file", c.path("proxy.crt"), "--requestheader-allowed-names", "front-proxy",
		"--requestheader-username-headers", "X-Remote-User", "--requestheader-group-headers", "X-Remote-Group",
		"--requestheader-extra-headers-prefix", "X-Remote-Extra-")
	must(t, standalone.WriteKubeconfig(c.path("admin"), front.Config))
	c.kubectl("create namespace queues-system", "")
	c.kubectl("-n queues-system create serviceaccount queues-apiserver", "")
	c.kubectl("apply -f ../cases/aggregated/config/apiserver", "")
	for _, version := range []string{"v1", "v1beta1"} {
		c.kubectl(fmt.Sprintf(`patch apiservice %s.queues.example.com -p {"spec":{"caBundle":%q,"service":{"port":%s}}}`,
			version, caBundle, port), "")
	}
	// The Service comes after its port is set, so that kube-apiserver calls no other.
	c.kubectl("-n queues-system create service externalname queues-apiserver --external-name localhost", "")
	account := rest.CopyConfig(front.Config)
	account.BearerToken = strings.TrimSpace(c.kubectl("-n queues-system create token queues-apiserver", ""))
	must(t, standalone.WriteKubeconfig(c.path("account"), account))

	etcd, direct := apiserver.StartEtcd(t), rest.CopyConfig(front.Config)
	direct.Host = "https://127.0.0.1:" + port
	start := func(options *queueserver.Options) (stop func() error) {
		stop, err := standalone.Run(options.Command(), direct, "--etcd-servers", etcd, "--secure-port", port,
			"--tls-cert-file", c.path("serving.crt"), "--tls-private-key-file", c.path("serving.key"),
			"--kubeconfig", c.path("account"), "--authentication-kubeconfig", c.path("account"),
			"--authorization-kubeconfig", c.path("account"))
		must(t, err)
		apiserver.Eventually(t, "the APIServices", func() bool {
			_, v1 := c.try("get queues.v1.queues.example.com")
			_, v1beta1 := c.try("get queues.v1beta1.queues.example.com")
			_, schemas := c.try("explain queues")
			time.Sleep(200 * time.Millisecond)
			return errors.Join(v1, v1beta1, schemas) == nil
		})
		return stop
	}

	stop := start(queueserver.NewOptions())
	c.useQueues()
	must(t, stop())

	// A server without protobuf must not keep a namespace from going.
	withoutProtobuf := *queueserver.API
	withoutProtobuf.Protobuf = false
	stop = start(withoutProtobuf.NewOptions())
	defer func() { must(t, stop()) }()
	c.kubectl("get queues -A -o jsonpath={..spec.workers}", "^4$")
	apiserver.Run(t, c.dir, filepath.Join(programs, "kube-controller-manager"), "--kubeconfig", c.path("admin"),
		"--controllers", "namespace", "--leader-elect=false", "--secure-port", "0")
	c.kubectl("delete namespace shop --timeout 90s", "deleted")
	c.kubectl("get queues -A", "No resources")
}

func (c aggregator) useQueues() {
	c.kubectl("create namespace shop", "")
	c.kubectl("-n shop apply -f "+queueObjects, "created")
	c.kubectl("-n shop apply -f "+queueObjects, "unchanged")
	c.kubectl("-n shop apply --server-side -f "+queueObjects, "serverside-applied")
	c.kubectl("-n shop get qu", `NAME +TIER\norders +Fast`)
	c.kubectl("-n shop get messaging", "orders")
	c.kubectl("get queueclasses", `NAME +AGE\nlocal`)
	c.kubectl("explain queues.spec.capacity", "how many messages fit")
	c.kubectl("explain queues.spec.capacity --output plaintext-openapiv2", "how many messages fit")
	c.kubectl("-n shop scale queue orders --replicas 4", "scaled")
	c.kubectl("-n shop get queues.v1beta1.queues.example.com orders -o jsonpath={.spec.size}", `is deprecated.*\n4$`)
	c.kubectl(`-n shop patch queue orders --subresource status --type merge -p {"status":{"workers":2}}`, "patched")
	c.kubectl("-n shop get queue orders --subresource scale", `orders +4 +2`)
	for arguments, want := range map[string]string{
		`-n shop patch queue orders --type merge -p {"spec":{"region":"south"}}`:        "immutable",
		"-n missing create -f " + queueObjects:                                          `namespaces "missing" not found`,
		"-n shop get queues --as nobody":                                                "Forbidden",
		`-n shop patch queue orders --type merge -p {"spec":{"capacity":null}}`:         "capacity: Required",
		`-n shop patch queue orders --type merge -p {"spec":{"routes":[{"name":"a"}]}}`: "exactly one",
	} {
		if output, err := c.try(arguments); err == nil || !strings.Contains(output, want) {
			c.Errorf("kubectl %s: got %q, want an error with %q", arguments, output, want)
		}
	}
}
