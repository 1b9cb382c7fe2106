import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["examples/", "**/testdata/"] },
  js.configs.recommended,
  { files: ["internal/mcp/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["internal/*/web/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
      // Text from pages is untrusted, so it only ever enters the DOM as text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Build elements, and set textContent.",
        })),
      ],
    },
  },
];
