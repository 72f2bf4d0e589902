package playback

// Exposed is the What of the one Cause that needs no new recording.
const Exposed = "the recording holds text that `redact` matches, which `record` takes out without asking a model"
