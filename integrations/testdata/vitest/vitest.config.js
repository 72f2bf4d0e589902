export default { test: { setupFiles: ["callpact/vitest"] } };
