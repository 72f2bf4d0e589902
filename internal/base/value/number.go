package value

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
)

// decimal is digits × 10^exponent. The digits have no leading or trailing zero; zero has none.
type decimal struct {
	negative bool
	digits   string
	exponent int64
}

func parseDecimal(literal string) decimal {
	var d decimal
	literal, d.negative = strings.CutPrefix(literal, "-")
	if e := exponentAt(literal); e >= 0 {
		// Out of range, ParseInt gives the nearest bound, which still orders correctly.
		d.exponent, _ = strconv.ParseInt(literal[e+1:], 10, 48)
		literal = literal[:e]
	}
	if whole, fraction, found := strings.Cut(literal, "."); found {
		literal = whole + fraction
		d.exponent -= int64(len(fraction))
	}
	trimmed := strings.TrimRight(literal, "0")
	d.exponent += int64(len(literal) - len(trimmed))
	d.digits = strings.TrimLeft(trimmed, "0")
	if d.digits == "" {
		return decimal{}
	}
	return d
}

// exponentAt returns where a literal's e or E is, or -1.
func exponentAt(literal string) int {
	for i := range len(literal) {
		if literal[i] == 'e' || literal[i] == 'E' {
			return i
		}
	}
	return -1
}

func (d decimal) sign() int {
	switch {
	case d.digits == "":
		return 0
	case d.negative:
		return -1
	}
	return 1
}

// magnitude is the count of digits before the point.
func (d decimal) magnitude() int64 { return int64(len(d.digits)) + d.exponent }

// CompareNumbers orders two JSON number literals exactly.
func CompareNumbers(a, b string) int {
	x, y := parseDecimal(a), parseDecimal(b)
	if x.sign() != y.sign() {
		return cmp.Compare(x.sign(), y.sign())
	}
	return x.sign() * cmp.Or(cmp.Compare(x.magnitude(), y.magnitude()), strings.Compare(x.digits, y.digits))
}

// IsInteger reports whether a number literal is whole, as 1.0 and 1e2 are.
func IsInteger(literal string) bool { return parseDecimal(literal).exponent >= 0 }

// IsMultiple reports whether one number literal is a whole multiple of another, exactly.
func IsMultiple(literal, divisor string) bool {
	x, y := parseDecimal(literal), parseDecimal(divisor)
	if x.digits == "" {
		return true
	}
	if y.digits == "" || x.exponent < y.exponent {
		return false
	}
	n, _ := new(big.Int).SetString(x.digits, 10)
	m, _ := new(big.Int).SetString(y.digits, 10)
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(x.exponent-y.exponent), m)
	return n.Mod(n.Mul(n, scale), m).Sign() == 0
}

// CanonicalNumber returns the one spelling that all equal number literals share.
func CanonicalNumber(literal string) string {
	const plainDigits = 40
	d := parseDecimal(literal)
	sign, point := "", d.magnitude()
	if d.negative {
		sign = "-"
	}
	switch {
	case d.digits == "":
		return "0"
	case point > plainDigits || point < -plainDigits:
		return sign + d.digits + "e" + strconv.FormatInt(d.exponent, 10)
	case d.exponent >= 0:
		return sign + d.digits + strings.Repeat("0", int(d.exponent))
	case point > 0:
		return sign + d.digits[:point] + "." + d.digits[point:]
	}
	return sign + "0." + strings.Repeat("0", int(-point)) + d.digits
}
