package shadow

import "context"

// Cost is what a recording would send.
type Cost struct{ Requests, Bytes int }

// Tokens is a rough count, at four bytes each.
func (c Cost) Tokens() int { return (c.Bytes + 3) / 4 }

// Add counts the steps that a job has still to ask for. Each request holds all that went before.
func (c *Cost) Add(j Job) {
	answered := j.answered()
	historyBytes := 0
	for i, step := range j.Original.Steps {
		historyBytes += len(history(step.Step).JSON())
		if i >= answered {
			c.Requests++
			c.Bytes += historyBytes + len(step.Tools.JSON())
		}
	}
}

// Costs are by suite.
type Costs map[string]Cost

type costsKey struct{}

// WithCosts returns a context under which planning a shadow adds to the costs.
func WithCosts(ctx context.Context, costs Costs) context.Context {
	return context.WithValue(ctx, costsKey{}, costs)
}

// CostsIn returns the costs that WithCosts was given, or nil.
func CostsIn(ctx context.Context) Costs {
	costs, _ := ctx.Value(costsKey{}).(Costs)
	return costs
}
