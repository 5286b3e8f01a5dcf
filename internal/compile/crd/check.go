package crd

import (
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/util/webhook"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// Check puts each CRD through the API server's validation, and reports the errors at the lines of the spec.
// It returns the positions of the shorthands whose CEL rule the server refused, so that the caller can try again with
// a simpler form of them.
func Check(crds []*model.CRD, diags *diag.List) (refusedShorthands []diag.Pos) {
	return parallel.Collect(crds, diags, func(definition *model.CRD, diags *diag.List) []diag.Pos {
		c := newCheck(definition, diags)
		c.run(server.ValidateCRD)
		return c.refusedShorthands
	})
}

// check holds what has been found about one CRD.
type check struct {
	*model.CRD
	diags             *diag.List
	refusedShorthands []diag.Pos
	// errorsByRelease has the errors of the older releases that have been asked so far.
	errorsByRelease map[release.Release]field.ErrorList
}

func newCheck(definition *model.CRD, diags *diag.List) *check {
	return &check{CRD: definition, diags: diags, errorsByRelease: map[release.Release]field.ErrorList{}}
}

// validation gives the errors that the built-in release has for a CRD.
type validation func(*openapi.CRD) (field.ErrorList, error)

func (c *check) run(validate validation) {
	c.checkOnServer(validate)
	c.checkConversion()
	c.checkCABundle()
}

// checkOnServer reports what the built-in release of Kubernetes refuses. If that release accepts the CRD, it reports
// what the spec's target release refuses or ignores.
func (c *check) checkOnServer(validate validation) {
	// Both validations are slow and an edit often changes one CRD alone, so they run side by side.
	var target sync.WaitGroup
	if c.Target.IsOld() {
		target.Go(func() { c.errorsOn(c.Target) })
	}
	errs, err := validate(c.CRD.CRD)
	target.Wait()

	switch {
	case err != nil:
		reportUnreadable(c.Resource, err, c.diags)
	case len(errs) > 0:
		c.reportRefusals(errs)
	case c.Target.IsOld():
		c.checkTarget()
	}
}

// errorsOn returns the errors that an older release has for the CRD's rules.
func (c *check) errorsOn(older release.Release) field.ErrorList {
	errs, known := c.errorsByRelease[older]
	if !known {
		errs = server.ValidateRules(c.CRD.CRD, older)
		c.errorsByRelease[older] = errs
	}
	return errs
}

// checkCABundle warns of a CRD that the server accepts on creation, and then does not serve.
func (c *check) checkCABundle() {
	conversion := c.Spec.Conversion
	if conversion == nil || conversion.Webhook == nil || conversion.Webhook.ClientConfig == nil {
		return
	}
	bundle := conversion.Webhook.ClientConfig.CABundle
	if len(bundle) > 0 && webhook.ValidateCABundle(nil, bundle) != nil {
		c.diags.Warnf(c.Resource.Pos("conversion"), diag.CABundle,
			"the caBundle holds no certificate, so the server never establishes the CRD").
			WithHint("remove it: a CA injector needs no placeholder")
	}
}
