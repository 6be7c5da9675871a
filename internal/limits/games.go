package limits

// GameSettings is the most bytes in a request to add a game. Connections and Password apply to it too.
const GameSettings = 4 << 10
