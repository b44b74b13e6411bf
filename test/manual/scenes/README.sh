for scene in memory verify; do . "$(dirname "$0")/$scene.sh"; done
