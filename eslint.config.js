import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  {
    files: ["crates/*/web/src/**/*.js"],
    rules: {
      // A kernel's names and source must never be read as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["**/tests/**/*.js", "benches/**/*.js"], languageOptions: { globals: globals.node } },
];
