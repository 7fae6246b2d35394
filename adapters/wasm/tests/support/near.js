import assert from "node:assert/strict";

/** Asserts that a number, or each in a list, is within a tolerance. */
export function near(actual, expected, tolerance) {
  const [found, wanted] = [[actual].flat(), [expected].flat()];
  const isNear = found.length === wanted.length && found.every((it, at) => Math.abs(it - wanted[at]) <= tolerance);
  assert.ok(isNear, `${actual} is not within ${tolerance} of ${expected}`);
}
