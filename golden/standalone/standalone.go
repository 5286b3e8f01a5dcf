// Package standalone runs a generated API server without a cluster, on loopback.
package standalone

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const loopback = "127.0.0.1"

// Start runs the command of a server, with its files in dir. It returns a configuration with full access.
func Start(command *cobra.Command, dir string, flags ...string) (config *rest.Config, stop func() error, err error) {
	port, err := FreePort()
	if err != nil {
		return nil, nil, err
	}
	config = &rest.Config{Host: "https://" + net.JoinHostPort(loopback, port), BearerToken: rand.Text()}
	config.CAFile = filepath.Join(dir, "apiserver.crt")
	cluster, kubeconfig := httptest.NewServer(reviews(config.BearerToken)), filepath.Join(dir, "cluster.kubeconfig")
	var stopServer func() error
	if err = WriteKubeconfig(kubeconfig, &rest.Config{Host: cluster.URL}); err == nil {
		stopServer, err = Run(command, config, append(flags, "--secure-port", port, "--cert-dir", dir,
			"--kubeconfig", kubeconfig, "--authentication-kubeconfig", kubeconfig, "--authorization-kubeconfig", kubeconfig,
			"--authentication-skip-lookup", "--enable-priority-and-fairness=false",
			"--disable-admission-plugins", "NamespaceLifecycle,MutatingAdmissionWebhook,ValidatingAdmissionWebhook")...)
	}
	if err != nil {
		cluster.Close()
		return nil, nil, err
	}
	return config, func() error { defer cluster.Close(); return stopServer() }, nil
}

// reviews stands in for the cluster. It knows one token, an administrator's, and allows nobody else anything.
func reviews(token string) http.Handler {
	mux := http.NewServeMux()
	answer := func(w http.ResponseWriter, review any) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review) // The server has gone.
	}
	mux.HandleFunc("POST /apis/authentication.k8s.io/v1/tokenreviews", func(w http.ResponseWriter, r *http.Request) {
		var review authenticationv1.TokenReview
		if json.NewDecoder(r.Body).Decode(&review) == nil && review.Spec.Token == token {
			admin := authenticationv1.UserInfo{Username: "admin", Groups: []string{"system:masters"}}
			review.Status = authenticationv1.TokenReviewStatus{Authenticated: true, User: admin}
		}
		answer(w, review)
	})
	const accessReviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
	mux.HandleFunc("POST "+accessReviews, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, map[string]any{"status": map[string]any{"allowed": false}})
	})
	return mux
}

// Run runs the command of a server on loopback, and waits until a client with config finds it ready.
func Run(command *cobra.Command, config *rest.Config, flags ...string) (stop func() error, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	command.SetArgs(append(flags, "--bind-address", loopback))
	done := make(chan error, 1)
	go func() {
		done <- command.ExecuteContext(ctx)
		cancel()
	}()
	stop = func() error {
		cancel()
		return <-done
	}
	err = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		// The certificate may not be written yet.
		client, err := discovery.NewDiscoveryClientForConfig(config)
		return err == nil && client.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() == nil, nil
	})
	if err != nil {
		return nil, errors.Join(err, stop())
	}
	return stop, nil
}

// WriteKubeconfig writes a file with the address, the trust and the token of a configuration.
func WriteKubeconfig(path string, config *rest.Config) error {
	const name = "local"
	cluster := &clientcmdapi.Cluster{
		Server: config.Host, CertificateAuthority: config.CAFile, InsecureSkipTLSVerify: config.Insecure,
	}
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path)
}

// FreePort returns a port of the loopback interface, for a server that takes a port and no listener.
func FreePort() (string, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}
