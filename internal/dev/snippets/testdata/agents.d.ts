declare const Ollama: typeof import("ollama").Ollama;
declare const createGoogleGenerativeAI: typeof import("@ai-sdk/google").createGoogleGenerativeAI;
declare const ChatGoogleGenerativeAI: typeof import("@langchain/google-genai").ChatGoogleGenerativeAI;
declare const model: string;
