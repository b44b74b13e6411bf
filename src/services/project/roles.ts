// The jobs that a project's commands do, and what people call each.
export const ROLES = ["Setup", "Build", "Test", "One test", "Lint", "Typecheck", "Format", "Check", "Dev"] as const;
export type Role = (typeof ROLES)[number];

const NAMES: [Role, RegExp][] = [
  ["Setup", /^(?:set-?up|bootstrap|sync|restore|install|deps|(?:install|dev)[-_:](?:deps|dev|setup)|setup[-_:]dev)$/i],
  ["Build", /^(?:build|compile)$/i],
  ["Test", /^(?:run[-_]?)?(?:tests?|specs?)$/i],
  ["Lint", /^lint(?:s|ing)?$/i],
  ["Typecheck", /^(?:type[-_:]?check|(?:check|test|lint)[-_:]types?|types?:check|typing|tsc|mypy|pyright)$/i],
  ["Format", /^(?:format|fmt)(?:[-_:](?:fix|write))?$/i],
  ["Check", /^(?:checks?|ci|cibuild|verify|validate|preflight|pre-?commit)$/i],
  ["Dev", /^dev$/i],
];

const WITH_VARIANTS: readonly Role[] = ["Build", "Test", "Lint", "Typecheck", "Format"];
// Variants that cannot stand in for a role's command: they run for ever, change files, or only prepare for it.
const NOT_A_VARIANT =
  /[-_:](?:watch|ui|fix|update|deps|install|setup|prepare|clean|docs?|docker|image|debug|record)\b/i;
const WHOLE_JOB = /^(?:ci|unit|check|cov|coverage|race)$/i;

export interface NamedRole {
  role: Role;
  /** `test` and `test:all` are exact, `test:ci` does the whole job in another way, and `test:e2e` does a part. */
  fit: "exact" | "whole" | "part";
}

function roleCalled(name: string): Role | undefined {
  return NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}

export function roleOfName(name: string): NamedRole | undefined {
  const exact = roleCalled(name.replace(/[-_:]all$/i, ""));
  if (exact) return { role: exact, fit: "exact" };
  if (NOT_A_VARIANT.test(name)) return undefined;
  const [first = "", ...rest] = name.split(/[-_:]/);
  // People write both `test:unit` and `unit-test`.
  const [head, tail] = WHOLE_JOB.test(first) ? [rest.join("-"), first] : [first, rest.join("-")];
  const role = roleCalled(head);
  return role && WITH_VARIANTS.includes(role) ? { role, fit: WHOLE_JOB.test(tail) ? "whole" : "part" } : undefined;
}
