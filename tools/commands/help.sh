## help: list these commands
echo "Usage: ./dev COMMAND"
sed -n 's/^## //p' tools/commands/*.sh | while IFS=: read -r usage purpose; do
  printf '  %-48s%s\n' "$usage" "$purpose"
done
