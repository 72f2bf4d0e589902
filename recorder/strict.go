package recorder

import (
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// checkStrict refuses strict tools that the provider would refuse even as the codec has adapted them.
func (s *session) checkStrict(offer *contract.Contract, codec wire.Codec, request *value.Value) error {
	var faults source.Errors
	for _, tool := range offer.Tools {
		_, err := tool.NullableSchema(s.Formats)
		faults.Add(err, tool.Spot)
	}
	offered := codec.Offered(request)
	for _, r := range s.model.Provider.Refusals(codec, request) {
		tool := offer.Tool(offered[r.Tool].Name)
		if tool == nil || r.Adapted {
			continue // `params` put it there, or it goes with the part around it that could not be adapted
		}
		at := tool.Spot
		schema.Walk(schema.Normalise(tool.Parameters), func(path string, part *value.Value) {
			if path == r.Path && at == tool.Spot && r.Part != nil && tool.SchemaFile != nil {
				at = source.Spot{File: tool.SchemaFile, Offset: part.Offset}
			}
		})
		faults.Add(at.Errorf("%s; %s, or record with --mode native", r.Message, r.Remedy), at)
	}
	return faults.Err()
}
