// An MCP server's entry seldom says what it does, so this says it for the common ones.

const PURPOSES: readonly [names: string, purpose: string][] = [
  ["github gitlab bitbucket", "Read and manage repositories, issues, pull requests and CI runs"],
  ["linear jira asana", "Find, create and update tickets, issues and projects"],
  ["atlassian", "Find and update Jira tickets and Confluence pages"],
  ["notion confluence", "Search, read and write the team's pages and documents"],
  ["slack discord telegram", "Read channels and send messages to the team"],
  ["sentry", "Look up production errors, issues and their stack traces"],
  ["grafana datadog", "Query dashboards, metrics, logs and alerts"],
  ["playwright puppeteer devtools", "Drive a web browser: open a page, click, fill in forms and take screenshots"],
  ["postgres postgresql mysql sqlite supabase neon", "Run SQL queries on the database and inspect its tables"],
  ["mongodb", "Query the database and inspect its collections"],
  ["context7", "Look up the current documentation and examples of a library"],
  ["fetch firecrawl", "Download a web page from a URL and extract its text"],
  ["brave tavily exa perplexity", "Search the web"],
  ["figma", "Read designs, frames and components"],
  ["stripe", "Look up and manage customers, payments and subscriptions"],
  ["kubernetes k8s", "Inspect and manage a cluster's pods, deployments and logs"],
  ["terraform", "Look up providers and modules for infrastructure"],
];

/** `words` are the server's name, then its package or host. A host such as github.com may only be where it is kept. */
export function purposeOf(words: string): string | undefined {
  const parts = words
    .toLowerCase()
    .replace(/\bgithub\.com\b/, "")
    .split(/[^a-z0-9]+/);
  return parts.map((part) => PURPOSES.find(([names]) => names.split(" ").includes(part))?.[1]).find(Boolean);
}
