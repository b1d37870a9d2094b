// `read_number`, step for step, by the `rules` of numerals.py. To say something is to name one of
// its sentences, with the gaps: that is what is thrown, and what `notes` gains.

function readNumber(text, isWhole, notes, rules) {
  if ([...text].length > rules.longest) throw { say: "too_long" };
  const match = (name, plain) => new RegExp(`^(?:${rules.patterns[name]})$`).exec(plain);
  const words = (spaced) => spaced.match(/[^\p{White_Space}\x1c-\x1f]+/gu) ?? [];
  const typed = stripped(text);

  function read(plain, isWhole) {
    const { sign, whole, group, point, decimals = "", power = "" } = match("number", plain)?.groups ?? {};
    if (!whole && !decimals) throw { say: "no_number", typed };
    if (group && group === point) throw { say: "two_marks", typed };
    const groups = group ? whole.split(group) : [whole];
    if ([",", "."].includes(group) && groups.length === 2 && !point) {
      const [large, small] = [sign + groups.join(""), sign + groups.join(".")];
      const asDecimal = !isWhole || groups[1] === "000";
      if (group === "." && rules.explainsPoints) notes.push({ say: asDecimal ? "as_decimal" : "as_whole", typed: small, large });
      if (group === "." && asDecimal) return Number(small + power);
      if (asDecimal) throw { say: "two_ways", typed, large, small: `${small}0` };
    }
    return Number(`${sign}0${groups.join("")}.${decimals}${power}`);
  }

  const result = plainly(text).split(new RegExp(rules.patterns.equals)).pop();
  const plain = words(result.replace(/./g, (mark) => rules.spellings[mark] ?? mark)).join(" ");
  const mixed = match("mixed", plain)?.groups;
  if (mixed && Number(mixed.top) < Number(mixed.bottom)) {
    return (mixed.sign === "-" ? -1 : 1) * (Number(mixed.units) + mixed.top / mixed.bottom);
  }
  const share = match("percent", plain);
  if (share) return read(share[1] ?? share[2] + share[3], false) / 100;
  const [top, bottom] = plain.split(/\/(.*)/);
  const [value, divisor] = [top, bottom ?? "1"].map((part) => read(part.trim(), isWhole));
  if (divisor === 0) throw { say: "by_zero", typed };
  return value / divisor;
}

// Python and JavaScript differ on what is a space.
const stripped = (text) => text.replace(/^[\p{White_Space}\x1c-\x1f]+|[\p{White_Space}\x1c-\x1f]+$/gu, "");

function plainly(text) {
  // Unicode keeps each script's digits together, from 0 to 9.
  const digitsUpTo = (code) => (/\p{Nd}/u.test(String.fromCodePoint(code)) ? 1 + digitsUpTo(code - 1) : 0);
  return text
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{No}/gu, (sign) => (sign.normalize("NFKC").includes("⁄") ? ` ${sign.normalize("NFKC")}` : sign))
    .replace(/\p{Nd}/gu, (digit) => digitsUpTo(digit.codePointAt(0) - 1) % 10);
}

// As Python's format "g" writes it: six digits, and a tie goes to the even one.
function briefly(value) {
  const size = Math.abs(value);
  const rounded = Number(Number(size.toExponential(99).replace(/^(.{6}[02468])50*e/, "$1e")).toPrecision(6));
  const isFar = rounded >= 1e6 || (rounded > 0 && rounded < 1e-4);
  const digits = isFar ? rounded.toExponential().replace(/(?<=e.)\d$/, "0$&") : rounded;
  return (value < 0 || Object.is(value, -0) ? "-" : "") + digits;
}
