package crds

import (
	"cmp"
	"encoding/base64"
	"path"
	"slices"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/admission"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const webhookFileName = "conversion-webhook.yaml"

// service is a Service that the API server calls. In a set with Helm, its strings are template text.
type service struct {
	namespace, name string
	// ports has "" for the default.
	ports []string
}

func (s service) String() string { return s.namespace + "/" + s.name }

// statedConfig returns how a CRD says that its webhook is reached, or nil if it has none.
func statedConfig(definition *model.CRD) *apiextensionsv1.WebhookClientConfig {
	if conversion := definition.Spec.Conversion; conversion != nil && conversion.Webhook != nil {
		return conversion.Webhook.ClientConfig
	}
	return nil
}

// serviceOf returns the Service that a CRD of the set calls, with its one port.
func (w *writer) serviceOf(definition *model.CRD) (s service, found bool) {
	config := statedConfig(definition)
	if config == nil {
		return s, false
	}
	port := ""
	if stated := config.Service; stated != nil {
		if s.namespace, s.name = stated.Namespace, stated.Name; stated.Port != nil {
			port = strconv.Itoa(int(*stated.Port))
		}
	}
	s = service{cmp.Or(w.helm.Namespace, s.namespace), cmp.Or(w.helm.Service, s.name), []string{cmp.Or(w.helm.Port, port)}}
	return s, s.name != ""
}

// clientConfig returns how the server reaches a CRD's webhook when the set is installed, or nil if it has none.
func (w *writer) clientConfig(definition *model.CRD) jsonval.Object {
	stated := statedConfig(definition)
	if stated == nil {
		return nil
	}
	config := jsonval.Object{}
	if s, found := w.serviceOf(definition); found {
		reference := jsonval.Object{"namespace": w.actions.text(s.namespace), "name": w.actions.text(s.name)}
		if stated.Service == nil {
			reference["path"] = "/convert"
		} else if stated.Service.Path != nil {
			reference["path"] = *stated.Service.Path
		}
		if s.ports[0] != "" {
			reference["port"] = w.actions.port(s.ports[0])
		}
		config["service"] = reference
	} else if stated.URL != nil {
		config["url"] = *stated.URL
	}
	if w.helm.CABundle != "" {
		config["caBundle"] = w.actions.optional("caBundle", w.helm.CABundle)
	} else if len(stated.CABundle) > 0 {
		config["caBundle"] = base64.StdEncoding.EncodeToString(stated.CABundle)
	}
	return config
}

// addAdmission adds the configurations through which the generated webhook guards a kind's hidden fields.
// They have the CRD's name.
func (w *writer) addAdmission(definition *model.CRD, resource *model.Resource) {
	mutating, validating := admission.Webhooks(resource)
	add := func(kind string, webhooks []jsonval.Object) {
		if len(webhooks) == 0 || statedConfig(definition) == nil {
			return
		}
		for _, webhook := range webhooks {
			webhook["clientConfig"] = w.clientConfig(definition)
		}
		w.add(manifest{path: w.besideCRD(definition, "admission"), object: jsonval.Object{
			"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "webhooks": jsonval.List(webhooks),
			"metadata": w.metadata(definition.Name, w.labels(w.set.Labels), w.caAnnotations(definition)),
		}})
	}
	add("MutatingWebhookConfiguration", mutating)
	add("ValidatingWebhookConfiguration", validating)
}

func (w *writer) usesCertManager() bool { return w.set.Webhook != nil && w.set.Webhook.CertManager }

// services lists the Services that the set is to have.
func (w *writer) services() []service {
	var all []service
	for _, definition := range w.set.CRDs {
		s, found := w.serviceOf(definition)
		if !found || w.set.Webhook == nil {
			continue
		}
		s.ports[0] = cmp.Or(s.ports[0], "443")
		if i := slices.IndexFunc(all, func(other service) bool { return other.String() == s.String() }); i < 0 {
			all = append(all, s)
		} else if !slices.Contains(all[i].ports, s.ports[0]) {
			all[i].ports = append(all[i].ports, s.ports[0])
		}
	}
	return all
}

// addService adds a Service, and what cert-manager needs to give it a certificate. They all have one name.
func (w *writer) addService(s service) {
	name := w.actions.text(s.name)
	add := func(apiVersion, kind, unless string, spec jsonval.Object) {
		metadata := w.metadata(name, w.labels(w.set.Labels), entries{})
		metadata["namespace"] = w.actions.text(s.namespace)
		w.add(manifest{
			path: path.Join(w.set.Path, webhookFileName), unless: unless,
			object: jsonval.Object{"apiVersion": apiVersion, "kind": kind, "metadata": metadata, "spec": spec},
		})
	}
	var ports []any
	for i, port := range s.ports {
		portName := "https"
		if i > 0 {
			portName += "-" + strconv.Itoa(i+1)
		}
		ports = append(ports, jsonval.Object{
			"name": portName, "port": w.actions.port(port), "targetPort": w.actions.port(w.set.Webhook.TargetPort),
		})
	}
	add("v1", "Service", "", jsonval.Object{
		"ports": ports, "selector": w.mapping(entries{templated: w.set.Webhook.Selector}),
	})
	if w.usesCertManager() {
		add("cert-manager.io/v1", "Issuer", w.helm.CABundle, jsonval.Object{"selfSigned": jsonval.Object{}})
		add("cert-manager.io/v1", "Certificate", w.helm.CABundle, jsonval.Object{
			"dnsNames":   []any{w.actions.text(s.name + "." + s.namespace + ".svc")},
			"issuerRef":  jsonval.Object{"kind": "Issuer", "name": name},
			"secretName": w.actions.text(s.name + "-tls"),
		})
	}
}
