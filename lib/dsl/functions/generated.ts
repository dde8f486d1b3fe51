// Generated from the engines' metadata by `npm run generate:functions`.
import type { Spread } from "../builders.js";
import type { Input, Ref, SetOf } from "../value-types.js";

/** The functions whose types are fixed. */
// biome-ignore format: one row for each function
export interface FixedFunctions {
  /** A number without its sign. */
  abs(num: Input<number>): Ref<number>;
  /** A path made absolute, starting from the folder in which the engine runs. */
  abspath(path: Input<string>): Ref<string>;
  /** Whether every element is true. So it is, in an empty list. */
  alltrue(list: Input<boolean[]>): Ref<boolean>;
  /** Whether at least one element is true. */
  anytrue(list: Input<boolean[]>): Ref<boolean>;
  /** The UTF-8 text that a Base64 string holds. */
  base64decode(str: Input<string>): Ref<string>;
  /** Text as Base64 of its UTF-8 bytes. */
  base64encode(str: Input<string>): Ref<string>;
  /** Undoes `base64gzip`. OpenTofu only. */
  base64gunzip(str: Input<string>): Ref<string>;
  /** Text compressed with gzip, as Base64. */
  base64gzip(str: Input<string>): Ref<string>;
  /** The SHA-256 digest of a string, as Base64. */
  base64sha256(str: Input<string>): Ref<string>;
  /** The SHA-512 digest of a string, as Base64. */
  base64sha512(str: Input<string>): Ref<string>;
  /** What follows the last separator of a path. */
  basename(path: Input<string>): Ref<string>;
  /** Whether an expression evaluates without an error. */
  can(expression: unknown): Ref<boolean>;
  /** A number rounded up. */
  ceil(num: Input<number>): Ref<number>;
  /** A string without the line breaks at its end. */
  chomp(str: Input<string>): Ref<string>;
  /** Whether an address, or a whole range, lies inside a CIDR range. OpenTofu only. */
  cidrcontains(containingPrefix: Input<string>, containedIpOrPrefix: Input<string>): Ref<boolean>;
  /** The address of host number `hostnum` in a CIDR range. Negative numbers count from its end. */
  cidrhost(prefix: Input<string>, hostnum: Input<number>): Ref<string>;
  /** The mask of an IPv4 range, such as `255.255.0.0`. */
  cidrnetmask(prefix: Input<string>): Ref<string>;
  /** Subnet number `netnum` of a CIDR range, with a prefix that is `newbits` longer. */
  cidrsubnet(prefix: Input<string>, newbits: Input<number>, netnum: Input<number>): Ref<string>;
  /** Consecutive subnets of a CIDR range, one for each number of added prefix bits. */
  cidrsubnets(prefix: Input<string>, ...newbits: (Input<number> | Spread<number>)[]): Ref<string[]>;
  /** The object that the text of a `.tfvars` file describes. */
  decode_tfvars(src: Input<string>): Ref<unknown>;
  /** What precedes the last separator of a path. */
  dirname(path: Input<string>): Ref<string>;
  /** A value written in Terraform's own syntax. */
  encode_expr(value: unknown): Ref<string>;
  /** An object written as a `.tfvars` file. */
  encode_tfvars(value: unknown): Ref<string>;
  /** Whether a string has this suffix. */
  endswith(str: Input<string>, suffix: Input<string>): Ref<boolean>;
  /** The text of a UTF-8 file, which must exist before the engine starts. Ship it with `asset`. */
  file(path: Input<string>): Ref<string>;
  /** A file's bytes, as Base64. */
  filebase64(path: Input<string>): Ref<string>;
  /** The SHA-256 digest of a file, as Base64. */
  filebase64sha256(path: Input<string>): Ref<string>;
  /** The SHA-512 digest of a file, as Base64. */
  filebase64sha512(path: Input<string>): Ref<string>;
  /** Whether there is a file at this path. */
  fileexists(path: Input<string>): Ref<boolean>;
  /** The MD5 digest of a file, in hexadecimal. */
  filemd5(path: Input<string>): Ref<string>;
  /** The files below a folder that match a glob, as paths from that folder. */
  fileset(path: Input<string>, pattern: Input<string>): Ref<SetOf<string>>;
  /** The SHA-1 digest of a file, in hexadecimal. */
  filesha1(path: Input<string>): Ref<string>;
  /** The SHA-256 digest of a file, in hexadecimal. */
  filesha256(path: Input<string>): Ref<string>;
  /** The SHA-512 digest of a file, in hexadecimal. */
  filesha512(path: Input<string>): Ref<string>;
  /** A number rounded down. */
  floor(num: Input<number>): Ref<number>;
  /** Fills a printf-style pattern, such as `%s-%03d`. */
  format(format: Input<string>, ...args: unknown[]): Ref<string>;
  /** An RFC 3339 time in another layout, such as `YYYY-MM-DD`. */
  formatdate(format: Input<string>, time: Input<string>): Ref<string>;
  /** `format`, once for each position of the lists among the arguments. */
  formatlist(format: Input<string>, ...args: unknown[]): Ref<string[]>;
  /** Puts spaces before every line but the first. */
  indent(spaces: Input<number>, str: Input<string>): Ref<string>;
  /** Whether a value is marked sensitive. */
  issensitive(value: unknown): Ref<boolean>;
  /** The strings of a list in one string, with a separator between them. */
  join(separator: Input<string>, ...lists: (Input<string[]> | Spread<string[]>)[]): Ref<string>;
  /** The value that a JSON text describes. Give it a type with `cast`. */
  jsondecode(str: Input<string>): Ref<unknown>;
  /** A value as JSON text, with sorted keys. It may hold references, unlike `JSON.stringify`. */
  jsonencode(val: unknown): Ref<string>;
  /** The logarithm of a number to a base. */
  log(num: Input<number>, base: Input<number>): Ref<number>;
  /** A string in lower case. */
  lower(str: Input<string>): Ref<string>;
  /** The greatest of the numbers. */
  max(...numbers: (Input<number> | Spread<number>)[]): Ref<number>;
  /** The MD5 digest of a string, in hexadecimal. */
  md5(str: Input<string>): Ref<string>;
  /** The least of the numbers. */
  min(...numbers: (Input<number> | Spread<number>)[]): Ref<number>;
  /** A path with the home folder in place of a leading `~`. */
  pathexpand(path: Input<string>): Ref<string>;
  /** When the plan was made, in RFC 3339. Unlike `timestamp`, it is known while planning. */
  plantimestamp(): Ref<string>;
  /** A number raised to a power. */
  pow(num: Input<number>, power: Input<number>): Ref<number>;
  /** Replaces every match of `substr`, which is a regular expression if it stands between slashes. */
  replace(str: Input<string>, substr: Input<string>, replace: Input<string>): Ref<string>;
  /** Decrypts Base64 ciphertext with an RSA private key in PEM form. */
  rsadecrypt(ciphertext: Input<string>, privatekey: Input<string>): Ref<string>;
  /** The SHA-1 digest of a string, in hexadecimal. */
  sha1(str: Input<string>): Ref<string>;
  /** The SHA-256 digest of a string, in hexadecimal. */
  sha256(str: Input<string>): Ref<string>;
  /** The SHA-512 digest of a string, in hexadecimal. */
  sha512(str: Input<string>): Ref<string>;
  /** -1, 0 or 1, as a number is negative, zero or positive. */
  signum(num: Input<number>): Ref<number>;
  /** Strings in the order of their code points. */
  sort(list: Input<string[]>): Ref<string[]>;
  /** The pieces of a string between its separators. */
  split(separator: Input<string>, str: Input<string>): Ref<string[]>;
  /** Whether a string has this prefix. */
  startswith(str: Input<string>, prefix: Input<string>): Ref<boolean>;
  /** Whether `substr` occurs in a string. */
  strcontains(str: Input<string>, substr: Input<string>): Ref<boolean>;
  /** A string backwards, character by character. */
  strrev(str: Input<string>): Ref<string>;
  /** `length` characters of a string from `offset` on. A length of -1 takes all the rest. */
  substr(str: Input<string>, offset: Input<number>, length: Input<number>): Ref<string>;
  /** The text that Base64 bytes hold in an IANA encoding, such as `UTF-16LE`. */
  textdecodebase64(source: Input<string>, encoding: Input<string>): Ref<string>;
  /** Text as Base64 of its bytes in an IANA encoding, such as `UTF-16LE`. */
  textencodebase64(string: Input<string>, encoding: Input<string>): Ref<string>;
  /** An RFC 3339 time moved by a duration, such as `1h30m`. */
  timeadd(timestamp: Input<string>, duration: Input<string>): Ref<string>;
  /** -1, 0 or 1, as the first time is before, at or after the second. */
  timecmp(timestampA: Input<string>, timestampB: Input<string>): Ref<number>;
  /** The time of the apply, in RFC 3339. It is unknown while planning, and differs in every run. */
  timestamp(): Ref<string>;
  /** A string in which each word starts with a capital. */
  title(str: Input<string>): Ref<string>;
  /** Turns a map of lists inside out: each string becomes a key that lists the keys it was under. */
  transpose(values: Input<Record<string, string[]>>): Ref<Record<string, string[]>>;
  /** A string without any of the characters of `cutset` at either end. */
  trim(str: Input<string>, cutset: Input<string>): Ref<string>;
  /** A string without this prefix, if it has it. */
  trimprefix(str: Input<string>, prefix: Input<string>): Ref<string>;
  /** A string without white space at either end. */
  trimspace(str: Input<string>): Ref<string>;
  /** A string without this suffix, if it has it. */
  trimsuffix(str: Input<string>, suffix: Input<string>): Ref<string>;
  /** A string in upper case. */
  upper(str: Input<string>): Ref<string>;
  /** Undoes `urlencode`. OpenTofu only. */
  urldecode(str: Input<string>): Ref<string>;
  /** A string made safe for the query of a URL. */
  urlencode(str: Input<string>): Ref<string>;
  /** A random UUID. It is unknown while planning, and differs in every run. */
  uuid(): Ref<string>;
  /** The UUID of a name within a namespace: `dns`, `url`, `oid`, `x500` or another UUID. */
  uuidv5(namespace: Input<string>, name: Input<string>): Ref<string>;
  /** The value that a YAML text describes. Give it a type with `cast`. */
  yamldecode(src: Input<string>): Ref<unknown>;
  /** A value as YAML text. */
  yamlencode(value: unknown): Ref<string>;
}
