package cli

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kindsmith/kindsmith/internal/diag"
)

func TestReportChoosesStreamAndResult(t *testing.T) {
	warning := diag.Diagnostic{
		Pos: diag.Pos{File: "a.yaml", Line: 2, Column: 3}, Severity: diag.Warning, Code: diag.UnknownPath,
		Message: "no such field",
	}
	failure := warning
	failure.Severity = diag.Error
	for name, test := range map[string]struct {
		session        Session
		found          []diag.Diagnostic
		stdout, stderr string
		want           error
	}{
		"warning": {found: []diag.Diagnostic{warning}, stderr: "a.yaml:2:3: warning: no such field [unknown-path]\n"},
		"strict": {
			session: Session{Strict: true}, found: []diag.Diagnostic{warning},
			stderr: "a.yaml:2:3: warning: no such field [unknown-path]\n", want: ErrFindings,
		},
		"empty JSON": {session: Session{Format: JSON, Strict: true}, stdout: "[]\n"},
		"github": {
			session: Session{Format: GitHub}, found: []diag.Diagnostic{failure}, want: ErrFindings,
			stdout: "::error file=a.yaml,line=2,col=3,title=unknown-path::no such field [unknown-path]\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			test.session.Stdout, test.session.Stderr = &stdout, &stderr
			err := test.session.report(test.found)
			if !errors.Is(err, test.want) || stdout.String() != test.stdout || stderr.String() != test.stderr {
				t.Errorf("got %v, stdout %q, stderr %q", err, &stdout, &stderr)
			}
		})
	}
	if got := countBySeverity([]diag.Diagnostic{failure, failure, warning}); got != "2 errors, 1 warning" {
		t.Errorf("countBySeverity = %q", got)
	}
}

func TestProgressAnnouncesOnlySlowSteps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stderr strings.Builder
		announce, done := (&Session{Stderr: &stderr}).progress()
		announce("quick")
		announce("slow")
		time.Sleep(2 * progressDelay)
		announce("last")
		done()
		time.Sleep(2 * progressDelay)
		if stderr.String() != "slow ...\n" {
			t.Errorf("got %q", &stderr)
		}
	})
}
