import { type Facts, type ManifestFolder, type ProjectCommand, pinnedVersion, requirement, when } from "../facts.ts";

const RAKE_TASK = /^(?:multi)?task[ (]+(?::|["'])?([\w-]+(?::[\w-]+)*)["']?(.*)/;
/** The libraries that define a task, and what each calls it unless told. */
const TASK_LIBRARY =
  /^[ \t]*(Rake::TestTask|Minitest::TestTask|RSpec::Core::RakeTask|RuboCop::RakeTask)\.\w+[ (]*(?:[:"']([\w-]+))?/;
const DEFAULT_NAMES: Record<string, string> = { "RSpec::Core::RakeTask": "spec", "RuboCop::RakeTask": "rubocop" };

/** The tasks outside any namespace. A Rakefile is a program, so those that it computes go unseen. */
export function rakeTasks(text: string, rake: string): ProjectCommand[] {
  const tasks: ProjectCommand[] = [];
  let current: ProjectCommand | undefined;
  let isInNamespace = false;
  for (const line of text.split("\n")) {
    if (/^\S/.test(line) && !line.startsWith("#")) [isInNamespace, current] = [/^namespace\b/.test(line), undefined];
    const [, written, rest = ""] = RAKE_TASK.exec(line) ?? [];
    const [, library, given] = (isInNamespace ? null : TASK_LIBRARY.exec(line)) ?? [];
    const name = written ?? given ?? (library && (DEFAULT_NAMES[library] ?? "test"));
    if (name) {
      const needs = rest.replace(/%[iw]|\bdo\b.*/g, "").match(/\w[\w:-]*/g) ?? [];
      current = {
        name,
        command: `${rake} ${name}`,
        source: "Rakefile",
        runner: "rake",
        needs,
        body: library?.startsWith("RuboCop") ? "rubocop\n" : "",
      };
      tasks.push(current);
    } else if (current) current.body += `${/\b(?:sh|system)[ (]+["']([^"']*)/.exec(line)?.[1] ?? ""}\n`;
  }
  return tasks;
}

export function rubyFacts(gemfile: string, around: ManifestFolder): Facts {
  const [gemspec = ""] = around.matching(/\.gemspec$/);
  const spec = around.read(gemspec, (text) => text) ?? "";
  const declared = `${gemfile}\n${spec}`.matchAll(/^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w-]+)/gm);
  const gems = new Set(Array.from(declared, ([, name]) => name));
  const run = (program: string): string => (around.has(`bin/${program}`) ? `bin/${program}` : `bundle exec ${program}`);
  const usesRspec = around.has(".rspec") || gems.has("rspec") || gems.has("rspec-rails");
  const usesRailsTests = around.has("bin/rails") && around.has("test");
  const usesMinitest = around.has("test") && (gems.has("minitest") || gems.has("test-unit"));
  const usesRubocop = around.has(".rubocop.yml") || gems.has("rubocop");
  const usesStandard = around.has(".standard.yml") || gems.has("standard");
  const oldest = /required_ruby_version *= *(?:Gem::Requirement\.new\(|\[)?["']([^"'\n]+)/.exec(spec)?.[1];
  return {
    family: "ruby",
    languages: ["Ruby"],
    purpose: /\.summary *= *(["'])(.+?)\1/.exec(spec)?.[2],
    manager: "bundler",
    requires: requirement("Ruby", oldest, around.read(".ruby-version", pinnedVersion)?.replace(/^ruby-/, "")),
    commands: around.read("Rakefile", (text) => rakeTasks(text, run("rake"))),
    toolCommands: [
      ["Setup", "bundle install"],
      ...when(usesRspec, "Test", run("rspec")),
      ...when(usesRspec, "One test", `${run("rspec")} <file>:<line>`),
      ...when(usesRailsTests, "Test", "bin/rails test"),
      ...when(usesRailsTests, "One test", "bin/rails test <file>:<line>"),
      ...when(usesMinitest, "One test", "bundle exec ruby -Itest <file>"),
      ...when(usesStandard, "Lint", run("standardrb")),
      ...when(usesRubocop, "Lint", run("rubocop")),
      ...when(around.has("sorbet/config"), "Typecheck", `${run("srb")} tc`),
      ...when(around.has("Steepfile"), "Typecheck", `${run("steep")} check`),
    ],
  };
}
