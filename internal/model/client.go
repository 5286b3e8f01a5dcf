package model

import "github.com/kindsmith/kindsmith/internal/fixed"

// clientPackages says where the packages of package fixed go that the typed clients need.
func (a *API) clientPackages() map[string]Location {
	packages, client := map[string]Location{}, a.Output.Client
	if client == nil || len(a.Groups) == 0 {
		return packages
	}
	if client.ApplyConfiguration {
		packages[fixed.Apply] = client.Below("applyconfiguration/internal").Below(fixed.Apply)
	}
	if client.Clientset && a.Output.Fake.Dir == "" {
		packages[fixed.Tracker] = client.Below("clientset/versioned/fake/internal").Below(fixed.Tracker)
	}
	return packages
}
