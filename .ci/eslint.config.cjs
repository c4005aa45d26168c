const { configs } = require("@eslint/js");

// The type checker knows the browser's names, and finds any that are undefined.
module.exports = [
  configs.recommended,
  { languageOptions: { sourceType: "script" }, rules: { "no-undef": "off" } },
  { files: ["src/workbench/**/*.js", "web/host.js", "web/workers.js"], languageOptions: { sourceType: "module" } },
];
