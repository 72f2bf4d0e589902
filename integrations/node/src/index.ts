/// <reference lib="esnext.disposable" preserve="true" />
export { type Conversation, Guard, type CheckOptions, type Offer } from "./guard.js";
export { GuardError } from "./process.js";
export type { Catalog, GuardOptions } from "./session.js";
export type { Finding, Verdict } from "./verdict.js";
