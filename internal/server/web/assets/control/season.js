// The season that the present race counts for.

export const Season = () => undefined;
