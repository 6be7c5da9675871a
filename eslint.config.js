import js from "@eslint/js";
import globals from "globals";

const shipped = ["internal/server/web/**/*.js", "sdk/js/**/*.js", "examples/overlays/**/*.js"];

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "createContextualFragment", "srcdoc"];
// TypeScript's DOM library has no versions, so the tempting newcomers are named here.
const newerThanOBS = ["canParse", "checkVisibility", "startViewTransition", "showPopover", "togglePopover", "moveBefore"];

export default [
  { ignores: ["bin/", "dist/", "**/node_modules/", "internal/server/web/assets/third-party/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: shipped, languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: shipped,
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "TaggedTemplateExpression TemplateElement[value.raw=/innerHTML|outerHTML|srcdoc/i], Identifier[name=dangerouslySetInnerHTML]",
          message: "Names come from the network: give them as children.",
        },
      ],
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Names come from the network: set textContent." })),
        ...newerThanOBS.map((property) => ({ property, message: "Chromium 103 lacks it." })),
        { object: "AbortSignal", property: "any", message: "Chromium 103 lacks it." },
        { object: "URL", property: "parse", message: "Chromium 103 lacks it." },
      ],
    },
  },
  {
    files: shipped,
    ignores: ["internal/server/web/assets/{ui,control,home,games,drivers,pictures,races,review,season,seasons}/**", "internal/server/web/assets/picture/frame.js"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "/(third-party|ui|control|home)/", message: "Only the pages with forms load Preact. The graphics are plain DOM, which is cheaper on air." }] },
      ],
    },
  },
];
