# The cards of `perseus keryx demo`. All of it is invented. src/attention/web/demo.ts describes the fields.
- card:
    source: deploys
    class: deploy:rollback
    urgency: urgent
    title: Checkout errors rose after release {}
    summary: Since release {} went out, 4.1% of checkout requests fail, up from 0.2%. Nearly all are timeouts in the new tax lookup.
    origin_descriptor: Production alert
    risk: About 30 orders fail every ten minutes.
    source_refs: [{ type: alert, url: "https://status.example.com/alerts/8841" }]
    default_on_timeout: { action: execute_option, option_id: flag, after: PT45M }
    options:
      - id: flag
        label: Turn off the new tax lookup
        execution_prompt: Set the flag tax_lookup_v2 to off in production, and watch the error rate for five minutes.
        reversibility: reversible
        blast_radius: external
        undo_prompt: Set the flag tax_lookup_v2 back to on.
      - id: rollback
        label: Roll back the release
        execution_prompt: Deploy the release before {} and post a notice on the status page.
        reversibility: compensable
        blast_radius: external
        undo_prompt: Deploy {} again and correct the notice.
      - id: look
        label: Only investigate
        execution_prompt: Read the traces of the failing requests and report the likely cause.
        reversibility: read_only
        blast_radius: self
  result: The flag is off, and errors were back at 0.2% within three minutes.
  past: [{ 4.16.2: approve }, { 4.17.0: unreviewed }]
  waiting: [{ subject: 4.18.0, minutes_ago: 7 }]

- card:
    source: billing
    class: billing:renewal
    urgency: soon
    title: The domain {} is about to lapse
    summary: Automatic renewal failed because the card on file has expired. A year costs $14.
    origin_descriptor: Registrar notice
    risk: The site and its mail stop working when the domain lapses.
    source_refs: [{ type: domain, name: "{}" }]
    options:
      - id: renew
        label: Renew for a year
        execution_prompt: Renew {} for one year with the backup payment method.
        reversibility: irreversible
        blast_radius: external
        absolute_floor: [money]
      - id: remind
        label: Remind me tomorrow
        execution_prompt: Add a calendar reminder for 09:00 tomorrow to renew {}.
        reversibility: reversible
        blast_radius: self
        undo_prompt: Delete that reminder.
  result: Renewed {} for a year and paid $14.
  past: [{ example.net: unreviewed }]
  waiting: [{ subject: example.org, minutes_ago: 190, due_in_hours: 50 }]

- card:
    source: mail
    class: mail:reply
    title: A customer asks about {}
    summary: They wrote to support about {} and would like an answer this week. The manual covers most of it.
    origin_descriptor: Support mailbox
    source_refs: [{ type: message, folder: Support }]
    options:
      - id: draft
        label: Draft a reply
        execution_prompt: Draft an answer about {} from the manual, and leave it in Drafts.
        reversibility: reversible
        blast_radius: self
        undo_prompt: Delete the draft.
      - id: send
        label: Send my answer
        execution_prompt: Send the feedback as the reply, with a greeting and a link to the manual.
        input_hint: What should the reply say?
        reversibility: compensable
        blast_radius: external
        undo_prompt: Send a follow-up that corrects the reply.
  result: A reply about {} is in Drafts.
  past: [{ invoices: approve }, { rate limits: approve }, { a survey: dismiss }, { webhooks: approve }, { seats: approve }, { backups: approve }, { single sign-on: unreviewed }]
  waiting: [{ subject: exporting their data, minutes_ago: 48 }]

- card:
    source: mail
    class: mail:receipt
    urgency: low
    title: File the receipt for {}
    summary: A receipt for {} arrived. The amount matches last month's.
    origin_descriptor: Accounts mailbox
    source_refs: [{ type: message, folder: Accounts }]
    options:
      - id: file
        label: File it
        execution_prompt: Save the receipt in this month's folder and archive the message.
        reversibility: reversible
        blast_radius: self
        undo_prompt: Remove the saved file and move the message back.
      - id: check
        label: Compare it with the contract
        execution_prompt: Report any difference between the receipt and the contract.
        reversibility: read_only
        blast_radius: self
  result: The receipt for {} is dealt with.
  past: [{ hosting: approve }, { storage: approve }, { the CDN: override }, { monitoring: approve }, { mail delivery: approve }, { build minutes: approve }, { error tracking: approve }, { the office: approve }, { insurance: approve }, { backups: approve }, { the phone line: promote }, { fonts: approve }, { analytics: approve }]
  waiting: [{ subject: the design tools, minutes_ago: 310 }]

- card:
    source: repo
    class: deps:patch
    title: Update {} to its latest patch
    summary: A patch release of {} is out. Its notes list only bug fixes.
    origin_descriptor: Dependency scan
    source_refs: [{ type: package, name: "{}" }]
    options:
      - id: update
        label: Update on a branch
        execution_prompt: Update {} on a new local branch and run the tests.
        reversibility: reversible
        blast_radius: self
        undo_prompt: Delete the branch deps/{}.
  result: Updated {} on the branch deps/{}. All 412 tests pass.
  past: [{ zod: approve }, { yaml: approve }, { preact: approve }, { esbuild: approve }, { vite: approve }, { pino: approve }, { undici: approve }, { postcss: approve }, { semver: approve }, { ws: promote }, { sharp: approve }, { dayjs: promote }, { eslint: approve }, { prettier: approve }, { fastify: approve }, { nanoid: approve }, { ioredis: approve }, { rollup: approve }, { vitest: approve }, { tslib: approve }, { marked: approve }, { ajv: approve }, { dotenv: approve }, { chokidar: unreviewed }, { typescript: unreviewed }]

- card:
    source: repo
    class: branch:stale
    urgency: low
    title: The branch {} has gone quiet
    summary: It has had no commit for 90 days, and has no open pull request.
    origin_descriptor: Branch scan
    source_refs: [{ type: branch, name: "{}" }]
    options:
      - id: archive
        label: Archive it as a tag
        execution_prompt: Tag the branch as archive/{} and remove the local branch.
        reversibility: reversible
        blast_radius: self
        undo_prompt: Make the branch again from its tag.
      - id: delete
        label: Delete it everywhere
        execution_prompt: Delete {} here and on the remote.
        reversibility: irreversible
        blast_radius: external
        absolute_floor: [destructive]
  result: The branch is kept as the tag archive/{}.
  past: [{ old-search: approve }, { try-queues: approve }, { dark-theme: approve }, { release-3.x: regret }, { spike-graphql: approve }]
  waiting: [{ subject: new-onboarding, minutes_ago: 1500 }]

- card:
    source: ci
    class: ci:flaky-test
    title: The test {} fails one run in six
    summary: It failed 5 of the last 30 runs on main, each time while waiting for a port.
    origin_descriptor: Nightly build
    source_refs: [{ type: build, url: "https://ci.example.com/builds/5120" }]
    options:
      - id: fix
        label: Try a fix on a branch
        execution_prompt: Find the race in {}, fix it on a new branch, and run the test 100 times.
        reversibility: reversible
        blast_radius: self
        undo_prompt: Delete that branch.
  waiting: [{ subject: upload-resume, minutes_ago: 125, failed: the worker was stopped after 10 minutes }]

- card:
    source: ci
    class: ci:summary
    urgency: low
    title: Summarise why build {} was slow
    summary: Build {} took over twice as long as usual.
    origin_descriptor: Nightly build
    source_refs: [{ type: build, id: "{}" }]
    options:
      - id: summarise
        label: Read the log
        execution_prompt: Read the log of build {} and name the slowest steps.
        reversibility: read_only
        blast_radius: self
  result: Build {} missed the dependency cache, which cost 6 of its 11 minutes.
  past: [{ "4987": approve }, { "5012": approve }, { "5044": approve }, { "5071": approve }, { "5098": approve }, { "5119": unreviewed }]
