package contract

// kinds are the kinds of rule, in the manual's order. Each is defined, whole, in its file rule_NAME.go.
var kinds = []*kind{
	&catalogKind,
	&exclusiveKind,
	&atLeastOneKind,
	&togetherKind,
	&requireKind,
	&forbidKind,
	&orderedKind,
	&turnKind,
	&assertKind,
	&groundedKind,
	&fromKind,
	&afterKind,
	&notAfterKind,
	&thenKind,
	&stateKind,
	&confirmedKind,
	&uniqueKind,
	&atMostKind,
	&totalKind,
	&noRepeatKind,
	&claimsKind,
	&echoKind,
	&intentKind,
}
