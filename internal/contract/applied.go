package contract

import "math/big"

// RuleSet is some of one contract's rules. Its zero value is empty.
type RuleSet struct{ byNumber big.Int }

// Add adds a rule.
func (s *RuleSet) Add(rule *Rule) { s.byNumber.SetBit(&s.byNumber, rule.number, 1) }

// AddAll adds the rules of another set.
func (s *RuleSet) AddAll(other *RuleSet) { s.byNumber.Or(&s.byNumber, &other.byNumber) }

// Has reports whether the rule was added.
func (s *RuleSet) Has(rule *Rule) bool { return s.byNumber.Bit(rule.number) == 1 }
