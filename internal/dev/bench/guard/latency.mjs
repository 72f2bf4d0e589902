// Times the TypeScript guard on the turns that come on standard input.
import assert from "node:assert";
import { json } from "node:stream/consumers";
import { Guard } from "../../../../integrations/node/lib/index.js";

const [opening, ...turns] = await json(process.stdin);
const whole = [opening, ...turns].flat();
const median = (taken) => taken.toSorted((a, b) => a - b)[taken.length >> 1].toFixed(2);

for (const [label, catalogs] of [["", {}], [", live catalog", { reasons: Boolean }]]) {
  const guard = new Guard(new URL(".", import.meta.url), { catalogs });
  const times = [...turns, whole].map(() => []);
  for (let round = 0; round < 200; round++) {
    const chat = guard.conversation();
    await chat.add(opening);
    for (const [i, messages] of [...turns, whole].entries()) {
      const began = performance.now();
      const [verdict] = await (messages === whole ? guard.check(messages) : chat.add(messages));
      times[i].push(performance.now() - began);
      assert(verdict.valid, verdict.refusal);
    }
    chat.close();
  }
  console.log(
    `TypeScript guard${label}: add ${median(times[0])} ms at turn 1, ${median(times.at(-2))} ms at turn 100;`,
    `check of all 100 turns ${median(times.at(-1))} ms`,
  );
}
