import { byShape, type Finder, type Shape } from "./rule.ts";
import { isSecretLiteral, looksMadeUp, looksRandom } from "./values.ts";

function isPassword(value: string): boolean {
  return isSecretLiteral(value, "password", "password passwd pass pwd secret token key api");
}

function password(clues: readonly string[], pattern: () => RegExp, applies: Shape["applies"] = isPassword): Shape {
  return { name: "secret", clues, pattern, applies };
}

/** Finds passwords that have no name, by their place in a command, a statement or a connection string. */
export const findLogins: Finder = byShape([
  password(
    ["curl", "wget", "http -a", "http --auth"],
    () =>
      /\b(?:curl|wget|http)\b(?:[^\n|;]|\\\r?\n){0,400}? (?:-[a-zA-Z]{0,4}[uU] ?|-a |--(?:proxy-)?user[ =]|--auth[ =])["']?[^\s:"']{0,128}:(?<value>[^\s"'`]+)/g,
  ),
  password(["curl"], () => / (?:-u|--user) ["']?(?<value>[\w-]{16,200})(?=:(?:["'\s]|$))/g, looksMadeUp),
  password(
    ["mysql", "mariadb", "7z ", "7za "],
    () => /\b(?:mysql\w{0,8}|mariadb(?:-dump)?|7za?) (?:[^\n|;]{0,200}? )??-p(?<value>"[^"\n]+"|'[^'\n]+'|[^\s"'`]+)/g,
  ),
  password(
    ["sshpass", "login ", "mongo", "twine "],
    () =>
      /\b(?:sshpass|twine|(?:docker|podman|registry|az|oc|cf|skopeo) login|mongo(?:sh|dump|restore|export|import)?) (?:[^\n|;]{0,200}? )??-p ?(?<value>"[^"\n]+"|'[^'\n]+'|[^\s"'`-][^\s"'`]*)/g,
    (value) => isPassword(value) && !/^[\d:]+$/.test(value),
  ),
  password(
    ["redis-cli", "sqlcmd", "zip ", "mosquitto_", "ipmitool", "ldap", "secret set"],
    () =>
      /\b(?:redis-cli[^\n|;]{0,200}? -a|(?:sqlcmd|(?:un)?zip|mosquitto_\w{3}|ipmitool)\b[^\n|;]{0,200}? -P|ldap[a-z]{3,8}\b[^\n|;]{0,200}? -w|secret set [^\n|;]{0,200}? (?:-b|--body|--value)) (?<value>"[^"\n]+"|'[^'\n]+'|[^\s"'`-][^\s"'`]*)/g,
  ),
  password(["pass:"], () => /-pass(?:in|out|word)? ["']?pass:(?<value>[^\s"'`]+)/g),
  password(["smbclient"], () => /smbclient [^\n|;]{0,200}?-U ["']?[^\s%]{1,64}%(?<value>[^\s"'`]+)/g),
  password(
    ["htpasswd -"],
    () => /htpasswd -(?:(?=\w{0,3}n)\w{0,3}b\w{0,3}|\w{0,3}b\w{0,3} \S{1,200}) \S{1,64} (?<value>[^\s`|>]+)/g,
  ),
  password(
    ["-stdin", "chpasswd", "sudo -s", "--with-token"],
    () =>
      /\becho (?:-n )?["']?(?:[\w-]{1,32}:)?(?<value>[^\s"'|]{1,400})(?=["']? ?\|[^\n|]{0,200}?(?:-stdin|chpasswd|sudo -S|--with-token))/g,
  ),
  password(["identified "], () => /\bidentified (?:with \w{1,40} )?by (?<value>'[^'\n]+'|"[^"\n]+")/gi),
  password(
    ["auth(", "auth=(", "auth = (", "auth: (", "login(", "credential(", "credentials(", "connection("],
    () =>
      /(?:[aA]uth ?[=:] ?|Auth|\.auth|[lL]ogin|Credentials?|getConnection)\((?:[^(),\n]{1,200}, ?){1,2}(?<value>'[^'\n]{1,200}'|"[^"\n]{1,200}")(?=\))/g,
    looksMadeUp,
  ),
  password(
    ["jwt.", "_connect(", "new pdo("],
    () =>
      /(?:\b(?:jwt|JWT)\.(?:sign|verify|encode|decode)\((?:\{[^{}\n]{0,200}\}|[\w.]{1,60})|(?:_connect|new PDO)\([^(),\n]{1,200},[^(),\n]{1,64}), ?(?<value>'[^'\n]{1,200}'|"[^"\n]{1,200}")/g,
  ),
  password(
    ["securestring ", "vault login", "cargo login", "add_user ", "net user ", "lftp ", "<<<"],
    () =>
      /(?:ConvertTo-SecureString (?:-String )?|(?:vault|cargo) login |(?:add_user|net user) \S{1,64} |lftp -u [^\s,]{1,64},|(?:-stdin|-token) <<< ?)(?<value>"[^"\n]+"|'[^'\n]+'|[^\s"'`-][^\s"'`]*)/g,
    looksMadeUp,
  ),
  // An address and its password, as people pass on a test account.
  password([" / "], () => /@[a-z\d.-]{1,80}\.[a-z]{2,10} \/ (?<value>\S{5,99}[^\s.,])/g, looksMadeUp),
  password(["code=", "appid="], () => /[?&](?:code|appid)=(?<value>[\w%=-]{32,})/g, looksRandom),
  password(["@tcp(", "@unix("], () => /\w:(?<value>[^\s:"']{1,128})(?=@(?:tcp|unix)\()/g),
  password(["oracle:", "sqlplus "], () => /(?:oracle:\w{3,4}:|sqlplus )\w{1,64}\/(?<value>[^\s"']{1,128})(?=@)/g),
  // A line of `.pgpass`.
  password(
    [":543", ":6432:", ":*:"],
    () => /^[\w.*-]{1,128}:(?:543\d|6432|\*):[\w*-]{1,64}:[\w.*-]{1,64}:(?<value>\S+)$/gm,
  ),
]);
