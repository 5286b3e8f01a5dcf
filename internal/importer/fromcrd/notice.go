package fromcrd

import (
	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// keepNotices gives each set of CRDs the licence notices of its files as its header.
func (im *importer) keepNotices() {
	for i, definitions := range im.sets {
		var notices []string
		for _, d := range definitions {
			if header := repository.Header(im.Sources[d.node.Pos.File]); repository.IsNotice(header) {
				notices = append(notices, header)
			}
		}
		if notices == nil {
			continue
		}
		if im.settings == nil {
			sets := []any{jsonval.Object{"path": model.DefaultCRDDirectory}}
			im.settings = jsonval.Object{"output": jsonval.Object{"crd": sets}}
		}
		set := jsonval.Get[[]any](im.settings, "output", "crd")[i]
		jsonval.Get[jsonval.Object](set)["header"] = repository.JoinNotices(notices) + "\n"
	}
}
