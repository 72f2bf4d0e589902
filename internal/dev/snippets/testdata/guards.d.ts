declare const guard: import("callpact").Guard;
declare const messages: import("ai").ModelMessage[];
declare function orderExists(id: string): Promise<boolean>;

declare const generateText: typeof import("ai").generateText;
declare const model: import("ai").LanguageModel;
declare const tools: import("ai").ToolSet;
declare const instructions: string;
declare const prompt: string;
