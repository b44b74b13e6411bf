skill() {
  mkdir -p ".claude/skills/$1"
  printf -- '---\nname: %s\ndescription: %s\n---\n' "$1" "$2" > ".claude/skills/$1/SKILL.md"
}
skill db-backup "Back up and restore the Postgres database"
skill release-notes "Write release notes from the merged pull requests"
skill slack-post "Post a message to a Slack channel"
