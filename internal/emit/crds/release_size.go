package crds

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

// ReleaseSize is the code of the warning about Helm's Secret.
var ReleaseSize = diag.Define(diag.AreaSamples, "helm-size",
	"The CRDs would fill the Secret in which Helm keeps a release.",
	"Helm stores each release, with the chart's files and what they render, in one Secret of at most 1 MiB. "+
		"Give the set `descriptions: false`, or split its `kinds` over several charts.")

const secretLimit = 1 << 20

// checkReleaseSize warns if the CRDs leave the rest of the chart less than a tenth of the Secret.
func checkReleaseSize(set model.CRDSet, files []output.File, diags *diag.List) {
	if set.Helm == nil && !set.IsInChart("crds") {
		return
	}
	var text []byte
	for _, file := range files {
		text = append(text, file.Content...)
	}
	if size := releaseSize(text, set.Helm != nil); size > secretLimit*9/10 {
		diags.Warnf(set.Pos, ReleaseSize,
			"these CRDs take about %d KiB of the 1024 KiB that a Helm release may have", size>>10).
			WithHint("give the set `descriptions: false`, or split its `kinds` over several charts")
	}
}

// releaseSize estimates what Helm stores: JSON with the chart's files in base64 and with what its templates render,
// compressed, in base64.
// gzip looks back only 32 KiB, so a few stretches tell how well the whole compresses.
func releaseSize(text []byte, isTemplate bool) int {
	const stretch, stretches = 96 << 10, 6
	if len(text) < secretLimit/4 {
		return 0
	}
	var sample []byte
	for start := 0; start < len(text); start += max(stretch, len(text)/stretches) {
		sample = append(sample, text[start:min(start+stretch, len(text))]...)
	}
	stored := []string{base64.StdEncoding.EncodeToString(sample)}
	if isTemplate {
		stored = append(stored, string(sample))
	}
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	// Neither can fail on a buffer.
	_ = json.NewEncoder(writer).Encode(stored)
	_ = writer.Close()
	return base64.StdEncoding.EncodedLen(int(float64(compressed.Len()) * float64(len(text)) / float64(len(sample))))
}
