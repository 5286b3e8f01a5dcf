package e2e

import (
	"encoding/base64"
	"flag"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"github.com/kindsmith/kindsmith/golden/apiserver"
)

var (
	helm3Program   = flag.String("helm3", "", "the path of Helm 3")
	kubectlProgram = flag.String("kubectl", "", "the path of kubectl")
)

// cluster is a real API server with RBAC, and a directory in which its administrator runs commands.
type cluster struct {
	t               *testing.T
	server          *apiserver.Server
	dir, kubeconfig string
}

func startCluster(t *testing.T, release string) cluster {
	t.Helper()
	if *releasesDir == "" || *helmProgram == "" || *helm3Program == "" || *kubectlProgram == "" {
		t.Skip("needs real servers, Helm and kubectl: run `make test-install`")
	}
	programs := filepath.Join(*releasesDir, release, "bin")
	server := apiserver.StartRelease(t, programs)
	server.AggregateRoles(t, programs)
	return cluster{t, server, t.TempDir(), server.Kubeconfig(t)}
}

// try runs a program with the words of a line as its arguments. The program sees none of the user's own files.
func (c cluster) try(program, line string) (string, error) {
	command := exec.CommandContext(c.t.Context(), program, strings.Fields(line)...)
	command.Dir, command.Env = c.dir, []string{"HOME=" + c.t.TempDir(), "KUBECONFIG=" + c.kubeconfig}
	command.Stderr = c.t.Output()
	out, err := command.Output()
	return strings.TrimSpace(string(out)), err
}

func (c cluster) run(program, line string) string {
	c.t.Helper()
	out, err := c.try(program, line)
	if err != nil {
		c.t.Fatalf("%s %.200s: %v\n%s", filepath.Base(program), line, err, out)
	}
	return out
}

func (c cluster) kubectl(line string) string {
	c.t.Helper()
	return c.run(*kubectlProgram, line)
}

// await repeats a command of kubectl until it prints a text.
func (c cluster) await(line, want string) {
	c.t.Helper()
	apiserver.Eventually(c.t, line+" to print "+want, func() bool {
		out, _ := c.try(*kubectlProgram, line)
		return out == want
	})
}

// newCertificate returns a certificate for a host and its key, as PEM, and the caBundle that trusts it.
func newCertificate(t *testing.T, host string) (certificate, key []byte, caBundle string) {
	t.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	must(t, err)
	return certificate, key, base64.StdEncoding.EncodeToString(certificate)
}

// TestInstall follows the tutorial with the real kubectl, and then installs its chart with each Helm on each release.
func TestInstall(t *testing.T) {
	r := followTutorial(t, startCluster(t, "1.34").server)
	for _, release := range []string{"1.30", "1.34"} {
		for name, helm := range map[string]string{"Helm 3": *helm3Program, "Helm 4": *helmProgram} {
			t.Run(release+"/"+name, func(t *testing.T) {
				c := startCluster(t, release)
				c.dir = r.dir
				c.checkChart(helm, r)
			})
		}
	}
}

const (
	oldShop = "mysqls.v1alpha1.database.example.com/shop"
	newShop = "mysqls.v1.database.example.com/shop"
	// installed lists what the chart's set has beside the CRD.
	installed = "get --output name --namespace system --ignore-not-found service/db-webhook " +
		"mutatingwebhookconfiguration/mysqls.database.example.com " +
		"validatingwebhookconfiguration/mysqls.database.example.com " +
		"clusterrole/mysqls.database.example.com-viewer clusterrole/mysqls.database.example.com-editor"
)

// checkChart takes the tutorial's chart through its life, in a cluster without cert-manager.
func (c cluster) checkChart(helm string, tutorial *reader) {
	t := c.t
	certificate, key, caBundle := newCertificate(t, "db-webhook.system.svc")
	tutorial.write("cert.pem", string(certificate))
	tutorial.write("key.pem", string(key))
	port := apiserver.FreePort(t)
	chart := " db charts/mysql --namespace system --set port=" + port + " --set caBundle=" + caBundle

	// The chart takes over from plain files, as docs/how-to/shipping.md says.
	c.kubectl("apply --filename config/crd/bases")
	takeOver := " --take-ownership"
	if helm == *helmProgram {
		takeOver += " --force-conflicts"
	}
	c.run(helm, "install"+chart+takeOver)
	same(t, "the installed objects", len(strings.Fields(c.kubectl(installed))), 5)
	stop := c.startOperator(tutorial.port, port)
	c.kubectl("create --filename shop.yaml")
	c.await("get "+newShop+" --output jsonpath={.spec.servers},{.status.address}", "3,shop.default.svc:3306")
	c.kubectl("patch " + newShop + ` --type merge --patch {"spec":{"backupEvery":"4h"}}`)
	c.checkRoles()
	c.run(helm, "upgrade"+chart)

	uninstall := func() {
		c.run(helm, "uninstall db --namespace system")
		stop()
		same(t, "the objects that are left", c.kubectl(installed), "")
		same(t, "the stored version", c.kubectl("get "+oldShop+" --output jsonpath={.spec.replicas}"), "3")
	}
	uninstall()
	c.run(helm, "install"+chart)
	stop = c.startOperator(tutorial.port, port)
	c.await("get "+newShop+" --output jsonpath={.spec.servers},{.spec.backupEvery}", "3,4h")

	c.kubectl("patch " + oldShop + ` --type merge --patch {"metadata":{"finalizers":["example.com/backup"]}}`)
	uninstall()
	c.kubectl("delete --wait=false " + oldShop)
	c.kubectl("patch " + oldShop + ` --type merge --patch {"metadata":{"finalizers":null}}`)
	same(t, "the deleted object", c.kubectl("get --ignore-not-found "+oldShop), "")
}

// startOperator does the work of the kubelet and of kube-proxy: it runs the tutorial's program under its
// ServiceAccount, and passes the connections to the Service on to it.
func (c cluster) startOperator(targetPort, port string) (stop func()) {
	t := c.t
	config, err := clientcmd.LoadFromFile(c.kubeconfig)
	must(t, err)
	config.AuthInfos["operator"] = &clientcmdapi.AuthInfo{Impersonate: "system:serviceaccount:system:db"}
	config.Contexts[config.CurrentContext].AuthInfo = "operator"
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, clientcmd.WriteToFile(*config, kubeconfig))
	operator := exec.CommandContext(t.Context(), filepath.Join(c.dir, "bin/operator"))
	operator.Dir, operator.Env = c.dir, []string{"KUBECONFIG=" + kubeconfig}
	must(t, operator.Start())

	address := c.kubectl("get service/db-webhook --namespace system --output jsonpath={.spec.clusterIP}")
	service, err := net.Listen("tcp", net.JoinHostPort(address, port))
	must(t, err)
	go forward(service, "127.0.0.1:"+targetPort)
	stop = func() {
		// All three fail if the operator has already been stopped.
		_, _, _ = service.Close(), operator.Process.Kill(), operator.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// forward joins each connection to one to the target, until the listener is closed.
func forward(listener net.Listener, target string) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial("tcp", target)
		if err != nil {
			_ = client.Close()
			continue
		}
		for _, ends := range [][2]net.Conn{{client, server}, {server, client}} {
			go func() {
				// Either end may go away at any time.
				_, _ = io.Copy(ends[0], ends[1])
				_ = ends[0].Close()
			}()
		}
	}
}

// checkRoles asks the server what the holders of each role may do with the tutorial's kind.
func (c cluster) checkRoles() {
	const (
		resource = "mysqls.database.example.com"
		reads    = "list get/status"
		writes   = reads + " create delete"
	)
	for role, want := range map[string]string{
		"view": reads, "edit": writes, "admin": writes, resource + "-viewer": reads, resource + "-editor": writes,
	} {
		c.bind(role)
		c.await("auth can-i list "+resource+" --as "+role, "yes")
		same(c.t, "what "+role+" may do", c.allowed(role, resource, writes+" update/status patch/status"), want)
	}
}

// bind gives a ClusterRole, in the default namespace, to a user of the same name.
func (c cluster) bind(role string) {
	c.t.Helper()
	c.kubectl("create rolebinding " + role + " --clusterrole " + role + " --user " + role)
}

// allowed returns those of the requests, such as list or get/status, that a user may make.
func (c cluster) allowed(user, resource, requests string) string {
	var allowed []string
	for request := range strings.FieldsSeq(requests) {
		verb, subresource, _ := strings.Cut(request, "/")
		line := "auth can-i " + verb + " " + resource + " --subresource=" + subresource + " --as " + user
		if answer, _ := c.try(*kubectlProgram, line); answer == "yes" {
			allowed = append(allowed, request)
		} else if answer != "no" {
			c.t.Errorf("kubectl %s: %q", line, answer)
		}
	}
	return strings.Join(allowed, " ")
}
