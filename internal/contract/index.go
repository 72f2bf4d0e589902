package contract

// indexes holds what rules have made of a list of calls that only grows.
type indexes map[indexKey]any

// indexKey names an index by its owner, such as a rule, and by its purpose where the owner has several.
type indexKey struct {
	owner   any
	purpose string
}

type index[V any] struct {
	entries map[string]V
	read    int
}

// indexed returns an index, having given take each call of the list that it had not yet read. It may be nil.
func indexed[V any](all *indexes, key indexKey, calls []*Earlier, take func(*Earlier, map[string]V)) map[string]V {
	if len(calls) == 0 {
		return nil
	}
	if *all == nil {
		*all = indexes{}
	}
	x, known := (*all)[key].(*index[V])
	if !known {
		x = &index[V]{entries: map[string]V{}}
		(*all)[key] = x
	}
	for ; x.read < len(calls); x.read++ {
		take(calls[x.read], x.entries)
	}
	return x.entries
}

// ofCalls indexes the calls of earlier turns.
func ofCalls[V any](m Moment, key indexKey, take func(*Earlier, map[string]V)) map[string]V {
	if m.history == nil {
		return nil
	}
	return indexed(&m.history.indexes, key, m.earlierCalls(), take)
}

// ofResults indexes the calls that have a result, as those came. For a result that comes late, the
// index may have run ahead of the moment, so a rule that can stand on results asks Moment.knows.
func ofResults[V any](m Moment, key indexKey, take func(*Earlier, map[string]V)) map[string]V {
	if m.history == nil {
		return nil
	}
	return indexed(&m.history.indexes, key, m.history.answered[:m.answered], take)
}

// ofSuccesses is ofResults for the calls that succeeded.
func ofSuccesses[V any](m Moment, key indexKey, take func(*Earlier, map[string]V)) map[string]V {
	return ofResults(m, key, func(call *Earlier, entries map[string]V) {
		if call.Result.Succeeded() {
			take(call, entries)
		}
	})
}

// ofTurn indexes the valid calls that came before this one in its own turn, which may be nil.
func ofTurn[V any](t *Turn, key indexKey, take func(*Earlier, map[string]V)) map[string]V {
	if t == nil {
		return nil
	}
	return indexed(&t.indexes, key, t.valid, take)
}

func keepFirst[V any](entries map[string]V, key string, v V) {
	if _, known := entries[key]; !known {
		entries[key] = v
	}
}
