import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { nodeAddress, proxyAddress } from "./address.ts";
import { prove, provenIdentity, readCode, writeCode } from "./pairing.ts";

const bytes = fc.uint8Array({ minLength: 16, maxLength: 16 }).map((some) => Buffer.from(some).toString("base64url"));
const pairings = fc.record({ identity: bytes, secret: bytes, url: fc.webUrl() });

test("a code reads back the same, wherever a line breaks in it", () => {
  fc.assert(
    fc.property(pairings, fc.nat(), (pairing, at) => {
      const code = writeCode(pairing);
      const cut = at % code.length;
      expect(readCode(` ${code.slice(0, cut)}\r\n  ${code.slice(cut)}\n\nOr open this`)).toEqual(pairing);
    }),
    { seed: 1 },
  );
});

test("a code with a character changed or missing is refused, and never read as another", () => {
  fc.assert(
    fc.property(pairings, fc.nat(), fc.constantFrom("", "A", "z", "-", "0"), (pairing, at, typo) => {
      const code = writeCode(pairing);
      const place = 9 + (at % (code.length - 9));
      fc.pre(code[place] !== typo);
      expect(() => readCode(code.slice(0, place) + typo + code.slice(place + 1))).toThrow("mistyped");
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a proof holds for its own key and nonce only", () => {
  const [ours, theirs] = [1, 2].map(() => prove(generateKeyPairSync("ed25519").privateKey, "now"));
  expect(provenIdentity(ours!, "now")).toMatch(/^[\w-]{22}$/);
  expect(provenIdentity(theirs!, "now")).not.toBe(provenIdentity(ours!, "now"));
  expect(provenIdentity(ours!, "later")).toBeUndefined();
  expect(provenIdentity({ ...theirs!, key: ours!.key }, "now")).toBeUndefined();
  expect(provenIdentity({ key: "short", signature: "" }, "now")).toBeUndefined();
});

test.each([
  [["devbox", "devbox:8081", "http://devbox:8081/", " DevBox ", "HTTP://devbox", "devbox/"], "http://devbox:8081"],
  [["devbox:80", "http://devbox:80/"], "http://devbox:80"],
  [["https://devbox.example/node/"], "https://devbox.example/node"],
  [["fd7a::2", "[fd7a::2]:8081"], "http://[fd7a::2]:8081"],
])("%j mean %s", (spellings, address) => {
  for (const typed of [...spellings, address]) expect(nodeAddress(typed)).toBe(address);
});

test("what is no address is refused without being repeated", () => {
  for (const typed of ["", "dev box", "ftp://devbox", "devbox:99999", "http://me:hunter2@devbox"])
    expect(() => nodeAddress(typed)).toThrow(/^(?!.*hunter2).*address/);
  expect(proxyAddress(" SOCKS5://127.0.0.1:1055 ")).toBe("socks5://127.0.0.1:1055");
  expect(() => proxyAddress("socks4://127.0.0.1:1055")).toThrow("socks5://HOST:PORT");
});
