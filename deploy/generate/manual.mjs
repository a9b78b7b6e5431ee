// The tables of docs/reference/scene-keys.md, which stand between its two markers.

const MARKED = /(<!-- Written by deploy\/generate\/run.*-->\n)[\s\S]*(<!-- End of .*-->)/;

const code = (text) => `\`${text}\``;
const figure = (number) => number.toLocaleString("en", { maximumFractionDigits: 4 });

function allowed(schema, unit) {
  const { type, items, minimum, maximum, maxItems, maxLength } = schema;
  if (schema.enum) return [...new Set(schema.enum.map(code))].join(", ");
  if (type === "boolean") return "`true`, `false`";
  if (type?.[0] === "integer") return "whole number, `true`, `false`";
  if (type === "string" || type?.[0] === "string") {
    return schema.pattern?.startsWith("^#")
      ? "colour"
      : maxLength
        ? `text, up to ${maxLength} bytes`
        : "text";
  }
  if (type === "array") {
    if (Array.isArray(items)) return `[${items.map((item) => allowed(item, unit)).join(", ")}]`;
    if (!schema.minItems) return maxItems ? `list of up to ${maxItems}` : "list";
    return `${maxItems} numbers${items.minimum === undefined ? "" : `, ${allowed(items, unit)}`}`;
  }
  if (type !== "number" && type !== "integer") return "object";
  if (minimum === undefined) return "number";
  const whole = type === "integer" ? "whole, " : "";
  return `${whole}${figure(minimum)} to ${figure(maximum)}${unit ? ` ${unit}` : ""}`;
}

function shown(value) {
  if (Array.isArray(value)) return `[${value.map(shown).join(", ")}]`;
  return typeof value === "number" ? figure(value) : code(value);
}

const innerKeys = (key) => key.keys ?? key.itemKeys ?? [];
const anchor = (path) => path.toLowerCase().replace(/[^\w-]/g, "");

function row(key, path) {
  const name = innerKeys(key).length ? `[${code(key.name)}](#${anchor(path)})` : code(key.name);
  const fixed = key.schema.default === undefined ? "" : shown(key.schema.default);
  const meaning = [
    key.doc,
    key.needs && `Needs ${code(key.needs)}.`,
    key.excludes && `Not with ${code(key.excludes)}.`,
  ];
  const cells = [
    name,
    allowed(key.schema, key.unit),
    key.required ? "required" : (key.absent ?? fixed),
    meaning.filter(Boolean).join(" "),
  ];
  return `| ${cells.join(" | ")} |\n`;
}

/** A table of these keys, and then one for each object among them. */
function tables(keys, prefix) {
  const rows = keys.map((key) => row(key, prefix + key.name));
  const sections = keys
    .filter((key) => innerKeys(key).length)
    .map((key) => {
      const path = prefix + key.name;
      const heading = `${prefix ? "###" : "##"} ${path}`;
      return `${heading}\n\n${key.doc}\n\n${tables(innerKeys(key), `${path}.`)}`;
    });
  const header = "| key | allowed | default | meaning |\n|---|---|---|---|\n";
  return `${header}${rows.join("")}\n${sections.join("")}`;
}

export function writeManual({ keys }, page) {
  if (!MARKED.test(page)) throw new Error("docs/reference/scene-keys.md has lost its markers.");
  return page.replace(MARKED, (_, start, end) => `${start}\n${tables(keys, "")}${end}`);
}
