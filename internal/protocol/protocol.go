// Package protocol knows the protocols that models are served over.
package protocol

import "github.com/callpact/callpact/internal/protocol/wire"

// What depends on the list of protocols.
var (
	ByName           = wire.ByName
	Names            = wire.Names
	ByPath           = wire.ByPath
	ModelInPath      = wire.ModelInPath
	Counted          = wire.Counted
	Bare             = wire.Bare
	AskedFormat      = wire.AskedFormat
	RewriteArguments = wire.RewriteArguments
	Ended            = wire.Ended
	StyleOf          = wire.StyleOf
)

// Arranger is wire.Arranger.
type Arranger = wire.Arranger

// Retelling is wire.Retelling.
type Retelling = wire.Retelling
