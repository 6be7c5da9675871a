package limits

// CarriedTable is the most bytes in a table of points to carry into a season.
const CarriedTable = 256 << 10
