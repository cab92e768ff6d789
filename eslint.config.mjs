import js from "@eslint/js"
import globals from "globals"

export default [
  {ignores: [".venv/", "dist/"]},
  js.configs.recommended,
  {
    languageOptions: {globals: {...globals.browser, Bokeh: "readonly"}},
    rules: {
      "eqeqeq": "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-unused-vars": ["error", {ignoreRestSiblings: true}],
      "no-var": "error",
      "prefer-const": ["error", {destructuring: "all"}],
    },
  },
]
