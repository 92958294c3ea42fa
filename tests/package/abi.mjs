// Holds the promise that a program built against any release keeps working. abi.txt records one fact of the
// binary interface a line. A fact may be added, by `node tests/package/abi.mjs --record`, but never lost.
// Without --record, standard input lists the symbols that the shared libraries export.
import console from "node:console";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";
import { layoutOf, readApi } from "../../bindings/api.mjs";

const api = readApi(true);
const spell = (type) => `${type.constant ? "const " : ""}${type.base}${"*".repeat(type.pointers)}`;
const call = ({ result, parameters }) => `(${parameters.map(({ type }) => spell(type)).join(", ")}) ${spell(result)}`;

function structFacts({ name, fields }) {
  const { size, offsets } = layoutOf(api, { base: name, pointers: 0, constant: false }, 8);
  const members = fields.map((field, i) => {
    const type = field.callback ? call(field.callback) : spell(field.type);
    return `${field.name}@${offsets[i]} ${type}${field.length ? `[${field.length}]` : ""}`;
  });
  // One that starts with its size may grow, so its line may too.
  return `struct ${name} ${members.join("; ")};${fields[0].name === "size" ? "" : ` ${size} bytes`}`;
}

const facts = [
  ...api.constants.filter(({ name }) => !/^WITS_(VERSION|.*_COUNT)$/.test(name)).map(({ name, value }) => `constant ${name} ${value};`),
  ...api.aliases.map(({ name, base }) => `alias ${name} ${base};`),
  ...api.structs.map(structFacts),
  ...api.callbacks.map((callback) => `callback ${callback.name}${call(callback)};`),
  ...api.functions.map((fn) => `function ${fn.name}${call(fn)};`),
].sort();

const file = new URL("abi.txt", import.meta.url);
const recorded = readFileSync(file, "utf8").split("\n").filter(Boolean);
const faults = recorded.filter((old) => !facts.some((fact) => fact.startsWith(old))).map((old) => `broken: ${old}`);

if (!process.argv.includes("--record")) {
  const exported = readFileSync(0, "utf8").split("\n").filter(Boolean);
  const declared = api.functions.map(({ name }) => name);
  faults.push(
    ...exported.filter((name) => !declared.includes(name)).map((name) => `exported by accident: ${name}`),
    ...declared.filter((name) => !exported.includes(name)).map((name) => `declared, but not exported: ${name}`),
    ...facts.filter((fact) => !recorded.includes(fact)).map((fact) => `new, so run this with --record: ${fact}`),
  );
} else if (faults.length === 0) {
  writeFileSync(file, `${facts.join("\n")}\n`);
}
console.log(faults.length ? faults.join("\n") : `${facts.length} facts hold`);
process.exitCode = faults.length ? 1 : 0;
