mkdir tasks
printf -- '---\ntitle: Fetch the tide tables\nstatus: blocked\n---\n' > tasks/task-1.md
echo '{"session_id": "a", "notification_type": "permission_prompt", "message": "May I run the tests?"}' |
  perseus hook notify --host claude-code
