package recorder

import (
	"fmt"

	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
)

// noticeEndings tells of the first reply of each kind that the model did not end itself, while the run can still be
// stopped.
func (s *session) noticeEndings(task *Task, judged *judge.Verdict) {
	for _, answer := range judged.Answers {
		ending := answer.Ending
		if ending.Trouble() == "" || s.options.Notice == nil {
			continue
		}
		if _, told := s.noticed.LoadOrStore(ending, true); !told {
			s.options.Notice(fmt.Sprintf("%s: %s; %s", task.Case, ending.Trouble(), s.remedy(ending)))
		}
	}
}

func (s *session) remedy(ending conversation.Ending) string {
	switch {
	case ending == conversation.Capped && s.Agent != nil:
		return ending.Remedy() + ", in the agent's requests"
	case ending == conversation.Capped:
		return ending.Remedy() + ", in the suite's `settings` or with --param max_tokens=N"
	case ending == conversation.Dropped && s.Agent != nil:
		return "that is stored as a parse_failure"
	}
	return ending.Remedy()
}
