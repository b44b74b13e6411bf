mkdir -p ~/.perseus
cat > ~/.perseus/config.yaml <<'END'
worker:
  command: [sh, -c, 'cat > /dev/null; echo done > "$PERSEUS_TASK_ID.ts"']
  check: [git, diff, --quiet]
END
