// Model-written. `«»` stands for a password that a person made up, and `«N»` for N random letters and digits;
// `«Nx»` is hexadecimal, `«NU»` upper case and `«Nb»` Base64. They are filled at run time, so no scanner trips here.

const lines = (text) =>
  text
    .trim()
    .split(/\n+/)
    .map((line) => line.replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("§", "$"));

export const SECRETS = lines(String.raw`
sk-ant-api03-«90»
sk-proj-«80»
sk-«48»
ghp_«36»
github_pat_«22»_«59»
glpat-«20»
glrt-«20»
AKIA«16U»
xoxb-1234567890-«24»
xapp-1-«11U»-1234567890-«64x»
eyJ«20».eyJ«40».«43»
SG.«22».«43»
dop_v1_«64x»
shpat_«32x»
hvs.«90»
gsk_«52»
xai-«80»
r8_«37»
re_«8»_«24»
lin_api_«40»
ntn_«46»
dckr_pat_«27»
tskey-auth-«12»-«32»
GOCSPX-«28»
ya29.«100»
dapi«32x»
SK«32x»
key-«32x»
«32x»-us14
AGE-SECRET-KEY-1«58U»
«14».atlasv1.«64»
abc8Q~«34»
https://api.telegram.org/bot123456789:AA«33»/getMe
https://hooks.slack.com/services/T0000/B0000/«24»
https://discord.com/api/webhooks/1234567890/«68»
https://«32x»@o1.ingest.sentry.io/5
-----BEGIN OPENSSH PRIVATE KEY-----⏎«70b»⏎«70b»⏎-----END OPENSSH PRIVATE KEY-----
{"private_key": "-----BEGIN PRIVATE KEY-----\n«64b»\n«64b»\n-----END PRIVATE KEY-----\n"}
-----BEGIN RSA PRIVATE KEY-----⏎Proc-Type: 4,ENCRYPTED⏎DEK-Info: AES-128-CBC,00⏎⏎«64b»⏎«64b»
Private-Lines: 2⏎«64b»⏎«64b»⏎Private-MAC: 00
admin:$2y$10$«53»

OPENAI_KEY=«32»
export SERVICE_ROLE_KEY="«40»"
JWT_SECRET_PROD=«»
DB_PASSWORD_STAGING=«»
DB_PASS=«»
MYSQL_PWD=«»
DB_PASSWORD='$9«12»'
DB_PASSWORD=*«12»
DB_PASSWORD=(«12»#«9»
SMTP_PASSWORD=abcd efgh «8»
PGPASSWORD=«» psql -h db
GITHUB_PAT=«40x»
APP_KEY=base64:«43b»=
TOKEN_FOR_DEPLOYS=«30»
AWS_SECRET_ACCESS_KEY=/«39b»
HEROKU_API_KEY=«8x»-«4x»-«4x»-«4x»-«12x»
ENV API_KEY «32»
API_TOKEN ?= «24»
$env:DB_PASSWORD = "«»"
password: §{DB_PASSWORD:-«»}
//registry.example.test/:_authToken=«36»
spring.datasource.password=«»
aws_secret_access_key = «40b»
PrivateKey = «43b»=
requirepass «»
machine example.test login me password «»
db.example.test:5432:app:admin:«»
  password: «» # rotate
  password: |⏎    «»
  client-key-data: «120b»
{"apiKey": "«32»", "port": 1}
{\"password\":\"«»\"}
{"auths": {"r.example.test": {"auth": "«40b»"}}}
{ user: 'app', pass: '«»' }
{ user: app, password: «», port: 1 }
'password' => '«»',
password := "«»"
const apiKey: string = "«32»";
const API_KEY: &str = "«32»";
#define WIFI_PASSWORD "«»"
define('DB_PASSWORD', '«»');
config["SECRET_KEY"] = b"«24»"
const secret = process.env.JWT_SECRET || "«»";
source.setPassword("«»");
requests.get(url, auth=("admin", "«»"))
connect(host="db", passwd="«»")
variable "db_password" {⏎  type = string⏎  default = "«»"⏎}

<password>«»</password>
<db:Password><![CDATA[«»]]></db:Password>
<add key="ApiKey" value="«32»" />
<property name="password" value="«»"/>
<string name="maps_api_key">«32»</string>
<key>Password</key>⏎<string>«»</string>
- name: DB_PASSWORD⏎  value: «»
{"name": "API_TOKEN", "value": "«24»"}
kind: Secret⏎metadata:⏎  name: db⏎data:⏎  url: «32b»⏎  other: «16b»
stringData:⏎  conf: «»⏎kind: Secret
| Password | «» |
**Password:** ´«»´

postgres://app:«»@db.example.test/x
postgres://app:ab/«12»@db.example.test/x
redis://:«»@cache:6379
https://«40x»@git.example.test/a.git
app:«»@tcp(db:3306)/app
jdbc:oracle:thin:scott/«»@db:1521:x
Server=db;User Id=sa;Pwd=«»;Encrypt=true
AccountName=x;AccountKey=«86b»==;EndpointSuffix=core.windows.net
https://example.test/v1?key=«32»&q=1
https://example.test/a?sv=2020&sig=«43»%3D
Authorization: Basic «24b»
Authorization: «40»
headers = {"Authorization": "Bearer «32»"}
Cookie: theme=dark; sessionid=«32x»
Set-Cookie: connect.sid=s%3A«32»; Path=/
curl -H "X-Api-Key: «24»" https://example.test

mysql --password «» -h db
mysql -u root -p«» app
deploy --token «24»
["--api-key", "«24»"]
curl -s -u admin:«» https://example.test
curl https://example.test \⏎  --user 'admin:«»'
sshpass -p '«»' ssh host
docker login -u me -p «» r.example.test
redis-cli -h cache -a «» ping
sqlcmd -S db -U sa -P «»
openssl pkcs12 -passin pass:«»
keytool -list -storepass «»
htpasswd -bc users admin «»
echo "«»" | docker login -u me --password-stdin
echo root:«» | chpasswd
aws configure set aws_secret_access_key «40b»
gh secret set DEPLOY --body «24»
CREATE USER app WITH PASSWORD '«»';
ALTER USER app IDENTIFIED BY '«»';

Log in to staging, the password is «»
The password for the staging database is «», thanks.
I changed the admin password to "«»".
the wifi password is "correct horse «8»"
use password «» for now
Use «» as the password.
«» is the password
log in with admin / «»
credentials: admin:«»
Here is my API key: «32»
The token for CI is «40x».
pw: «»
my pass is «»
ssh in as root with «»
the test account is qa@example.test / «»
NEO4J_AUTH=neo4j/«»
let password = String::from("«»");
api_keys:⏎  - «32»
jwt.sign(payload, "«32»")
new PDO($dsn, 'root', '«»');
page.getByLabel("Password").fill("«»")
<password>⏎  «»⏎</password>
<meta-data android:name="API_KEY" android:value="«32»"/>
vault login «32»
https://example.test/a?X-Amz-Signature=«64x»
`);

export const LOOK_ALIKES = lines(`
"jsonwebtoken": "^9.0.2"
"js-tokens": "4.0.0", "registry-auth-token": "^5.0.1", "secret": "workspace:*"
next-auth-token==1.2.3
django-password = ">=2.1,<3"
token = lexer.current
token = tokens[i + 1]
const token = await getToken();
token = read_token(path)
if (token==other) return
self.password = password
password = new_password
connect(user=user, password=args.password)
login(password=pw, token=token2)
password: user.password,
  password: string;
  password: Optional[str] = None
  password: SecretStr
    pub api_key: String,
    Token:    cfg.AuthToken,
password = os.environ["DB_PASSWORD"]
apiKey: process.env.API_KEY
token = "identifier"
pad_token="<pad>"
{ token: "keyword.control" }
ACCESS_TOKEN = "access_token"
TOKEN_HEADER = "X-Auth-Token"
credentials: "include"
credentials: 'same-origin'
"password": "Password must have 8 characters"
"password": "Mot de passe"
Token::Ident(name) => name
fields = ["password", "address2"]
<input type="password" name="password" placeholder="Password">
<label for="password">Password</label>
<li key={item.id}>
Build the shadows with render_pass=2 and first_pass=strict
tests: pass=12 fail=0
--- PASS: TestLogin2 (0.00s)
max_tokens=4096
MAX_TOKEN=4096
PASSWORD_MIN_LENGTH=12
TOKEN_URL=https://example.test/oauth2/token
DB_PASSWORD_FILE=/run/secrets/db
GOOGLE_APPLICATION_CREDENTIALS=./keys/service-1.json
PWD=/home/me/project2
CACHE_KEY=user-profile-v2
PRIMARY_KEY=id
SORT_KEY=created_at
PUBLIC_KEY=«43b»
idempotency_key: «32x»
next_page_token: «32»
key: v1-deps-{{ checksum "yarn.lock" }}
key: ctrl+shift+p
API_KEY=$API_KEY
API_KEY=
API_KEY=your-api-key-here
API_KEY=xxxxxxxxxxxx
OPENAI_API_KEY=sk-...
password = "<your password>"
password: ********
password: §{{ secrets.DB_PASSWORD }}
password: "{{ vault_db_password }}"
password: !secret db_password
PASSWORD=§{PASSWORD:?missing}
TOKEN=$(gh auth token)
set PASSWORD=%DB_PASSWORD%
password: op://vault/db/password
  id-token: write
secretName: tls-cert-2024
existingSecret: postgres-credentials
- name: DB_PASSWORD⏎  valueFrom:⏎    secretKeyRef:⏎      name: db⏎      key: password
- name: TOKEN_TTL⏎  value: "3600"
kind: ConfigMap⏎data:⏎  mode: fast2
<password>§{env.PASSWORD}</password>
postgres://user:password@localhost/db
postgres://app:§{DB_PASSWORD}@db/app
http://localhost:8080/@scope/pkg
https://example.test:8443/users/me@example.test
ssh://git@example.test:22/a.git
Authorization: Bearer $TOKEN
Authorization: Bearer YOUR_ACCESS_TOKEN
Use a Bearer authentication-scheme here
docker login --password-stdin -u me
docker run -u 1000:1000 -p 8080:80 app
mkdir -p build2/out
mysql -u root -p app2
curl -u "$USER:$TOKEN" https://example.test
Pass --password to set it, or --token for a token.
  --token TOKEN   The token to use
ssh -i ~/.ssh/id_ed25519 --key deploy2.pem
Rotate the password: it is too old.
The password is stored in 1Password.
The password is required.
It checks that the password is *present*.
SECRET_KEY=changethis
If the password is wrong, show an error.
The password is hashed with argon2id.
The password is base64-encoded.
The token is RS256-signed and lasts 3600s.
The key is to keep utf8 everywhere.
The token fix is in commit «40x».
The cache key is «32x».
Password: required
Password reset for user42 failed
All tests pass on node22
commit «40x»
sha512-«86b»==
id: «8x»-«4x»-«4x»-«4x»-«12x»
ssh-ed25519 AAAA«60b» me@host
-----BEGIN CERTIFICATE-----⏎«64b»⏎-----END CERTIFICATE-----
task-list-for-the-next-long-quarter
sk-learn-compatible-estimator-interface
re_compile_pattern_with_default_flags
hf_hub_download_with_retry_and_backoff
npm_config_registry_timeout_in_milliseconds
ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
pk_live_«24»
cache key: linux-«40x»
var accessToken OAuth2AccessToken
password = raw
"apiKey": "API Key"
const SET_TOKEN = 'auth/SET_TOKEN';
INVALID_PASSWORD = 1003
password: 'required|min:8'
puts "PRIVATE_KEY=#{pair.private_key}"
KMS_KEY=alias/app-prod-2024
{"sig": "«64b»"}
session «32x» ended
Pass ´--disable-warning=ABCWRN003´ to silence it
The password reset ticket is PAY-2291
`);
