folder="$HOME/.claude/projects/$(printf %s "$PWD" | tr -c 'A-Za-z0-9' -)"
mkdir -p "$folder"
cat > "$folder/9d3a7d57.jsonl" <<END
{"type":"user","cwd":"$PWD","timestamp":"2026-05-01T10:00:00Z","message":{"content":"Which queue should the invoices go through?"}}
{"type":"assistant","cwd":"$PWD","timestamp":"2026-05-01T10:05:00Z","message":{"content":[{"type":"text","text":"Tidequeue, since it survives a restart."}]}}
END
