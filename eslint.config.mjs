import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/"] },
  js.configs.recommended,
  { files: ["relviz/**/*.js"], languageOptions: { globals: globals.browser } },
];
