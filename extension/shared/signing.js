/** Digests, and the signatures of docs/api-pairing.md, on Web Crypto. */

const PAIRING_ROUNDS = 200_000;
const utf8 = new TextEncoder();

export function newNonce() {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

/**
 * @param {string | ArrayBuffer} key
 * @param {...(string | number)} parts
 */
export async function sign(key, ...parts) {
  const bytes = typeof key === "string" ? utf8.encode(key) : key;
  const hmac = await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hex(new Uint8Array(await crypto.subtle.sign("HMAC", hmac, utf8.encode(parts.join("\n")))));
}

/**
 * The key for one try at pairing, from the code as the user typed it.
 * @param {string} code
 * @param {string} nonce
 */
export async function pairingKey(code, nonce) {
  const tidy = code
    .toUpperCase()
    .replace(/O/g, "0")
    .replace(/[IL]/g, "1")
    .replace(/[^0-9A-Z]/g, "");
  const password = await crypto.subtle.importKey("raw", utf8.encode(tidy), "PBKDF2", false, ["deriveBits"]);
  const salt = utf8.encode(`pagegrove pair ${nonce}`);
  return crypto.subtle.deriveBits({ name: "PBKDF2", hash: "SHA-256", salt, iterations: PAIRING_ROUNDS }, password, 256);
}

/** @param {string} text */
export async function digest(text) {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", utf8.encode(text))));
}

/** @param {Uint8Array} bytes */
function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
