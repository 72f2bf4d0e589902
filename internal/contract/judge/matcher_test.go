package judge

import (
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestMatchers(t *testing.T) {
	for wanted, outcomes := range map[string]map[string]bool{
		`{"$one_of": ["a", null]}`:                     {`"a"`: true, `null`: true, ``: true, `"b"`: false, `{"$one_of": ["a", null]}`: true},
		`{"$one_of": [{"$between": [1, 2]}, 9]}`:       {`1.5`: true, `9.0`: true, `3`: false, ``: false},
		`{"$between": [1, 4999]}`:                      {`1`: true, `4999`: true, `0.999`: false, `5e3`: false, `"7"`: false, ``: false},
		`{"$between": [null, 0]}`:                      {`-1e9`: true, `1`: false},
		`{"$between": ["2027-05-04T09:00:00Z", null]}`: {`"2027-05-04T08:30:00-01:00"`: true, `"2027-05-04T09:30:00+01:00"`: false},
		`{"$matches": "fund"}`:                         {`"refunded"`: true, `"FUND"`: false, `null`: false},
		`{"$matches": "^a", "$one_of": ["ab", "b"]}`:   {`"ab"`: true, `"b"`: false, `"a"`: false},
		`{"$gt": 1}`:                                   {`2`: false, `{"$gt": 1}`: true},
		`{"$matches": "a", "flags": "i"}`:              {`"a"`: false, `{"$matches": "a", "flags": "i"}`: true},
		`[{"$matches": "a"}, {"n": {"$one_of": [1]}}]`: {`["a", {"n": 1}]`: true, `["a", {"n": 2}]`: false},
	} {
		for text, want := range outcomes {
			var v *value.Value
			if text != "" {
				v = value.MustParse(text)
			}
			if Includes(v, value.MustParse(wanted)) != want {
				t.Errorf("%s against %q: want %v", wanted, text, want)
			}
		}
	}
}
