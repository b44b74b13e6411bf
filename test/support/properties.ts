import fc from "fast-check";

/** Seeded, so that a failure repeats. `PERSEUS_FUZZ_RUNS=100000` searches further with a new seed. */
export function forAll(...args) {
  const extraRuns = Number(process.env.PERSEUS_FUZZ_RUNS);
  fc.assert(fc.property(...args), extraRuns ? { numRuns: extraRuns } : { seed: 20260518, numRuns: 1000 });
}

/** Text put together from the given fragments. */
export function textFrom(fragments, maxLength = 12, separator = "") {
  return fc.array(fc.constantFrom(...fragments), { maxLength, size: "max" }).map((parts) => parts.join(separator));
}
