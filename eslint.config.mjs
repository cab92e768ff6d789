import {readFileSync} from "node:fs"
import js from "@eslint/js"
import globals from "globals"

// The scripts keep to the layers that pyproject.toml gives the Python: downward, and never sideways.
const contract = readFileSync(new URL("pyproject.toml", import.meta.url), "utf8").match(/containers = \["somlab"\]\s+layers = \[([^\]]*)/)
const layers = contract[1].match(/"[^"]+"/g).map((layer) => layer.match(/\w+/g))
const layering = layers.flatMap((layer, at) => layer.map((folder) => {
  const forbidden = layers.slice(0, at + 1).flat().filter((other) => other !== folder)
  const patterns = [{regex: `^(\\.\\./)+(${forbidden.join("|")})/`, message: `It is not below ${folder}/.`}]
  return {files: [`app/somlab/${folder}/**/*.js`], rules: {"no-restricted-imports": ["error", {patterns}]}}
}))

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
  ...layering,
]
