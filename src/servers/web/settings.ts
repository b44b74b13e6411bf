import { gateSetting, textSetting } from "../../core/settings.ts";

export const SERVE = {
  host: textSetting("serve.bind_host", "127.0.0.1", "The address that `serve` listens on.", {
    guard: "always",
    aliases: ["serve.bind"],
  }),
  token: textSetting("serve.auth_token", null, "The bearer token that every request must carry.", {
    guard: "always",
    aliases: ["mcp.sse_bearer_token"],
    protects: /^(serve|mcp)\w*\..*(auth|token|pass|secret|key)|auth.?token|^token$/,
  }),
  allowInsecure: gateSetting("serve.allow_insecure_remote", "Let `serve` listen beyond this machine with no token."),
};
