#!/usr/bin/env node
import { spawn } from "node:child_process";
import { binary } from "./binary.js";

// Node's own code for a crash is 1, which from callpact means that verdicts differ.
const couldNotDoTheJob = 2;

process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(couldNotDoTheJob);
});

const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => child.kill(signal));
}
child.on("exit", (code) => process.exit(code ?? couldNotDoTheJob));
