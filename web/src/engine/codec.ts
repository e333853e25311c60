// Plain Lua data as bytes, as scripts/wire/codec.lua writes and reads it. A Lua list is an object with keys "1", "2", ...
export type Data = boolean | number | string | undefined | { [key: string]: Data };

const [FALSE, TRUE, INTEGER, FLOAT, STRING, TABLE, END] = [1, 2, 3, 4, 5, 6, 7];

function tagged(tag: number, size: number, fill: (view: DataView) => void): Uint8Array {
  const bytes = new Uint8Array(1 + size).fill(tag);
  fill(new DataView(bytes.buffer, 1));
  return bytes;
}

function pieces(data: Data): Uint8Array[] {
  if (data === undefined) return [];
  if (typeof data === "boolean") return [Uint8Array.of(data ? TRUE : FALSE)];
  if (typeof data === "number") return [tagged(FLOAT, 8, (view) => view.setFloat64(0, data, true))];
  if (typeof data === "string") {
    const text = new TextEncoder().encode(data);
    return [tagged(STRING, 4, (view) => view.setUint32(0, text.length, true)), text];
  }
  const entries = Object.entries(data).filter(([, value]) => value !== undefined);
  return [Uint8Array.of(TABLE), ...entries.flat().flatMap(pieces), Uint8Array.of(END)];
}

export function encode(data: Data): Uint8Array {
  const all = pieces(data);
  const bytes = new Uint8Array(all.reduce((size, piece) => size + piece.length, 0));
  let at = 0;
  for (const piece of all) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

export function decode(bytes: Uint8Array): Data {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  const take = (size: number) => (at += size) - size;

  function read(): Data {
    const tag = view.getUint8(take(1));
    if (tag === INTEGER) return Number(view.getBigInt64(take(8), true));
    if (tag === FLOAT) return view.getFloat64(take(8), true);
    if (tag === STRING) return new TextDecoder().decode(bytes.subarray(take(4 + view.getUint32(at, true)) + 4, at));
    if (tag !== TABLE) return tag === END ? undefined : tag === TRUE;
    const entries: [string, Data][] = [];
    for (let key = read(); key !== undefined; key = read()) entries.push([key as string, read()]);
    return Object.fromEntries(entries);
  }
  return bytes.length > 0 ? read() : undefined;
}
