package record

import "os"

// dropReplacedContexts removes the contexts that only the replaced transcripts used. Other unused
// ones may be a second recorder's, about to be used, so they are left to prune.
func (s *Session) dropReplacedContexts() error {
	replaced := map[string]bool{}
	for _, task := range s.Tasks {
		for _, hash := range task.oldContexts {
			replaced[hash] = true
		}
	}
	if len(replaced) == 0 {
		return nil
	}
	unused, err := s.Store.UnusedContexts(func(string) bool { return false })
	if err != nil {
		return nil // another run's broken file is replay's to report; nothing is removed
	}
	for hash, path := range unused {
		if replaced[hash] {
			if err := os.Remove(path); err != nil && !os.IsNotExist(err) {
				return err
			}
		}
	}
	return nil
}
