package recorder

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/workspace/playback"
)

func (s *session) addParam(text string) error {
	key, typed, found := strings.Cut(text, "=")
	if !found || key == "" {
		return errors.New("write it as KEY=VALUE, or KEY=null to remove the parameter")
	}
	name := strings.ToLower(key)
	if slices.ContainsFunc(
		[]string{"api_key", "apikey", "api-key", "secret", "password", "authorization", "access_token"},
		func(word string) bool { return strings.Contains(name, word) },
	) {
		return errors.New(
			"parameters are stored with the recordings, so they cannot carry a credential; use the provider's key variable, or --header",
		)
	}
	setting, err := value.Parse(typed)
	if typed == "" {
		setting = value.NewNull()
	} else if err != nil {
		setting = value.NewString(typed)
	}
	s.params = s.params.With(key, setting)
	return nil
}

// settle fixes the model and the flags, given the context of the run's latest recording, if any.
func (s *session) settle(modelName string, latest *transcript.Context) error {
	if modelName == "" && latest == nil {
		return fmt.Errorf(
			"the run %q was imported, so no model is known for it; record a model by its full name, PROVIDER/NAME",
			s.Name,
		)
	}
	remembered := s.refusedElsewhere(modelName)
	if latest != nil {
		if modelName != "" && latest.Model != modelName && s.Listed(s.Name) == nil {
			return fmt.Errorf(
				"the run %q holds answers of %s, not %s; choose another name for --as, or retire it with: callpact prune --model %s",
				s.Name, latest.Model, modelName, s.Name,
			)
		}
		modelName, remembered = cmp.Or(modelName, latest.Model), latest.Flags
	}
	if s.options.Forget {
		remembered = nil
	}
	given := value.NewObject("mode", value.UnlessZero(s.options.Mode), "params", s.params)
	s.flags = value.NewObject(
		"mode", cmp.Or(given.Get("mode"), remembered.Get("mode")),
		"params", playback.Overlay(remembered.Get("params"), s.params),
	)
	s.remembered = !value.Equal(s.flags, given)
	if mode := s.options.Mode; mode != "" && !slices.Contains(suite.Modes, mode) {
		return fmt.Errorf("the mode %q is not known%s", mode, suggest.HintOrList(mode, suite.Modes))
	}
	if modelName == suite.ScriptModel {
		return nil
	}
	if s.Agent != nil && (len(given.Kids) > 0 || s.options.Stream) {
		return s.Spots["agent"].Errorf(
			"the agent makes its own requests, so --mode, --param and --stream have no effect; drop them",
		)
	}
	s.ownModels = modelName == suite.OwnModels
	if s.ownModels {
		if s.options.BaseURL != "" || len(s.options.Headers) > 0 {
			return errors.New(
				"--base-url and --header are for the one provider that --model names; give that too, or set each provider's own variable, such as OPENAI_BASE_URL",
			)
		}
		return nil
	}
	model, err := provider.ParseModel(modelName)
	if err == nil && latest != nil && s.Agent == nil && !s.options.Forget {
		other, ok := model.OverResponses()
		if ok && latest.Model == modelName &&
			latest.Protocol == other.Provider.Protocol {
			model = other
		}
	}
	s.model = &model
	return err
}

// refusedElsewhere returns, as flags, the params that the model's run in another suite removes:
// a model that refuses a parameter refuses it everywhere.
func (s *session) refusedElsewhere(modelName string) *value.Value {
	others, _ := s.Workspace.SuiteNames() // a fault in another suite is not this run's
	for _, other := range others {
		store := s.Workspace.Store(other)
		files, _ := store.Files(s.Folder)
		if other == s.Suite.Name || len(files) == 0 || s.Agent != nil {
			continue
		}
		t, err := store.Load(s.Folder, slices.Min(files))
		if err != nil || t.Context().Model != modelName {
			continue
		}
		removals := slices.DeleteFunc(
			slices.Clone(t.Context().Flags.Get("params").Members()),
			func(param value.Value) bool { return param.Given() },
		)
		if len(removals) > 0 {
			return value.NewObject("params", &value.Value{Kind: value.Object, Kids: removals})
		}
	}
	return nil
}
