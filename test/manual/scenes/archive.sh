. "$(dirname "$SCENE")/memory.sh"
