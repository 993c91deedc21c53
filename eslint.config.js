import js from "@eslint/js";
import globals from "globals";

const pages = ["internal/**/web/**/*.js"];

export default [
  { ignores: ["dist/", ".ci/tools/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error", "no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  { ignores: pages, languageOptions: { globals: globals.node } },
  {
    files: pages,
    languageOptions: { globals: globals.browser },
    rules: {
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Users' text must stay text." })),
      ],
    },
  },
];
