import backend from "../../../templates/team/agents/backend.agent.md" with { type: "text" };
import conductor from "../../../templates/team/agents/conductor.agent.md" with { type: "text" };
import database from "../../../templates/team/agents/database.agent.md" with { type: "text" };
import deployer from "../../../templates/team/agents/deployer.agent.md" with { type: "text" };
import frontend from "../../../templates/team/agents/frontend.agent.md" with { type: "text" };
import hotfix from "../../../templates/team/agents/hotfix.agent.md" with { type: "text" };
import memoryKeeper from "../../../templates/team/agents/memory-keeper.agent.md" with { type: "text" };
import planner from "../../../templates/team/agents/planner.agent.md" with { type: "text" };
import researcher from "../../../templates/team/agents/researcher.agent.md" with { type: "text" };
import reviewer from "../../../templates/team/agents/reviewer.agent.md" with { type: "text" };
import nextWave from "../../../templates/team/commands/next-wave.md" with { type: "text" };
import planFeature from "../../../templates/team/commands/plan-feature.md" with { type: "text" };
import wrapUp from "../../../templates/team/commands/wrap-up.md" with { type: "text" };
import architecture from "../../../templates/team/memory-bank/architecture.md" with { type: "text" };
import decisions from "../../../templates/team/memory-bank/decisions.md" with { type: "text" };
import overview from "../../../templates/team/memory-bank/overview.md" with { type: "text" };
import progress from "../../../templates/team/memory-bank/progress.md" with { type: "text" };
import memoryTiers from "../../../templates/team/skills/memory-tiers/SKILL.md" with { type: "text" };
import reviewChange from "../../../templates/team/skills/review-change/SKILL.md" with { type: "text" };
import testFirst from "../../../templates/team/skills/test-first/SKILL.md" with { type: "text" };

/** By their paths from the folder of sources. */
export const TEAM_FILES: Readonly<Record<string, string>> = {
  "agents/backend.agent.md": backend,
  "agents/conductor.agent.md": conductor,
  "agents/database.agent.md": database,
  "agents/deployer.agent.md": deployer,
  "agents/frontend.agent.md": frontend,
  "agents/hotfix.agent.md": hotfix,
  "agents/memory-keeper.agent.md": memoryKeeper,
  "agents/planner.agent.md": planner,
  "agents/researcher.agent.md": researcher,
  "agents/reviewer.agent.md": reviewer,
  "commands/next-wave.md": nextWave,
  "commands/plan-feature.md": planFeature,
  "commands/wrap-up.md": wrapUp,
  "skills/memory-tiers/SKILL.md": memoryTiers,
  "skills/review-change/SKILL.md": reviewChange,
  "skills/test-first/SKILL.md": testFirst,
};

export const BANK_PAGES: Readonly<Record<string, string>> = {
  "architecture.md": architecture,
  "decisions.md": decisions,
  "overview.md": overview,
  "progress.md": progress,
};
