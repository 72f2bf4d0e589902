import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

/** Returns the path of this package's own callpact, whatever is on the PATH. */
export function binary(): string {
  if (process.env.CALLPACT_BINARY) return process.env.CALLPACT_BINARY;
  const file = process.platform === "win32" ? "bin/callpact.exe" : "bin/callpact";
  const builtFromSource = fileURLToPath(new URL(`../${file}`, import.meta.url));
  if (existsSync(builtFromSource)) return builtFromSource;
  const platform = `${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`@callpact/${platform}/${file}`);
  } catch {
    throw new Error(
      `the callpact package lacks its binary; install callpact-${platform}-VERSION.tgz beside it, or set CALLPACT_BINARY`,
    );
  }
}
