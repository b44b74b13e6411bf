// What makes a sentence sound lasting, and what makes it sound passing. Each cue counts once, anywhere in the sentence.
// The cues are English. They see lower case, no apostrophes, and a comma for each pause, and `X` for a quotation,
// a code span or a mentioned file. None looks behind, which would keep the runtime from compiling it.
// A weight here is where fitting starts: after any change, run scripts/build/lasting-model.ts.

export type Cue = readonly [weight: number, pattern: RegExp];

const any = (...phrases: string[]): RegExp => new RegExp(`\\b(?:${phrases.join("|")})(?![\\w-])`);

/** Where a command can begin: at the start of a clause, after its courtesies. */
const CLAUSE =
  "(?:^|[,:] |(?:and|but|so|also|please|pls|just|then|you to|sure to|sure you|(?:remember|specify|says?|rule|need|have|want|try|is) to) )";
/** The same, for cues that "to" would turn into something else. */
const FIRST = "(?:^|[,:] |(?:and|but|so|also|please|pls|just) )";
const NOT = "(?:dont|do not)";
const RULE_FILE = "(?:(?:agents?|claude|gemini|copilot-instructions)\\.md|cursorrules)";

/** The person asks for something to be kept, which may be what the sentences around say. */
export const ASKS_TO_KEEP = any(
  "(?:make|add|create|write|record|save|put|document|capture)(?: (?:this|that|it))?(?: (?:as|in|into|to))? (?:an? |the |our |your )(?:\\w+ ){0,2}(?:rules?|memory|memories|guidelines?)(?= (?:that|to|for|about|so|which|on|in|the|saying|\\w+ing)\\b|\\W*$|[,:])",
  "update (?:\\S+ ){0,3}(?:rules?|guidelines|instructions) (?:to (?:say|specify|make sure|ensure|reflect)|so)",
  "update (?:your )?memory",
  `(?:add|put|write|save|note|record|document|mention)\\b.{0,80} (?:to|in|into) (?:the |your |our )?${RULE_FILE}`,
  `(?:update|edit) (?:the |your |our )?${RULE_FILE} (?:to|so|with a (?:note|rule))`,
  `${CLAUSE}(?:remember|memori[sz]e|note) (?:this|that|it)(?=\\W*$| for | in | going|:)`,
  "make a note",
);

const DECLARED: readonly Cue[] = [
  [4, ASKS_TO_KEEP],
  [
    1.5,
    any(
      "(?:updat|add|improv|adjust|edit|chang|creat|draft|writ)\\w* (?:\\S+ ){0,6}(?:rules?|instructions|guidelines|principles?|style ?guide)",
    ),
  ],
  [
    1.5,
    any(
      "(?:doesnt|not|never) happen again|future (?:agents|sessions|chats|conversations)|in (?:the )?future|(?:second|third|\\dth) time",
    ),
  ],
  [0.5, any("rules?|guidelines?|instructions|important|requirement|remember")],
  [
    4,
    any(
      "from (?:now|here) on(?:wards?)?|(?:going|moving) forward|as a (?:general )?rule|for (?:the )?future(?: reference)?(?=\\W*$|,| reference)",
      "for the record|rule of thumb|in all cases|at all times|under no circumstances",
      "(?:in (?:the )?future|next time),? (?:please|always|never|dont|do not|use|you|if you|when|make sure|just|ask|run|check|lets)",
      "^(?:decision|decided|(?:new )?rule|convention|policy|preference|reminder)(?=:)",
      `${FIRST}(?:remember(?=[:,])|remember (?:that|we|i|our|my|you)|(?:keep|bear) in mind(?! it )|${NOT} forget (?:that|we))`,
    ),
  ],
  [
    1.5,
    any(
      `${FIRST}(?:remember|${NOT} forget) to|in general|generally|fyi|just so you know|note that|be aware|by default`,
    ),
  ],
  [
    3,
    any(
      "(?:our|the|my|team|project) (?:[\\w-]+ )?(?:convention|policy|rule|standard|style guide|practice|preference|workflow)(?: here)? (?:is|requires|says)",
    ),
  ],
];

const STANDING: readonly Cue[] = [
  [
    3.5,
    any(
      `${CLAUSE}(?:always|never)(?: ever)? [\\wX]+`,
      "(?:should|must|shall|need to|needs to|have to|has to|want to|will|can) (?:always|never)",
      "(?:i|we) (?:always|never) [\\wX]+|(?:always|never) (?:should|must)",
      "(?:dont|do not|shouldnt|should not|must not) (?!see|need|know|think|have|get|understand).{0,70} (?:ever|anywhere|again|any ?more)",
      `${NOT} ever|, always(?=\\W*$)`,
    ),
  ],
  [1, any("always|never")],
  [
    3,
    any(
      "(?:whenever|every ?time|each time|any ?time) (?:you|we) (?!wish|want|click|select|open)\\w+|(?:when|after|before) you\\b.{0,60} (?:every|each) time",
      "(?:unless|until) i (?:\\w+ly )?(?:ask|say|tell|request|approve|confirm)|unless (?:\\w+ly )?(?:asked|told|requested)",
      "without (?:\\w+ly )?(?:asking|my (?:\\w+ )?(?:permission|approval|consent)|checking with me|being asked)",
    ),
  ],
  [
    1.25,
    any(
      "(?:when|before|after) (?:you|we) \\w+|^(?:when|before|after) \\w+ing|(?:after|before) (?:each|every)|before \\w+ing",
    ),
  ],
  [
    3,
    any(
      "^(?:all (?!the|of|tests)|every |any )(?:[\\w-]+ ){1,4}(?:must|should|needs? (?:an?|to)|ha(?:ve|s) to)",
      "use .{1,50} (?:in|for) (?:all|every)",
    ),
  ],
  [
    1.25,
    any(
      "everywhere|anywhere|throughout|across (?:the|all|our)|(?:app|project|site|system)-? ?wide|globally|universally|consisten(?:t|tly|cy)",
      "(?:in|for) (?:this|our|the whole|the entire) (?:repo|repository|project|codebase|app|team)|conventions?|standards?|principles?|best practices?",
    ),
  ],
  [0.5, any("all|every|any|only")],
];

const PREFERENCES: readonly Cue[] = [
  [
    3.25,
    any(
      "(?:i|we|id|wed) (?:(?:\\w+ly|much|do|would|always) )?prefer",
      `${FIRST}(?:prefer|favou?r) [\\wX]+`,
      "(?:id|i would) rather(?= .+ than)",
    ),
  ],
  [
    2,
    any(
      "i (?:really |just )?(?:hate|dislike|cant stand|dont (?:really )?like|do not like|like (?:to|it when|my|having|when))|im not a (?:big )?fan",
      "(?:i|we) (?:really |just )?(?:dont|do not) (?:really )?(?:want|care)",
    ),
  ],
  [3, any("i (?:really )?(?:hate|cant stand|dont like|like|love) (?:it )?when you|^(?:please )?default to")],
  [2, any("^i (?:really )?(?:like|love|hate|dislike|dont like) (?!to|the|th[ia]|it|what|how|you)\\w+")],
  [
    3.5,
    any(
      "my (?:name|pronouns|time ?zone|role|(?:favou?rite|preferred|main|default|usual|native) \\w+|editor|shell) (?:is|are)",
      "^call me (?!back|when|if|after|at|on)\\w+",
      "(?:im|i am) (?:based in|allergic|dyslexic|vegan|vegetarian|(?:left|right)-handed|colou?r.?blind|new to|on (?:windows|a mac|macos|linux)|(?:not )?an? (?:[\\w-]+ ){0,2}(?:engineer|developer|designer|manager|scientist|student|teacher|researcher|writer|beginner|expert|programmer))",
      "i (?:live in|work (?:at|for|as)|(?:mostly|usually|normally|generally|typically) (?:write|use|work|run))",
    ),
  ],
];

const PROJECT_FACTS: readonly Cue[] = [
  [
    3,
    any(
      `${FIRST}(?:in (?:this|our) \\w+ )?(?:i|we) (?:only |dont |do not |no longer |now |already |actually )?(?:use|deploy|support|allow|follow|target|own)(?= )(?! (?:th[ia]|it\\b|the (?:same|wrong)))`,
      "(?:we are|were|im|i am) (?:not |no longer |only |now )?(?:using|(?:planning (?:on|to)|going to) us(?:e|ing))(?! (?:the|th[ia]|it))",
      "(?:this|our) (?:project|repo|repository|codebase|app|team) (?:only |doesnt |does not )?(?:uses?|runs on|targets|follows)",
      "our (?:[\\w-]+ ){0,2}(?:database|stack|language|cloud|fiscal year) (?:is|starts)",
    ),
  ],
  [
    3.25,
    any(
      "(?:we|i|weve|ive|the team)(?: have| has)? (?:decided (?:to(?! try| wait)|on|against|that|not)|agreed (?:on|that|to(?! meet))|settled on|chosen?|went with|(?:switched|migrated|moved) (?:to|from|away)|standardi[sz]ed on)",
    ),
  ],
  [
    1.5,
    any(
      "lets (?:stick (?:with|to)|standardi[sz]e|go with|not)|(?:well|we will) (?:use|stick|keep|only)|no longer|any ?more|deprecated|source of truth",
    ),
  ],
  [1, any("backwards? compatib\\w+")],
  [
    1.5,
    any(
      "we (?:dont|do not|wont|will not|only|no longer|are not|arent) (?!need|want|see|know|use|have (?:a|an|any|the) )\\w+|(?:were|we are|im|i am) (?:on|sticking with)|we call",
    ),
  ],
  [
    1,
    any(
      "(?:the|this|our) (?:app|application|project|system|site|product|tool) (?:is|will|runs|has to|needs to|should)|our \\w+(?: \\w+)? (?:is|are|has|have)|for context",
    ),
  ],
  [
    1.25,
    any(
      "^(?:all|every|each) (?:[\\w-]+ ){1,3}(?:is|are|has|have|belongs?)|everything (?:[\\w-]+ ){0,3}(?:should|must|needs|has to)|i want (?:all|every|everything)",
    ),
  ],
  [
    1,
    any(
      "belongs? (?:in|to)|(?:go|goes|lives?|stored|kept|deployed|hosted) (?:in|on|under)|(?:is|are) (?:only|required|not allowed|off limits)|can only",
      `${NOT} touch`,
    ),
  ],
];

const CORRECTIONS: readonly Cue[] = [
  [3.25, any(`${FIRST}(?:stop|quit) (?!every|any|some|no|runn|work)\\w{2,}ing`)],
  [
    2,
    any(
      "once again|i already said|(?:i|ive|i have|i already|ive already) (?:told you|asked you (?:not|twice|before))|(?:as|like) i (?:said|told you|mentioned)|how many times",
      "you keep \\w+ing|(?:why do|stop) you (?:keep|always)|i keep telling",
    ),
  ],
  [3, any("(?:i|ive|i have) told you (?:not to|never to|to always)")],
  [2, any(`${FIRST}(?:${NOT}|avoid|no more) (?!worry|forget|know|think|see|understand)[\\wX]+`)],
  [
    2,
    any(
      "(?:you|we) (?:should ?nt|should not|must not|mustnt|are not (?:allowed|supposed)|arent (?:allowed|supposed)|(?:dont|do not) need)",
    ),
  ],
  [
    0.75,
    any(
      "(?:you|we) (?:should|must|need to|have to|are supposed to)|i (?:want|need|expect) you to|(?:make|be) sure (?:to|you|we)",
    ),
  ],
  [0.75, any("should(?:nt)?|must|ha(?:s|ve) to|needs? to be")],
  [1.25, /, (?:and )?not (?!sure|just|only|yet|working|really)[\wX]|\b(?:instead of|rather than)\b/],
  [
    2,
    /\b(?:is|are|lasts?|takes?|runs?|expires?|uses?|use|lives?)\b[^,]{1,60}, not (?!sure|just|only|yet|working|really)[\wX]|\d[\w ]{0,20},? not \d/,
  ],
  [1.5, /^(?:the|our|my) (?:[\w-]+ ){1,4}(?:is|are) (?:now )?\d/],
  [1.25, any(`${FIRST}(?:only )?(?:use|follow|keep|stick to|default to) [\\wX]+`)],
  [
    1.5,
    any(
      "myself|you (?:dont|do not) (?:need|have) to|no need (?:to|for)|you (?:cant|cannot|can not) (?:see|read|access|run|edit)|already running",
    ),
  ],
  [
    1.25,
    any(
      "keep (?:\\w+ ){1,3}(?:simple|short|brief|concise|minimal|small|clean|updated|up to date|in sync)|over-?engineer\\w*|be (?:concise|brief)|^no (?!no|its?|i|we|that|the|you)\\w+",
    ),
  ],
  [1, /\b(?:is|are|lasts?|expires?) [^,]{0,20}\d[\w ]{0,20},? not \d/],
  [
    1.25,
    any(
      "(?:before|after) (?:committing|pushing|merging|(?:you|we) (?:commit|push|merge)|(?:each|every|any) (?:commit|change|push|edit|task))",
    ),
  ],
  [
    1,
    any(
      "use \\S+(?: \\S+)?,? (?:instead of|rather than|not) \\S+(?=\\W*$)|you should be using|why are you using|i (?:didnt|did not) ask",
    ),
  ],
  [
    1.25,
    any(
      "as you (?:go|work)|after (?:making|each|every|any) (?:\\w+ )?changes?|^(?:each|every) \\w+ (?:should|must|needs)|i like (?:all|every)",
    ),
  ],
  [0.5, /^(?:no|nope|wrong|actually|correction)\b[,:.]/],
];

/** Weak alone. What a project is for, and how it must behave, is seldom put as a rule. */
const DESCRIPTIONS: readonly Cue[] = [
  [
    1,
    any(
      "(?:goal|purpose|point|idea|vision) (?:of .{1,40} )?is|(?:is|are) (?:meant|supposed|intended|designed) (?:to|for)",
      "(?:app|application|project|site|tool|bot|game) (?:is|that|for|which)",
    ),
  ],
  [
    1,
    any(
      "(?:i am|im|we are|i|we) (?:will be |will )?(?:run|running|host|hosting|working|developing|using) .{0,50}\\b(?:on|in|with|as)",
      "(?:runs?|running|hosted) on",
    ),
  ],
  [1, any("avoid(?:ing)?|get rid of|rely on|as \\w+ as possible|(?:when|where)(?:ever)? possible")],
  [1, any("(?:should|must|will|can)(?: not|nt| only| never)|should (?:all|just)")],
  // A claim about a kind of thing, which has no article.
  [
    0.5,
    /^(?!this|that|it|the|here|what|i |you)[a-z-]+(?: [a-z-]+){0,3} (?:should|must|is|are|can|has|have|needs?|will)(?:nt)?\b/,
  ],
  [0.5, any("(?:i|we) (?:do |also |really |only |just )?(?:want|need|expect|would like)|id like")],
  [0.5, any("same|single|only one|one place|exactly|match|separate(?:ly)?|distinct")],
  [0.5, any("format|layout|structure|architecture|workflow|approach|style|styling|theme|called|named")],
  [0.5, any("not|no|dont|doesnt|isnt|arent|shouldnt")],
];

/** How work is done outlasts what is being built. */
const SUBJECTS: readonly Cue[] = [
  [
    1,
    any(
      "commit(?:s|ting)?|push(?:ing)?|branch(?:es)?|prs?|tests|testing|mock(?:s|ing)?|lint\\w*|migrations?|dependenc(?:y|ies)|librar(?:y|ies)|npm|pnpm|yarn|bun|pip|uv|docker",
      "comments|docs|documentation|(?:md|markdown) files?|changelog|emojis?|naming|hard-? ?cod\\w+|workarounds?|fallbacks?|folder|directory|root|production|patterns?",
      "yourself|ask(?:ing)? me|check with me|step by step|one at a time|english|language|tell me what|make me|apologi\\w+|answers|replies|responses|summar(?:y|ies)",
    ),
  ],
  [
    -1,
    any(
      "buttons?|click\\w*|screen(?:shot)?s?|pages?|icons?|modal|popup|dropdown|header|footer|columns?|rows?|padding|widget|displayed|users?",
    ),
  ],
];

const PASSING: readonly Cue[] = [
  // A request that is put politely is no question.
  [
    1.25,
    /\b(?:can|could|would) (?:you|we) (?:please |also )*(?:make sure|ensure|stop|not|avoid|always|never|keep|remember|(?:add|make|create) (?:\w+ ){1,3}rule).*\?/,
  ],
  [-2, /\?\W*$|^(?:why|what|how|where|which|did|does|is|are|was|were|should (?:i|we)) /],
  [
    -3.5,
    any(
      "for now|right now|before you stop|this time|for the moment|at the moment|temporar(?:y|ily)|today|tonight|tomorrow|yesterday|yet|ago|just now",
      "(?:for|in|during) this (?:task|session|run|chat|conversation|pr|change|one|test|step|case)|this (?:week|morning|afternoon)|until (?!i )|never ?mind",
    ),
  ],
  // Holding the assistant back, or letting it go on, is for one turn.
  [
    -2,
    any(
      `(?:${NOT}|without|no need to|before) (?:\\w+ly )?(?:writ|chang|edit|implement|mak|do|modify|run|touch|start)\\w* (?:any |the )?(?:code|coding|anything|changes|files?)`,
      "just (?:tell|give|explain|answer|show|plan)|(?:agent|ask|plan) mode",
    ),
  ],
  [-1, any(`no need|${NOT} (?:need|forget|worry)`)],
  [-1, any("when(?:ever)? i \\w+|it (?:always|never|still|will|keeps|shows|says)")],
  [-1.5, any("maybe|perhaps|might|could be|not sure|i wonder|i guess|seems?|looks like")],
  [
    -4,
    any(
      "(?:always|never) (?:happy|been|had|got|gets?|seen?|saw|heard|said|knew|thought|forget|mix|end up|happens?|works?(?! (?:on|in|from|with))|the|an?|\\w+[^e\\W]ed|\\w+[^su\\W]s)",
    ),
  ],
  [
    -1,
    any(
      "(?:this|these|those)(?! (?:repo|repository|project|codebase|app|team|company|laptop|machine))|above|below|option \\w|(?:line|step|task|phase) #?\\d+",
    ),
  ],
  [
    -2,
    any(
      "(?:prefer|like|love|hate|want|use|need|chose|with|remove|do|any of) (?:(?:that|this|it|them|those|these)(?=\\W*$|,| (?:one|better|option|approach))|your|(?:the )?(?:first|second|third|other|last|latter|former|previous|wrong))|prefer (?:not to say|to wait)|if i prefer",
    ),
  ],
  [
    -2.5,
    any(
      "(?:he|she|they|someone|(?:article|docs?|guide|error|message|it)) (?:said|says|wrote)|but (?:i|it) (?:get|got|is)|something is",
    ),
  ],
  [
    -1,
    any(
      "still|errors?|fail(?:s|ed|ing)?|broken|bug|fix|not working|currently|i (?:dont )?(?:see|get|got|tried)|go ahead|continue|proceed",
    ),
  ],
  [
    -1,
    /^(?:now |then |please |lets )*(?:add|create|implement|update|remove|change|move|run|check|review|show|write|build|make(?! sure))\b/,
  ],
];

export const CUES: readonly Cue[] = [
  ...DECLARED,
  ...STANDING,
  ...PREFERENCES,
  ...PROJECT_FACTS,
  ...CORRECTIONS,
  ...DESCRIPTIONS,
  ...SUBJECTS,
  ...PASSING,
];
