folder="$HOME/.claude/projects/$(printf %s "$PWD" | tr -c 'A-Za-z0-9' -)"
mkdir -p "$folder"
say() {
  echo "{\"type\":\"$1\",\"cwd\":\"$PWD\",\"gitBranch\":\"main\",\"timestamp\":\"2026-05-18T10:$2:00Z\",\"message\":{\"content\":[{\"type\":\"text\",\"text\":\"$3\"}]}}"
}
{
  say user 00 "Add a waiting list for the berths, and expire its entries after a week"
  say assistant 01 "I will add a Sidekiq worker for the expiry."
  say user 02 "No, we use GoodJob here, not Sidekiq."
  say assistant 03 "I will use GoodJob."
  say user 04 "Write the migration for the waiting list first"
  say assistant 05 "The migration is in place. The expiry job is next."
  say user 06 "ok thanks, that's it for today"
} > "$folder/9d3a7d57.jsonl"
touch -t 202605181006 "$folder/9d3a7d57.jsonl"
