package fakeserver

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/audit"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// Server has objects of its own, and is safe for concurrent use. It needs no stopping: only a watch keeps a goroutine.
type Server struct {
	api     *API
	scheme  *runtime.Scheme
	memory  *memory
	dynamic dynamic.Interface
}

// NewServer returns an empty server. The scheme has the Go types of the objects that it is given and that it returns.
func (a *API) NewServer(scheme *runtime.Scheme) *Server {
	a.learnTypes(scheme)
	s := &Server{api: a, scheme: scheme, memory: newMemory()}
	s.dynamic = dynamic.NewForConfigOrDie(s.Config()) // Nothing in that configuration can be wrong.
	return s
}

// Config returns the configuration with which any client reaches the server. The server has no discovery.
func (s *Server) Config() *rest.Config {
	return &rest.Config{
		Host: "fake.invalid", Transport: inProcess{http.HandlerFunc(s.serve)}, QPS: -1, WarningHandler: rest.NoWarnings{},
	}
}

var requestInfos = request.RequestInfoFactory{APIPrefixes: sets.NewString("apis")}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	info, err := requestInfos.NewRequestInfo(r)
	if err != nil || !info.IsResourceRequest {
		http.NotFound(w, r)
		return
	}
	handler, err := s.api.handler()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	ctx := context.WithValue(r.Context(), memoryKey{}, s.memory)
	ctx = request.WithUser(request.WithRequestInfo(ctx, info), &user.DefaultInfo{Name: "test"})
	ctx = audit.WithAuditContext(request.WithReceivedTimestamp(ctx, time.Now()))
	handler.ServeHTTP(w, r.WithContext(ctx))
}

// KindOf returns the kind of a typed or unstructured object.
func (s *Server) KindOf(object runtime.Object) (schema.GroupVersionKind, error) {
	stated := object.GetObjectKind().GroupVersionKind()
	registered, _, err := s.scheme.ObjectKinds(object)
	switch {
	case len(registered) == 1:
		return registered[0], nil
	case stated.Kind != "":
		return stated, nil
	case err == nil:
		err = fmt.Errorf("the scheme has several kinds for %T: set its apiVersion and kind", object)
	}
	return stated, err
}
