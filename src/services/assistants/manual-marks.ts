/** The field that keeps a skill or command for people alone. */
export const MANUAL = "disable-model-invocation";
/** Where Codex keeps the same mark, the other way round. */
export const POLICY_FILE = "agents/openai.yaml";
export const POLICY_KEY = ["policy", "allow_implicit_invocation"];
