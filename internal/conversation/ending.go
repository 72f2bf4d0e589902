package conversation

// Ending is how a reply ended, in the same words for every protocol. It is "" where that is not known.
type Ending string

// The endings.
const (
	Complete Ending = "complete"
	// Capped is for a reply that reached the token cap.
	Capped   Ending = "max_tokens"
	Filtered Ending = "filtered"
	// Discarded is for a reply that the provider says must not be used.
	Discarded  Ending = "discarded"
	NoCapacity Ending = "no_capacity"
	// Interrupted is for a reply that the provider ended for any other reason.
	Interrupted Ending = "interrupted"
	// Dropped is for a reply whose call the server could not parse, and left out.
	Dropped Ending = "dropped"
)

// Trouble says what befell a reply, and is "" for one that the model ended itself.
func (e Ending) Trouble() string {
	switch e {
	case Capped:
		return "the token cap cut the reply"
	case Filtered:
		return "a content filter stopped the reply"
	case Discarded:
		return "the provider says to discard the reply"
	case NoCapacity:
		return "the provider lacked the capacity to finish the reply"
	case Interrupted:
		return "the provider ended the reply early"
	case Dropped:
		return "the server dropped a call that it could not parse"
	}
	return ""
}

// Remedy says what to do about the trouble.
func (e Ending) Remedy() string {
	switch e {
	case Capped:
		return "raise max_tokens, which reasoning counts against too"
	case Filtered:
		return "reword the prompt, or accept the verdict"
	case Dropped:
		return "record with --mode prompted to see what the model wrote"
	}
	return "ask again with record --force"
}
