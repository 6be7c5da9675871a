// Copies the pages' libraries and flags from node_modules into the pages' assets. `make update-js` runs it.
// With --check it changes nothing, and fails if a copy differs from the version that package.json pins.

import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";

// The folder is not called "vendor", because Go leaves such folders out of a module's download.
const TARGET = "internal/server/web/assets/third-party";

/** For each package: the name of each copy, the file that it is made from, and the module that has its types. */
const PACKAGES = {
  preact: [["preact", "dist/preact.mjs", "preact"], ["hooks", "hooks/dist/hooks.mjs", "preact/hooks"]],
  htm: [["htm", "dist/htm.mjs", "htm"]],
  "modern-screenshot": [["modern-screenshot", "dist/index.mjs", "modern-screenshot"]],
  "flag-icons": [],
};

/** Each country's flag, as its name and its text. Compressed, they add a quarter as much to the program. */
function flags(read) {
  const countries = readdirSync("node_modules/flag-icons/flags/4x3").filter((file) => /^[a-z]{2}\.svg$/.test(file));
  return countries.map((file) => [`${file}.gz`, read(`flags/4x3/${file}`)]);
}

/** Each file of one package's folder, as its name and its text. */
function filesOf(name) {
  const read = (file) => readFileSync(`node_modules/${name}/${file}`, "utf8").replaceAll("\r\n", "\n");
  const { version, license } = JSON.parse(read("package.json"));
  const heading = `// ${name} ${version}, under the ${license} licence in LICENSE. Written by \`make update-js\`; do not edit.\n`;
  return [["LICENSE", read("LICENSE")], ...(name === "flag-icons" ? flags(read) : []), ...PACKAGES[name].flatMap(([copy, file, types]) => {
    // A browser finds "preact" only through an import map, which is an inline script, and the pages' policy allows none.
    const code = read(file).replace(/from ?"preact"/g, 'from"./preact.js"').replace(/^\/\/# sourceMappingURL=.*/m, "").trim();
    // TypeScript reads these declarations in place of the script beside them.
    const declarations = `export ${code.includes("export default") ? "{ default }" : "*"} from "${types}";`;
    return [[`${copy}.js`, `${heading}${code}\n`], [`${copy}.d.ts`, `${heading}${declarations}\n`]];
  })];
}

for (const name of Object.keys(PACKAGES)) {
  for (const [file, text] of filesOf(name)) {
    const path = `${TARGET}/${name}/${file}`;
    const [pack, unpack] = file.endsWith(".gz") ? [gzipSync, gunzipSync] : [String, String];
    if (existsSync(path) && String(unpack(readFileSync(path))) === text) continue;
    if (process.argv.includes("--check")) {
      console.error(`${path} is not from the version in package.json; run: node tools/third-party.mjs`);
      process.exitCode = 1;
    } else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, pack(text));
    }
  }
}
