package apiserver

import (
	"context"
	"fmt"
	"testing"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	pollInterval = 10 * time.Millisecond
	pollTimeout  = 2 * time.Minute
)

// Install installs CRDs, and fails the test if the server refuses one.
func (s *Server) Install(tb testing.TB, crds ...*apiextensionsv1.CustomResourceDefinition) {
	tb.Helper()
	for _, crd := range crds {
		if err := s.TryInstall(tb.Context(), crd); err != nil {
			tb.Fatalf("installing %s: %v", crd.Name, err)
		}
	}
}

// TryInstall creates a CRD and waits until it is served.
func (s *Server) TryInstall(ctx context.Context, crd *apiextensionsv1.CustomResourceDefinition) error {
	created, err := s.CRDs.Create(ctx, crd, metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict})
	if err != nil {
		return err
	}
	if err := poll(ctx, func(ctx context.Context) (bool, error) { return s.established(ctx, crd.Name) }); err != nil {
		return err
	}
	s.lock.Lock()
	s.installed[groupKind(created)] = created
	s.lock.Unlock()
	return poll(ctx, func(ctx context.Context) (bool, error) { return s.served(ctx, created) })
}

// established also dates the condition back: the server holds every create for two seconds while a CRD is new.
func (s *Server) established(ctx context.Context, name string) (bool, error) {
	crd, err := s.CRDs.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return false, err
	}
	if apihelpers.IsCRDConditionFalse(crd, apiextensionsv1.NamesAccepted) {
		return false, fmt.Errorf("names not accepted: %s",
			apihelpers.FindCRDCondition(crd, apiextensionsv1.NamesAccepted).Message)
	}
	if !apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established) {
		return false, nil
	}
	established := apihelpers.FindCRDCondition(crd, apiextensionsv1.Established)
	established.LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Hour))
	if _, err = s.CRDs.UpdateStatus(ctx, crd, metav1.UpdateOptions{}); apierrors.IsConflict(err) {
		return false, nil
	}
	return err == nil, err
}

func (s *Server) served(ctx context.Context, crd *apiextensionsv1.CustomResourceDefinition) (bool, error) {
	for _, version := range crd.Spec.Versions {
		if !version.Served {
			continue
		}
		resource := schema.GroupVersionResource{
			Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural,
		}
		_, err := s.Dynamic.Resource(resource).List(ctx, metav1.ListOptions{})
		if apierrors.IsNotFound(err) || apierrors.IsTooManyRequests(err) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// Uninstall removes CRDs with their objects, and waits until they are gone.
func (s *Server) Uninstall(tb testing.TB, crds ...*apiextensionsv1.CustomResourceDefinition) {
	tb.Helper()
	for _, crd := range crds {
		// The test's own context has ended by the time its cleanups run.
		err := poll(context.WithoutCancel(tb.Context()), func(ctx context.Context) (bool, error) {
			err := s.CRDs.Delete(ctx, crd.Name, metav1.DeleteOptions{})
			if apierrors.IsNotFound(err) {
				return true, nil
			}
			if apierrors.IsConflict(err) {
				return false, nil
			}
			return false, err
		})
		if err != nil {
			tb.Fatalf("removing %s: %v", crd.Name, err)
		}
		s.lock.Lock()
		delete(s.installed, groupKind(crd))
		s.lock.Unlock()
	}
}

func groupKind(crd *apiextensionsv1.CustomResourceDefinition) schema.GroupKind {
	return schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
}

func poll(ctx context.Context, done wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextTimeout(ctx, pollInterval, pollTimeout, true, done)
}

// Eventually waits until done returns true, and fails the test if it never does.
func Eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	if err := poll(tb.Context(), func(context.Context) (bool, error) { return done(), nil }); err != nil {
		tb.Fatalf("waiting for %s: %v", what, err)
	}
}
