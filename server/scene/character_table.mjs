// Writes character_table.h from the Unicode data in Node.js:
//   node server/scene/character_table.mjs | clang-format > server/scene/character_table.h

const segmenter = new Intl.Segmenter("en");
const isOne = (text) => segmenter.segment(text).containing(0).segment === text;
const isMark = (c) => isOne(`a${c}`);

const KINDS = {
  MARKS: ["Join the character before them.", isMark],
  SPACING_MARKS: [
    "The marks that end a conjunct, the non-joiner among them.",
    (c) => isMark(c) && !isOne(`क्${c}क`),
  ],
  PREFIXES: ["Join the character after them.", (c) => isOne(`${c}a`)],
  PICTURES: ["A zero-width joiner binds these.", (c) => /\p{Extended_Pictographic}/u.test(c)],
  LINKERS: ["Viramas that bind consonants into a conjunct.", (c) => isMark(c) && isOne(`क${c}क`)],
  CONSONANTS: ["What a linker binds.", (c) => !isMark(c) && isOne(`क्${c}`)],
};

function ranges(belongs) {
  const found = [];
  for (let code = 0x80; code < 0xf0000; code++) {
    const c = String.fromCodePoint(code);
    const matters = /\p{Extended_Pictographic}|[^\p{Cn}\p{Cs}\p{Co}\p{Unified_Ideograph}]/u.test(c);
    if (!matters || !belongs(c)) continue;
    if (found.at(-1)?.[1] === code - 1) found.at(-1)[1] = code;
    else found.push([code, code]);
  }
  return found;
}

console.log(`/* Written by character_table.mjs from Unicode ${process.versions.unicode}.`);
console.log(" * Each list holds the first and the last code point of its ranges, in order. */");
console.log("#pragma once\n\n#include <stdint.h>");
for (const [name, [comment, belongs]] of Object.entries(KINDS)) {
  const bounds = ranges(belongs).flat();
  const text = bounds.map((code) => `0x${code.toString(16).padStart(5, "0")}`).join(", ");
  console.log(`\n/* ${comment} */\nstatic const uint32_t ${name}[] = {${text},};`);
}
