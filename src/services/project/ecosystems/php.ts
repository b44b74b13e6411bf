import { shellWord } from "../../../text/shell-word.ts";
import { type Facts, jsonTable, type ManifestFolder, requirement, tableAt, textsIn, when } from "../facts.ts";
import type { Role } from "../roles.ts";

/** A tool counts when the project requires its package or has its settings. */
const TOOLS: [Role, words: string, packages: RegExp, settings: RegExp][] = [
  ["Test", "pest", /^pestphp\/pest$/, /^$/],
  ["One test", "pest --filter <name>", /^pestphp\/pest$/, /^$/],
  ["Test", "phpunit", /^phpunit\/phpunit$/, /^phpunit\.(?:dist\.)?xml/],
  ["One test", "phpunit --filter <name>", /^phpunit\/phpunit$/, /^phpunit\.(?:dist\.)?xml/],
  ["Lint", "phpstan analyse", /^(?:phpstan\/phpstan|larastan\/larastan)$/, /^phpstan\.(?:dist\.)?neon/],
  ["Lint", "psalm", /^vimeo\/psalm$/, /^psalm\.xml/],
  ["Lint", "phpcs", /^squizlabs\/php_codesniffer$/, /^\.?phpcs\.xml/],
  ["Format", "pint", /^laravel\/pint$/, /^pint\.json$/],
  ["Format", "php-cs-fixer fix", /php-cs-fixer/, /^\.php-cs-fixer\.(?:dist\.)?php$/],
];

export function phpFacts(text: string, around: ManifestFolder): Facts {
  const manifest = jsonTable(text);
  const required = { ...tableAt(manifest, "require-dev"), ...tableAt(manifest, "require") };
  const packages = Object.keys(required);
  const binaries = textsIn(tableAt(manifest, "config")["bin-dir"])[0] ?? "vendor/bin";
  return {
    family: "php",
    languages: ["PHP"],
    purpose: textsIn(manifest.description)[0],
    manager: "composer",
    requires: requirement("PHP", required.php),
    commands: Object.entries(tableAt(manifest, "scripts")).flatMap(([name, script]) => {
      if (/^(?:pre|post)-/.test(name)) return [];
      const body = textsIn(script).map((line) => line.replace(/^@(?:php )?/, (at) => (at === "@" ? "composer " : "")));
      const description = textsIn(tableAt(manifest, "scripts-descriptions")[name])[0] ?? body.join("; ");
      const command = `composer ${shellWord(name)}`;
      return [{ name, command, source: "composer.json", runner: "composer", description, body: body.join("\n") }];
    }),
    toolCommands: [
      ["Setup", "composer install"],
      ...TOOLS.flatMap(([role, words, wanted, settings]) => {
        const isUsed = packages.some((name) => wanted.test(name)) || around.matching(settings).length > 0;
        return when(isUsed, role, `${shellWord(binaries)}/${words}`);
      }),
    ],
  };
}
