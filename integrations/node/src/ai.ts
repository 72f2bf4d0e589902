// The guard for Vercel's AI SDK: `generateText({ ..., toolApproval: toolApproval(guard) })`.
import { type Guard, launcherOf } from "./guard.js";
import { GuardError, type Needs } from "./process.js";
import { encode, messagesMember } from "./session.js";
import type { Verdict } from "./verdict.js";

export interface ApprovalOptions {
  /** Logs the calls that break the contract, and lets them run. */
  observe?: boolean;
  /** The system prompt, which the hook is not given. */
  instructions?: string;
  /** Takes the place of console.warn. */
  log?: (message: string, verdict?: Verdict) => void;
}

/** What the hook is given, as far as it is used here. */
export interface ApprovalRequest {
  toolCall: { toolCallId: string; toolName: string; input: unknown };
  tools: Record<string, { needsApproval?: unknown }> | undefined;
  toolsContext?: unknown;
  messages: unknown[];
}

export type Approval = { type: "denied"; reason: string } | "user-approval" | undefined;

/** Returns a `toolApproval` that denies the calls that break the contract. */
export function toolApproval(guard: Guard, options: ApprovalOptions = {}): (request: ApprovalRequest) => Promise<Approval> {
  const { observe = false, instructions, log = (message) => console.warn(`callpact: ${message}`) } = options;
  const launcher = launcherOf(guard);
  const system = instructions === undefined ? [] : [{ role: "system", content: instructions }];
  const lacking = instructions === undefined ? ["reply", "system"] : ["reply"];
  // The calls of one reply come one by one, with the same list of messages.
  const replies = new WeakMap<unknown[], { after: number; calls: unknown[] }>();

  // A suite that cannot be loaded fails the first check.
  launcher.running().greeted.then((needs) => caveats(needs, instructions === undefined).forEach((line) => log(line)), () => {});

  async function refusal({ toolCall, messages }: ApprovalRequest): Promise<string> {
    const reply = replies.get(messages);
    const earlier = reply?.after === messages.length ? reply.calls : [];
    const calls = [...earlier, { id: toolCall.toolCallId, name: toolCall.toolName, arguments: toolCall.input }];
    replies.set(messages, { after: messages.length, calls });
    const members = `${messagesMember([...system, ...messages])},"pending":${encode(calls)}`;
    const [verdict] = await launcher.once(members, { lacking });
    if (!verdict) throw new GuardError(`${toolCall.toolName} got no verdict`);
    if (!verdict.valid) {
      const findings = verdict.findings.map(({ clause, message }) => `${clause}: ${message}`).join("; ");
      log(`${observe ? "would refuse" : "refused"} ${verdict.tool}: ${findings}`, verdict);
    }
    return observe ? "" : verdict.refusal;
  }

  return async (request) => {
    try {
      const reason = await refusal(request);
      if (reason) return { type: "denied", reason };
    } catch (error) {
      if (!observe) throw error;
      log(`${request.toolCall.toolName} runs unchecked: ${String(error)}`);
    }
    return (await needsApproval(request)) ? "user-approval" : undefined;
  };
}

function caveats(needs: Needs, lacksSystem: boolean): string[] {
  const remedy = "give toolApproval the `instructions`";
  const lines: [string[], string][] = [
    [needs.reply, "unchecked, since the hook is not given the calling reply"],
    [lacksSystem ? needs.system : [], `unchecked, since the hook is not given the system prompt; ${remedy}`],
    [lacksSystem ? needs.system_too : [], `applied without the system prompt; ${remedy}`],
  ];
  return lines.filter(([rules]) => rules.length > 0).map(([rules, why]) => `${rules.join(", ")}: ${why}`);
}

/** The SDK passes over a tool's own `needsApproval` once it has a `toolApproval` function. */
async function needsApproval({ toolCall, tools, toolsContext, messages }: ApprovalRequest): Promise<unknown> {
  const asked = tools?.[toolCall.toolName]?.needsApproval;
  if (typeof asked !== "function") return asked;
  const context = (toolsContext as Record<string, unknown> | undefined)?.[toolCall.toolName];
  return asked(toolCall.input, { toolCallId: toolCall.toolCallId, messages, context });
}
