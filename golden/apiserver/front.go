package apiserver

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// Kubeconfig writes a file with which another process reaches the server, and returns its path.
// The way leads through a proxy that lists the groups at /apis, as a cluster's aggregator does.
func (s *Server) Kubeconfig(tb testing.TB) string {
	tb.Helper()
	target, err := url.Parse(s.Config.Host)
	if err != nil {
		tb.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	if proxy.Transport, err = rest.TransportFor(s.Config); err != nil {
		tb.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.Handle("/", proxy)
	if s.Release == "" {
		routes.HandleFunc("/apis", s.listGroups)
	}
	front := httptest.NewServer(routes)
	tb.Cleanup(func() {
		front.CloseClientConnections() // Close would wait for watches.
		front.Close()
	})
	return writeKubeconfig(tb, front.URL)
}

func (s *Server) listGroups(w http.ResponseWriter, request *http.Request) {
	crds, err := s.CRDs.List(request.Context(), metav1.ListOptions{})
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	var list metav1.APIGroupList
	for _, crd := range crds.Items {
		i := slices.IndexFunc(list.Groups, func(group metav1.APIGroup) bool { return group.Name == crd.Spec.Group })
		if i < 0 {
			i, list.Groups = len(list.Groups), append(list.Groups, metav1.APIGroup{Name: crd.Spec.Group})
		}
		group := &list.Groups[i]
		for _, version := range crd.Spec.Versions {
			entry := metav1.GroupVersionForDiscovery{GroupVersion: group.Name + "/" + version.Name, Version: version.Name}
			if version.Served && !slices.Contains(group.Versions, entry) {
				group.Versions = append(group.Versions, entry)
			}
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(list) // The client has gone.
}
