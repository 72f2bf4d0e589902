// The guard for Vercel's AI SDK: `generateText({ ..., toolApproval: toolApproval(guard) })`.
import { type Guard, launcherOf } from "./guard.js";
import { GuardError, type Needs } from "./process.js";
import { encode } from "./session.js";
import { Thread } from "./thread.js";
import type { Verdict } from "./verdict.js";

export interface ApprovalOptions {
  /** Logs the calls that break the contract, and lets them run. */
  observe?: boolean;
  /** The system prompt, which the hook is not given. */
  instructions?: string;
  /** The tools, so that one which cannot be guarded is refused now, and not at the first call. */
  tools?: Record<string, object>;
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

type ToolCall = ApprovalRequest["toolCall"];

/** One reply of a run. */
interface Step {
  thread: Thread;
  after: number;
  calls: ToolCall[];
  pending: unknown[];
  /** A second run from the same messages is another conversation. */
  isFollowed?: boolean;
}

export type Approval = { type: "denied"; reason: string } | "user-approval" | undefined;

/** Returns a `toolApproval` that denies the calls that break the contract. */
export function toolApproval(guard: Guard, options: ApprovalOptions = {}): (request: ApprovalRequest) => Promise<Approval> {
  const { observe = false, instructions, log = (message) => console.warn(`callpact: ${message}`) } = options;
  const launcher = launcherOf(guard);
  const system = instructions === undefined ? [] : [{ role: "system", content: instructions }];
  const lacking = instructions === undefined ? ["reply", "system"] : ["reply"];
  const steps = new WeakMap<unknown[], Step>();
  // By the last message that it answered and by its calls' inputs, so that the run's next step finds it after a trim too.
  const latest = new WeakMap<object, Step>();

  // A suite that cannot be loaded fails the first check.
  launcher.running().greeted.then((needs) => caveats(needs, instructions === undefined).forEach((line) => log(line)), () => {});
  if (!observe) refuseUnseen(options.tools);

  function threadOf(messages: unknown[]): Thread {
    for (let i = messages.length - 1; i >= 0; i--) {
      const inputs = partsOf(messages[i]).map((part) => part.input);
      for (const key of [messages[i - 1], ...inputs] as object[]) {
        const step = latest.get(key);
        if (step && !step.isFollowed && step.calls.some((call) => isIn(messages[i], call))) {
          step.isFollowed = true;
          return step.thread;
        }
      }
    }
    return new Thread(launcher, { lacking });
  }

  /** The calls of one reply come one by one, with the same list of messages. */
  function stepOf(messages: unknown[]): Step {
    let step = steps.get(messages);
    if (step?.after !== messages.length) {
      step = { thread: threadOf(messages), after: messages.length, calls: [], pending: [] };
      steps.set(messages, step);
      if (messages.length > 0) latest.set(messages.at(-1) as object, step);
    }
    return step;
  }

  async function refusal(request: ApprovalRequest, approved: boolean): Promise<string> {
    const { toolCall, tools, messages } = request;
    refuseUnseen(tools);
    const step = stepOf(messages);
    step.calls.push(toolCall);
    if (toolCall.input instanceof Object) latest.set(toolCall.input, step);
    step.pending.push({ id: toolCall.toolCallId, name: toolCall.toolName, arguments: asWritten(toolCall, messages), approved });
    const members = `"pending":${encode(step.pending)},"observes":${observe}`;
    const verdict = await step.thread.judge([...system, ...messages], members);
    if (!verdict) throw new GuardError(`${toolCall.toolName} got no verdict`);
    if (verdict.findings.length > 0) {
      const findings = verdict.findings.map(({ clause, message }) => `${clause}: ${message}`).join("; ");
      const action = verdict.valid ? "warns of" : observe ? "would refuse" : "refused";
      log(`${action} ${verdict.tool}: ${findings}`, verdict);
    }
    return observe ? "" : verdict.refusal;
  }

  return async (request) => {
    // A call that waits for a person runs only once they have approved it.
    const waits = Boolean(await needsApproval(request));
    try {
      const reason = await refusal(request, waits);
      if (reason) return { type: "denied", reason };
    } catch (error) {
      if (!observe) throw error;
      log(`${request.toolCall.toolName} runs unchecked: ${String(error)}`);
    }
    return waits ? "user-approval" : undefined;
  };
}

function partsOf(message: unknown): Record<string, unknown>[] {
  const { content } = message as { content?: unknown };
  return Array.isArray(content) ? content : [];
}

function isIn(message: unknown, call: ToolCall): boolean {
  return partsOf(message).some((part) => part.toolCallId === call.toolCallId && encode(part.input) === encode(call.input));
}

/** Returns the arguments from before the tool's schema transformed or stripped them. The SDK keeps those out of sight. */
function asWritten(call: ToolCall, messages: unknown[]): unknown {
  const hidden = Object.getOwnPropertySymbols(call).find((key) => key.description === "ai-sdk-tool-call-input-schema-input");
  if (hidden) return (call as Record<symbol, unknown>)[hidden];
  const isRequest = (part: Record<string, unknown>) => part.type === "tool-approval-request" && part.toolCallId === call.toolCallId;
  return messages.flatMap(partsOf).filter(isRequest).at(-1)?.inputSchemaInput ?? call.input;
}

interface Caller {
  experimental_toolCaller?: { type: string };
  inputSchema?: { jsonSchema?: { properties?: { js?: { description?: string } } } };
}

/** Refuses a tool that calls others by itself, as that of code mode does. */
function refuseUnseen(tools: Record<string, object> = {}): void {
  for (const [name, tool] of Object.entries(tools) as [string, Caller][]) {
    const runsCode = tool.inputSchema?.jsonSchema?.properties?.js?.description?.startsWith("Code-mode");
    if (runsCode || tool.experimental_toolCaller?.type === "local") {
      const remedy = "offer its tools to the model directly, where this guard or the gateway (callpact serve) sees them";
      throw new GuardError(`the calls inside ${name} pass no hook, so they cannot be judged; ${remedy}`);
    }
  }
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
