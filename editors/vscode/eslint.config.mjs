import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig({ ignores: ["**/dist"] }, js.configs.recommended, ts.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname } },
  rules: {
    "no-undef": "off", // tsc checks names, also in JavaScript
    "@typescript-eslint/no-require-imports": ["error", { allow: ["^node:"] }],
  },
});
