// The page's text, in the reader's language.

import { remembered } from "../page/state.js";
import * as en from "./en.js";
import * as zh from "./zh.js";

const preferred = navigator.languages.find((tag) => /^(en|zh)/i.test(tag)) ?? "en";
export const language = remembered("language", /^zh/i.test(preferred) ? "zh-Hans" : "en");

/** @returns {{ page: Record<string, string>, hub: Record<string, string> }} */
const table = () => (language.value === "en" ? en : zh);

/** `{}` takes the next value, and `{2}` the second. @type {(text: string, values: (string | number)[]) => string} */
function fill(text, values) {
  let next = 0;
  return text.replace(/\{(\d?)\}/g, (_, place) => String(values[place ? place - 1 : next++]));
}

/** @type {(key: keyof typeof en.page, ...values: (string | number)[]) => string} */
export const say = (key, ...values) => fill(table().page[key], values);

/** One of a family, such as the name of each rule. @type {(family: string, member: string, ...values: (string | number)[]) => string} */
export const sayOf = (family, member, ...values) => fill(table().page[`${family}.${member}`], values);

/** The hub's messages that have a translation, the most particular first. */
const PATTERNS = Object.keys(zh.hub)
  .sort((one, other) => other.replaceAll("{}", "").length - one.replaceAll("{}", "").length)
  .map((english) => ({ english, pattern: new RegExp(`^${english.replace(/[.()[\]]/g, "\\$&").replaceAll("{}", "(.*?)")}$`) }));

/**
 * The hub speaks English, and puts a colon between a fault and its cause.
 * @param {string} text
 * @returns {string}
 */
export function relay(text) {
  if (language.value === "en") return text;
  const matches = PATTERNS.map(({ english, pattern }) => ({ english, values: text.match(pattern)?.slice(1) }));
  const whole = matches.find(({ english, values }) => values?.every((value, place) => !value.includes(": ") || (place === values.length - 1 && english.endsWith(": {}"))));
  if (whole?.values) return fill(table().hub[whole.english], whole.values.map(relay));
  const [, head, joint, rest] = text.match(/^(.*?)(:) (.*)$/) ?? text.match(/^(.*?)(,) (.*)$/) ?? [];
  return joint ? relay(head) + (joint === ":" ? "：" : "，") + relay(rest) : text;
}
