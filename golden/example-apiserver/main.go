// Command example-apiserver runs the server of specs/aggregated on an embedded etcd, on loopback.
// Its argument is the directory for the data and the kubeconfig.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/kindsmith/kindsmith/golden/cases/aggregated/pkg/apiserver"
	"github.com/kindsmith/kindsmith/golden/standalone"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: example-apiserver DIRECTORY")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(dir string) error {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	etcd, stopEtcd, err := standalone.StartEtcd(filepath.Join(dir, "etcd"))
	if err != nil {
		return err
	}
	defer stopEtcd()
	config, stop, err := standalone.Start(apiserver.NewCommand(), dir, "--etcd-servers", etcd)
	if err != nil {
		return err
	}
	kubeconfig := filepath.Join(dir, "kubeconfig")
	if err := standalone.WriteKubeconfig(kubeconfig, config); err != nil {
		return err
	}
	fmt.Printf("\nThe server runs at %s until you press Ctrl-C. In another terminal, try:\n\n"+
		"  export KUBECONFIG=%s\n  kubectl explain queues.spec\n  kubectl apply -f specs/aggregated/accepted.yaml\n"+
		"  kubectl get queues\n\n", config.Host, kubeconfig)
	<-ctx.Done()
	return stop()
}
