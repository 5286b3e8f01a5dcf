package aggregated

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	genericapiserver "k8s.io/apiserver/pkg/server"
	genericoptions "k8s.io/apiserver/pkg/server/options"
	"k8s.io/apiserver/pkg/util/compatibility"
	"k8s.io/client-go/discovery"
	"k8s.io/klog/v2"
)

// etcdPrefix is not that of kube-apiserver, so that deleting a CRD cannot delete our objects from a shared etcd.
const etcdPrefix = "/aggregated"

// Options say how to run a server.
type Options struct {
	// Recommended has what the flags set. Set its Etcd to nil if no kind is stored there.
	Recommended *genericoptions.RecommendedOptions
	// Storage is (*Resource).InEtcd unless you replace it.
	Storage StorageFunc

	api *API
}

// NewOptions returns the options of a server that keeps objects in etcd, and asks the cluster who may do what.
func (api *API) NewOptions() *Options {
	recommended := genericoptions.NewRecommendedOptions(etcdPrefix, unstructured.UnstructuredJSONScheme)
	// Without a directory, a self-signed certificate stays in memory.
	recommended.SecureServing.ServerCert.CertDirectory = ""
	return &Options{Recommended: recommended, Storage: (*Resource).InEtcd, api: api}
}

// Command returns a command that reads the options from its flags, and runs the server until it gets a signal.
func (o *Options) Command() *cobra.Command {
	command := &cobra.Command{
		Use: "apiserver", Short: "Run the aggregated API server", Args: cobra.NoArgs, SilenceUsage: true,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return o.Run(ctx)
		},
	}
	o.Recommended.AddFlags(command.Flags())
	logging := flag.NewFlagSet("logging", flag.ContinueOnError)
	klog.InitFlags(logging)
	command.Flags().AddGoFlag(logging.Lookup("v"))
	return command
}

// Run runs the server until the context ends.
func (o *Options) Run(ctx context.Context) error {
	if err := errors.Join(o.Recommended.Validate()...); err != nil {
		return err
	}
	err := o.Recommended.SecureServing.MaybeDefaultWithSelfSignedCerts("localhost", nil, []net.IP{net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return fmt.Errorf("making a self-signed certificate: %w", err)
	}
	config := genericapiserver.NewRecommendedConfig(serializer.NewCodecFactory(metaScheme()))
	config.EffectiveVersion = compatibility.DefaultBuildEffectiveVersion()
	if err := o.disableUnknownPolicies(); err != nil {
		return err
	}
	if err := o.Recommended.ApplyTo(config); err != nil {
		return err
	}
	server, err := config.Complete().New("apiserver", genericapiserver.NewEmptyDelegate())
	if err != nil {
		return err
	}
	if err := o.api.Install(server, &config.Config, o.Storage); err != nil {
		server.Destroy()
		return err
	}
	return server.PrepareRun().RunWithContext(ctx)
}

// disableUnknownPolicies turns off the admission policies that the cluster is too old to have. Their plugins would
// wait for a list of them forever, and refuse every write meanwhile.
func (o *Options) disableUnknownPolicies() error {
	var core genericapiserver.RecommendedConfig
	admission := o.Recommended.Admission
	if err := o.Recommended.CoreAPI.ApplyTo(&core); err != nil || core.ClientConfig == nil || admission == nil {
		return err
	}
	client, err := discovery.NewDiscoveryClientForConfig(core.ClientConfig)
	if err != nil {
		return err
	}
	served, err := client.ServerResourcesForGroupVersion("admissionregistration.k8s.io/v1")
	if apierrors.IsNotFound(err) {
		served = &metav1.APIResourceList{}
	} else if err != nil {
		return fmt.Errorf("asking the cluster for its admission policies: %w", err)
	}
	// Each plugin has the name of the kind that it reads.
	for _, plugin := range []string{"MutatingAdmissionPolicy", "ValidatingAdmissionPolicy"} {
		isKind := func(resource metav1.APIResource) bool { return resource.Kind == plugin }
		if !slices.ContainsFunc(served.APIResources, isKind) && slices.Contains(admission.Plugins.Registered(), plugin) {
			klog.InfoS("The cluster does not serve this kind in v1, so its admission plugin is off", "kind", plugin)
			admission.DisablePlugins = append(admission.DisablePlugins, plugin)
		}
	}
	return nil
}
